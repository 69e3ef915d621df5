// The rows of models and components. entt_models_bench.cc does the same work on EnTT.

#include <string>
#include <tuple>
#include <vector>

#include "bench/events.eventbus.h"
#include "bench/harness.h"
#include "bench/listen.h"
#include "bench/models.eventbus.h"
#include "bench/workloads.h"
#include "eventbus/hold.h"

namespace bench {
namespace {

using eventbus::Bus;
using eventbus::Entity;

template <int kIndex>
using Tag =
    std::tuple_element_t<kIndex, std::tuple<Tag0, Tag1, Tag2, Tag3, Tag4, Tag5, Tag6, Tag7, Tag8,
                                            Tag9, Tag10, Tag11, Tag12, Tag13, Tag14, Tag15>>;

// Each component is on some entity, and the target has two of them.
void Filter(benchmark::State& state) {
  Bus bus;
  std::vector<Tally> tallies(16);
  const Entity target = bus.CreateEntity();
  Unroll<16>([&](auto i) {
    bus.Add<Tag<i>>(i == 3 || i == 11 ? target : bus.CreateEntity());
    Listen<Hit, Style::kMethods, i + 1>(bus, tallies[i], {.with = eventbus::With<Tag<i>>()})
        .Detach();
  });
  for (auto _ : state) {
    Hide(bus);
    Hit::Send(bus, target, {.amount = 1});
  }
  Finish(state, SumOf(tallies), state.iterations() * (4 + 12));
}

struct World {
  // Counts the events of type E that reach the top.
  template <class E>
  void Count() {
    top.Subscribe<E>([this] { ++heard; }).Detach();
  }

