// The rows of names: one of 64 events, chosen at run time, and a schema's event by its full name.

#include <functional>
#include <string>
#include <unordered_map>
#include <vector>

#include "bench/events.eventbus.h"
#include "bench/harness.h"
#include "bench/workloads.h"
#include "eventbus/dynamic_event.h"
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

// Names that were made once, and their listeners.
struct KeptNames {
  KeptNames() {
    for (const std::string& name : Names()) {
      names.emplace_back(name).Subscribe(bus, AddsTo(tally)).Detach();
    }
  }

  const eventbus::Named& Pick() { return names[picks.Next()]; }

  eventbus::Bus bus;
  Tally tally;
  std::vector<eventbus::Named> names;
  Picks picks{static_cast<std::uint32_t>(Names().size())};
};

void SendKept(benchmark::State& state) {
  KeptNames kept;
  for (auto _ : state) {
    Hide(kept);
    kept.Pick().Send(kept.bus, {1});
  }
  Finish(state, kept.tally.sum, state.iterations());
}

void PostKept(benchmark::State& state) {
  KeptNames kept;
  for (auto _ : state) {
    for (int i = 0; i < kQueuedPerFlush; ++i) kept.Pick().Post(kept.bus, {1});
    kept.bus.Flush();
  }
  Finish(state, kept.tally.sum, state.iterations() * kQueuedPerFlush, kQueuedPerFlush);
}

// As a script would: finds the event, sets a field and sends. With `kKept` it only sends.
template <bool kKept>
void SendDynamic(benchmark::State& state) {
  eventbus::Bus bus;
  const eventbus::Registration registration = bus.Register(kEventsSchema);
  Tally tally;
  Hit::Subscribe<&Tally::Add<1, Hit>>(bus, tally).Detach();
  const auto make = [&] {
    eventbus::DynamicEvent event(bus, "bench.Hit");
    event.Set("amount", 1);
    return event;
  };
  const eventbus::DynamicEvent kept = make();
  for (auto _ : state) kKept ? kept.Send() : make().Send();
  Finish(state, tally.sum, state.iterations());
}

// A typed send, to a listener that reads a field by its name.
void HearDynamic(benchmark::State& state) {
  eventbus::Bus bus;
  const eventbus::Registration registration = bus.Register(kEventsSchema);
  std::int64_t sum = 0;
  eventbus::DynamicEvent::Subscribe(bus, "bench.Hit", [&sum](const eventbus::FieldRef& hit) {
    sum += hit.Get("amount").As<int>().value_or(0);
  }).Detach();
  for (auto _ : state) Hit::Send(bus, {.amount = 1});
  Finish(state, sum, state.iterations());
}

const Cases kOurCases(kOurs, {{"by_name", Ours},
                              {"named_send", SendKept},
                              {"named_post", PostKept},
                              {"dynamic_send", SendDynamic<false>},
                              {"dynamic_send/kept", SendDynamic<true>},
                              {"dynamic_listener", HearDynamic}});
const Cases kPeerCases("a map of functions", {{"by_name", MapOfFunctions}});

}  // namespace
}  // namespace bench
