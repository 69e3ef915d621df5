// The peer of models_bench.cc: EnTT's registry, beside its dispatcher.

#include <entt/entity/registry.hpp>
#include <entt/signal/dispatcher.hpp>
#include <utility>
#include <vector>

#include "bench/entt_events.h"
#include "bench/harness.h"
#include "bench/workloads.h"

namespace bench::peer {
namespace {

template <int kIndex>
struct Tag {};

struct System {
  template <int kIndex>
  void OnHit(const HitOn& hit) {
    if (registry->all_of<Tag<kIndex>>(hit.target)) tally->Add<kIndex + 1>(hit);
  }

  const entt::registry* registry;
  Tally* tally;
};

void Filter(benchmark::State& state) {
  entt::registry registry;
  entt::dispatcher dispatcher;
  std::vector<Tally> tallies(16);
  std::vector<System> systems(16);
  const entt::entity target = registry.create();
  Unroll<16>([&](auto i) {
    registry.emplace<Tag<i>>(i == 3 || i == 11 ? target : registry.create());
    systems[i] = {&registry, &tallies[i]};
    dispatcher.sink<HitOn>().connect<&System::OnHit<i>>(systems[i]);
  });
  for (auto _ : state) {
    Hide(dispatcher);
    dispatcher.trigger(HitOn{{1}, target});
  }
  Finish(state, SumOf(tallies), state.iterations() * (4 + 12));
}

struct HealthChanged {
  int previous;
  int value;
};

struct Unit {
  void set_health(int value) {
    if (health != value) dispatcher->trigger(HealthChanged{std::exchange(health, value), value});
  }

  entt::dispatcher* dispatcher;
  int health = 0;
};

struct Bar {
  void Show(const HealthChanged& e) { sum += e.value ^ e.previous; }
  std::int64_t sum = 0;
};

void Set(benchmark::State& state) {
  entt::dispatcher dispatcher;
  Unit unit{&dispatcher};
  Bar bar;
  dispatcher.sink<HealthChanged>().connect<&Bar::Show>(bar);
  int value = 0;
  for (auto _ : state) {
    Hide(unit);
    unit.set_health(value ^= 1);
  }
  Finish(state, bar.sum, state.iterations());
}

// Nothing here remembers which units changed, as the bus must for Changed<T>.
void SetOncePerFlush(benchmark::State& state) {
  entt::registry registry;
  entt::dispatcher dispatcher;
  std::vector<Unit*> units(kCrowd);
  for (Unit*& unit : units) unit = &registry.emplace<Unit>(registry.create(), &dispatcher);
  Bar bar;
  dispatcher.sink<HealthChanged>().connect<&Bar::Show>(bar);
  int value = 0;
  for (auto _ : state) {
    value ^= 1;
    for (Unit* unit : units) unit->set_health(value);
    dispatcher.update();
  }
  Finish(state, bar.sum, state.iterations() * kCrowd, kCrowd);
}

struct Life {
  int health;
};

void GetComponent(benchmark::State& state) {
  entt::registry registry;
  std::vector<entt::entity> entities(kCrowd);
  for (entt::entity& entity : entities) registry.emplace<Life>(entity = registry.create(), 1);
  Picks picks(kCrowd);
  std::int64_t sum = 0;
  for (auto _ : state) {
    Hide(registry);
    if (const Life* life = registry.try_get<Life>(entities[picks.Next()])) sum += life->health;
  }
  Finish(state, sum, state.iterations());
}

const Cases kCases("EnTT", {{"filter_16", Filter},
                            {"field_set", Set},
                            {"first_field_set", SetOncePerFlush},
                            {"component_get", GetComponent}});

}  // namespace
}  // namespace bench::peer
