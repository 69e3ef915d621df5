// The same as ours.cc, on EnTT.

#include <entt/signal/dispatcher.hpp>

#include "bench/cold/rounds.h"
#include "bench/entt_events.h"
#include "eventbus/detail/compiler.h"

namespace bench::peer {
namespace {

template <class E>
EVENTBUS_NOINLINE void SendOne(entt::dispatcher& dispatcher) {
  dispatcher.trigger(E{1});
}

template <bool kCold>
void Types(benchmark::State& state) {
  entt::dispatcher dispatcher;
  std::vector<Tally> tallies(kTypes);
  Unroll<kTypes>([&](auto i) {
    dispatcher.sink<Numbered<i>>().template connect<&Tally::Add<1, Numbered<i>>>(tallies[i]);
  });
  RunRounds<kCold>(state, tallies,
                   [&] { Unroll<kTypes>([&](auto i) { SendOne<Numbered<i>>(dispatcher); }); });
}

const Cases kCases("EnTT", {{TypesRow("cold"), Types<true>}, {TypesRow("warm"), Types<false>}});

}  // namespace
}  // namespace bench::peer