  std::int64_t heard = 0;
  Bus bus;
  Unit& top = bus.Add<Unit>(bus.CreateRoot());
};

void Set(benchmark::State& state) {
  World world;
  Unit& unit = world.top;
  std::int64_t sum = 0;
  const auto listener = unit.Subscribe<Unit::HealthChanged>(
      [&sum](const Unit::HealthChanged& e) { sum += e.value() ^ e.previous(); });
  int value = 0;
  for (auto _ : state) {
    Hide(unit);
    unit.set_health(value ^= 1);
  }
  Finish(state, sum, state.iterations());
}

// Each of a crowd changes once in a frame, so every change is a first one.
void SetOncePerFlush(benchmark::State& state) {
  Bus bus;
  std::vector<Life*> lives(kCrowd);
  for (Life*& life : lives) life = &bus.Add<Life>(bus.CreateEntity());
  std::int64_t sum = 0;
  const auto listener = bus.Subscribe<Life::HealthChanged>(
      [&sum](const Life::HealthChanged& e) { sum += e.value() ^ e.previous(); });
  int value = 0;
  for (auto _ : state) {
    value ^= 1;
    for (Life* life : lives) life->set_health(value);
    bus.Flush();
  }
  Finish(state, sum, state.iterations() * kCrowd, kCrowd);
}

void GetComponent(benchmark::State& state) {
  Bus bus;
  std::vector<Entity> entities(kCrowd);
  for (Entity& entity : entities) bus.Add<Life>(entity = bus.CreateEntity(), {.health = 1});
  Picks picks(kCrowd);
  std::int64_t sum = 0;
  for (auto _ : state) {
    Hide(bus);
    if (const Life* life = bus.Get<Life>(entities[picks.Next()])) sum += life->health();
  }
  Finish(state, sum, state.iterations());
}

// An entity's whole life as the child of another, with one component and no listener.
void SpawnAndDestroy(benchmark::State& state) {
  Bus bus;
  const Entity parent = bus.CreateEntity();
  std::vector<Entity> entities(kCrowd);
  std::int64_t sum = 0;
  for (auto _ : state) {
    for (Entity& entity : entities) {
      sum += bus.Add<Life>(entity = bus.CreateEntity(parent), {.health = 1}).health();
    }
    for (const Entity entity : entities) bus.Destroy(entity);
    bus.Flush();
  }
  Finish(state, sum, state.iterations() * kCrowd, kCrowd);
}

struct PlainUnit {
  int kills() const { return value; }
  void set_kills(int kills) { value = kills; }
  int value = 0;
};

template <class T>
void CountKills(benchmark::State& state, T& unit) {
  int kills = 0;
  for (auto _ : state) {
    Hide(unit);
    unit.set_kills(++kills);
  }
  Finish(state, unit.kills(), state.iterations());
}

void SetSilently(benchmark::State& state) { CountKills(state, World().top); }

void Store(benchmark::State& state) {
  PlainUnit unit;
  CountKills(state, unit);
}

// The rest give the cost of one element. Each has a listener, and includes the Flush that frees.

template <class Work>
void Untimed(benchmark::State& state, Work work) {
  state.PauseTiming();
  work();
  state.ResumeTiming();
}

// Level by level, each unit with ten followers.
void Grow(Unit& top, int count, std::vector<Unit*>& units) {
  units.assign(1, &top.followers().Add());
  for (int i = 1; i < count; ++i) units.push_back(&units[(i - 1) / 10]->followers().Add());
}

template <int kCount, bool kBuild>
void Tree(benchmark::State& state) {
  World world;
  world.Count<eventbus::Added>();
  std::vector<Unit*> units;
  const auto build = [&] { Grow(world.top, kCount, units); };
  const auto destroy = [&] {
    world.top.followers().Remove(0);
    world.bus.Flush();
  };
  for (auto _ : state) {
    kBuild ? build() : Untimed(state, build);
    kBuild ? Untimed(state, destroy) : destroy();
  }
  Finish(state, world.heard, state.iterations() * kCount, kCount);
}

// Adds the elements, then removes them from both ends in turn.
template <int kCount>
void List(benchmark::State& state) {
  World world;
  world.Count<Unit::FollowersChanged>();
  eventbus::ModelList<Unit>& list = world.top.followers();
  for (auto _ : state) {
    for (int i = 0; i < kCount; ++i) list.Add();
    for (int i = 0; i < kCount; ++i) list.Remove(i % 2 == 0 ? 0 : list.size() - 1);
    world.bus.Flush();
  }
  Finish(state, world.heard, state.iterations() * kCount * 2, kCount);
}

template <int kCount>
void Map(benchmark::State& state) {
  World world;
  world.Count<Unit::ByIdChanged>();
  for (auto _ : state) {
    for (int i = 0; i < kCount; ++i) world.top.by_id().Add(i);
    for (int i = 0; i < kCount; ++i) world.top.by_id().Remove(i);
    world.bus.Flush();
  }
  Finish(state, world.heard, state.iterations() * kCount * 2, kCount);
}

// Holds that many changes back, and releases them.
template <int kCount>
void Release(benchmark::State& state) {
  World world;
  world.Count<Unit::HealthChanged>();
  for (auto _ : state) {
    const eventbus::Hold hold(world.bus);
    for (int i = 1; i <= kCount; ++i) world.top.set_health(i);
  }
  Finish(state, world.heard, state.iterations() * kCount, kCount);
}

template <int kCount>
Cases CasesAt(const std::string& size) {
  return Cases(kOurs, {{"tree_build/" + size, Tree<kCount, true>},
                       {"tree_destroy/" + size, Tree<kCount, false>},
                       {"list_add_remove/" + size, List<kCount>},
                       {"map_add_remove/" + size, Map<kCount>},
                       {"hold_release/" + size, Release<kCount>}});
}

const Cases kRows(kOurs, {{"filter_16", Filter},
                          {"field_set", Set},
                          {"first_field_set", SetOncePerFlush},
                          {"component_get", GetComponent},
                          {"component_life", SpawnAndDestroy},
                          {"silent_field_set", SetSilently}});
const Cases kStore("a plain store", {{"silent_field_set", Store}});
const Cases kSmall = CasesAt<100>("100");
const Cases kLarge = CasesAt<1'000'000>("1m");

}  // namespace
}  // namespace bench
