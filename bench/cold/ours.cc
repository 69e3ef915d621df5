// One listener for each of many types.

#include "bench/cold/rounds.h"
#include "bench/listen.h"
#include "many.eventbus.h"

namespace bench {
namespace {

template <class E>
EVENTBUS_NOINLINE void SendOne(eventbus::Bus& bus) {
  E::Send(bus, {.amount = 1});
}

template <bool kCold, class... E>
void Types(benchmark::State& state) {
  eventbus::Bus bus;
  std::vector<Tally> tallies(kTypes);
  auto tally = tallies.begin();
  (Listen<E, Style::kMethods>(bus, *tally++).Detach(), ...);
  RunRounds<kCold>(state, tallies, [&] { (SendOne<E>(bus), ...); });
}

const Cases kCases(kOurs, {{TypesRow("cold"), Types<true, BENCH_TYPES>},
                           {TypesRow("warm"), Types<false, BENCH_TYPES>}});

}  // namespace
}  // namespace bench
