// The row by_name: one of 64 events, chosen by a string that is known only at run time.

#include <functional>
#include <string>
#include <unordered_map>
#include <vector>

#include "bench/harness.h"
#include "bench/workloads.h"
#include "eventbus/named.h"

namespace bench {
namespace {

// From 6 to 24 bytes long.
std::vector<std::string> Names() {
  std::vector<std::string> names;
  for (const std::string subject :
       {"ui", "door", "enemy", "player", "vehicle", "inventory", "checkpoint", "achievement"}) {
    for (const char* verb :
         {"hit", "used", "moved", "opened", "spawned", "selected", "destroyed", "state_change"}) {
      names.push_back(subject + "_" + verb);
    }
  }
  return names;
}

// Times `send(name)`, which is to add 1 to the tally that `listen(name, tally)` was given.
void Run(benchmark::State& state, auto listen, auto send) {
  const std::vector<std::string> names = Names();
  std::vector<Tally> tallies(names.size());
  for (std::size_t i = 0; i < names.size(); ++i) listen(names[i], tallies[i]);
  Picks picks(static_cast<std::uint32_t>(names.size()));
  for (auto _ : state) send(names[picks.Next()]);
  Finish(state, SumOf(tallies), state.iterations());
}

auto AddsTo(Tally& tally) {
  return [&tally](int amount) { tally.sum += amount; };
}

void Ours(benchmark::State& state) {
  eventbus::Bus bus;
  Run(
      state,
      [&](const std::string& name, Tally& tally) {
        eventbus::Named(name).Subscribe(bus, AddsTo(tally)).Detach();
      },
      [&](const std::string& name) {
        Hide(bus);
        eventbus::Named(name).Send(bus, {1});
      });
}

void MapOfFunctions(benchmark::State& state) {
  std::unordered_map<std::string, std::vector<std::function<void(int)>>> listeners;
  Run(
      state,
      [&](const std::string& name, Tally& tally) { listeners[name].emplace_back(AddsTo(tally)); },
      [&](const std::string& name) {
        Hide(listeners);
        const auto found = listeners.find(name);
        if (found == listeners.end()) return;
        for (const auto& listener : found->second) listener(1);
      });
}

const Cases kOurCases(kOurs, {{"by_name", Ours}});
const Cases kPeerCases("a map of functions", {{"by_name", MapOfFunctions}});

}  // namespace
}  // namespace bench
