// core_bench.cc's send_8, with listeners that a contract connects.

#include <tuple>

#include "bench/harness.h"
#include "bench/systems.eventbus.h"
#include "bench/workloads.h"

namespace bench {
namespace {

template <int kWeight>
struct WithAMethod : Tally {
  void Count(const Hit& hit) { Add<kWeight>(hit); }
};

template <int kWeight>
struct WithATemplate : Tally {
  void Count(const Hit& hit, auto& /*context*/) { Add<kWeight>(hit); }
};

template <template <int> class Scorer>
void SendToSystems(benchmark::State& state) {
  eventbus::Bus bus;
  std::tuple<Scorer<1>, Scorer<2>, Scorer<3>, Scorer<4>, Scorer<5>, Scorer<6>, Scorer<7>, Scorer<8>>
      scorers;
  eventbus::Subscriptions connections[8];
  Unroll<8>([&](auto i) { connections[i] = Scoring::Connect(bus, std::get<i>(scorers)); });
  for (auto _ : state) {
    Hide(bus);
    Hit::Send(bus, {.amount = 1});
  }
  Finish(state, std::apply([](const auto&... each) { return (each.sum + ...); }, scorers),
         state.iterations() * 36);
}

const Cases kSystemCases(kOurs, {{"send_8/contract", SendToSystems<WithAMethod>},
                                 {"send_8/contract_templates", SendToSystems<WithATemplate>}});

}  // namespace
}  // namespace bench
