// send_1 as a game's debug build has it: no optimisation, and assertions on.

#include "bench/events.eventbus.h"
#include "bench/harness.h"
#include "bench/listen.h"

#ifdef EVENTBUS_BENCH_ENTT
#include <entt/signal/dispatcher.hpp>
#endif

namespace bench {
namespace {

void Send(benchmark::State& state) {
  eventbus::Bus bus;
  Tally tally;
  Listen<Hit, Style::kMethods>(bus, tally).Detach();
  for (auto _ : state) Hit::Send(bus, {.amount = 1});
  Finish(state, tally.sum, state.iterations());
}

const Cases kCases(kOurs, {{"debug_send", Send}});

#ifdef EVENTBUS_BENCH_ENTT
struct PlainHit {
  int amount() const { return value; }
  int value;
};

void Trigger(benchmark::State& state) {
  entt::dispatcher dispatcher;
  Tally tally;
  dispatcher.sink<PlainHit>().connect<&Tally::Add<1, PlainHit>>(tally);
  for (auto _ : state) dispatcher.trigger(PlainHit{1});
  Finish(state, tally.sum, state.iterations());
}

const Cases kPeer("EnTT", {{"debug_send", Trigger}});
#endif

}  // namespace
}  // namespace bench
