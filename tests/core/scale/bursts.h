// Bursts of every kind of thing that a bus keeps, for the scale test and the scale benchmark.
//
// Each makes `n` of its kind, uses them and removes them all. It returns how many came out right.
#ifndef EVENTBUS_TESTS_CORE_SCALE_BURSTS_H_
#define EVENTBUS_TESTS_CORE_SCALE_BURSTS_H_

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "eventbus/eventbus.h"
#include "tests/core/events.eventbus.h"
#include "tests/core/scale.eventbus.h"

namespace scale {

using eventbus::Bus;
using eventbus::Entity;
using eventbus::GameId;
using eventbus::Subscription;
using test::Alarm;
using test::Ping;

enum class Order : std::uint8_t { kAscending, kDescending, kRandom };

inline std::vector<int> Numbers(int n, Order order) {
  std::vector<int> numbers(n);
  std::iota(numbers.begin(), numbers.end(), 0);
  if (order == Order::kDescending) std::ranges::reverse(numbers);
  if (order == Order::kRandom) std::ranges::shuffle(numbers, std::mt19937(n));
  return numbers;
}

inline std::vector<Entity> CreateEntities(Bus& bus, int n, Entity parent = {}) {
  std::vector<Entity> entities(n);
  for (Entity& entity : entities) entity = bus.CreateEntity(parent);
  return entities;
}

// From the top down.
inline std::vector<Entity> CreateChain(Bus& bus, int n, Entity parent = {}) {
  std::vector<Entity> chain(n);
  for (Entity& entity : chain) parent = entity = bus.CreateEntity(parent);
  return chain;
}

// Counts the numbers that come in the order 0, 1, 2 and so on.
struct InOrder {
  void Take(int number) { right += number == taken++ ? 1 : 0; }
  void Hear(const Ping& ping) { Take(ping.n()); }
  auto Says(int number) {
    return [this, number] { Take(number); };
  }

  int taken = 0;
  int right = 0;
};

inline int Entities(Bus& bus, int n) {
  const std::vector<Entity> entities = CreateEntities(bus, n);
  int destroyed = 0;
  for (const int i : Numbers(n, Order::kRandom)) destroyed += bus.Destroy(entities[i]) ? 1 : 0;
  return destroyed;
}

inline int BusWideListeners(Bus& bus, int n) {
  InOrder heard;
  std::vector<Subscription> handles(n);
  for (int i = 0; i < n; ++i) handles[i] = Ping::Subscribe(bus, heard.Says(i));
  Ping::Send(bus);
  for (const int i : Numbers(n, Order::kRandom)) handles[i].Unsubscribe();
  Ping::Send(bus);
  return heard.taken == n ? heard.right : 0;
}

inline int OnceListenersFromAListener(Bus& bus, int n) {
  InOrder heard;
  const auto subscribe_all = [&] {
    for (int i = 0; i < n; ++i) Ping::Subscribe(bus, {.once = true}, heard.Says(i)).Detach();
    Ping::Send(bus);
  };
  Ping::Subscribe(bus, {.once = true}, subscribe_all).Detach();
  Ping::Send(bus);
  Ping::Send(bus);
  return heard.taken == n ? heard.right : 0;
}

inline int ListenersOnEntities(Bus& bus, int n) {
  InOrder heard;
  const std::vector<Entity> entities = CreateEntities(bus, n);
  for (int i = 0; i < n; ++i) Ping::Subscribe(bus, {.on = entities[i]}, heard.Says(i)).Detach();
  for (const Entity entity : entities) Ping::Send(bus, entity);
  heard.taken = 0;
  Ping::Send(bus);
  for (const Entity entity : entities) bus.Destroy(entity);
  return heard.right / 2;
}

template <Order kOrder>
int Priorities(Bus& bus, int n) {
  InOrder heard;
  for (const int i : Numbers(n, kOrder)) {
    Ping::Subscribe(bus, {.priority = i}, heard.Says(n - 1 - i)).Detach();
  }
  Ping::Send(bus);
  bus.UnsubscribeAll<Ping>();
  return heard.right;
}

// Each is sent to as it comes. The early global send makes the bus keep one order of them all.
template <Order kOrder>
int PrioritiesOnEntities(Bus& bus, int n) {
  InOrder heard;
  const Entity parent = bus.CreateEntity();
  for (const int i : Numbers(n, kOrder)) {
    const Entity entity = bus.CreateEntity(parent);
    Ping::Subscribe(bus, {.on = entity, .priority = i}, heard.Says(n - 1 - i)).Detach();
    heard.taken == 0 ? Ping::Send(bus) : Ping::Send(bus, entity);
  }
  const int targeted = std::exchange(heard, {}).taken;
  Ping::Send(bus);
  bus.Destroy(parent);
  return std::min(targeted, heard.right);
}

inline int Owners(Bus& bus, int n) {
  std::vector<InOrder> owners(n);
  for (InOrder& owner : owners) Ping::Subscribe<&InOrder::Hear>(bus, owner).Detach();
  Ping::Send(bus);
  int right = 0;
  for (const int i : Numbers(n, Order::kRandom)) {
    if (bus.UnsubscribeOwner(&owners[i]) == 1) right += owners[i].right;
  }
  return right;
}

inline int OneOwnerOnEntities(Bus& bus, int n) {
  InOrder owner;
  const Entity parent = bus.CreateEntity();
  const std::vector<Entity> entities = CreateEntities(bus, n, parent);
  for (const Entity on : entities) Ping::Subscribe<&InOrder::Hear>(bus, {.on = on}, owner).Detach();
  int ended = 0;
  for (const Entity on : entities) ended += static_cast<int>(bus.UnsubscribeOwner(&owner, on));
  bus.Destroy(parent);
  return ended;
}

inline int Keys(Bus& bus, int n) {
  const auto key = [](int i) { return GameId{static_cast<std::uint64_t>(i) << 32}; };
  InOrder heard;
  for (int i = 0; i < n; ++i) Ping::Subscribe(bus, {.on = key(i)}, heard.Says(i)).Detach();
  for (int i = 0; i < n; ++i) Ping::Send(bus, key(i));
  bus.UnsubscribeAll<Ping>();
  return bus.FindEntity(key(0)) ? 0 : heard.right;
}

inline int KeysOfOneEntity(Bus& bus, int n) {
  const Entity entity = bus.CreateEntity();
  for (int i = 0; i < n; ++i) bus.SetKey(entity, eventbus::Mask{i});
  int found = 0;
  for (int i = 0; i < n; ++i) found += bus.FindEntity(eventbus::Mask{i}) == entity ? 1 : 0;
  bus.Destroy(entity);
  return found;
}

inline int Names(Bus& bus, int n) {
  const auto name = [](int i) { return eventbus::Named(std::to_string(i)); };
  InOrder heard;
  const Entity entity = bus.CreateEntity();
  for (int i = 0; i < n; ++i) name(i).Subscribe(bus, {.on = entity}, heard.Says(i)).Detach();
  for (int i = 0; i < n; ++i) name(i).Send(bus, entity);
  bus.Destroy(entity);
  return heard.right;
}

inline int Levels(Bus& bus, int n) {
  const std::vector<Entity> chain = CreateChain(bus, n);
  InOrder heard;
  Alarm::Subscribe(bus, {.on = chain.front()}, heard.Says(0)).Detach();
  Alarm::Send(bus, chain.back());
  const Subscription last_words =
      eventbus::BeforeDestroy::Subscribe(bus, [&](const auto&, auto& context) {
        heard.Take(context.target() == chain[n - heard.taken] ? heard.taken : -1);
      });
  bus.Destroy(chain.front());
  return heard.right - 1;
}

inline int LevelsWithListeners(Bus& bus, int n) {
  const std::vector<Entity> chain = CreateChain(bus, n);
  InOrder heard;
  for (int i = 0; i < n; ++i)
    Alarm::Subscribe(bus, {.on = chain[n - 1 - i]}, heard.Says(i)).Detach();
  Alarm::Send(bus, chain.back());
  {
    const eventbus::Hold hold(bus);
    Alarm::Send(bus, chain.back());
    heard.taken = 0;
  }
  bus.Destroy(chain.front());
  return heard.right / 2;
}

// Turns a chain upside down, one level at a time, and then moves all of it under a root.
inline int LevelsReparented(Bus& bus, int n) {
  const std::vector<Entity> chain = CreateChain(bus, n);
  if (bus.SetParent(chain.front(), chain.back())) return 0;  // A cycle.
  for (int i = 1; i < n; ++i) {
    bus.SetParent(chain[i], {});
    bus.SetParent(chain[i - 1], chain[i]);
  }
  InOrder heard;
  const Subscription rooted =
      eventbus::AddedToRoot::Subscribe(bus, [&](const auto&, auto& context) {
        heard.Take(context.target() == chain[n - 1 - heard.taken] ? heard.taken : -1);
      });
  const Entity root = bus.CreateRoot();
  bus.SetParent(chain.back(), root);
  bus.Destroy(root);
  return heard.right;
}

// A removed model lasts until the next Flush.
inline void DestroyModels(Bus& bus, const Unit& top) {
  bus.Destroy(top.entity());
  bus.Flush();
}

inline int LevelsOfModels(Bus& bus, int n) {
  InOrder heard;
  Unit& top = bus.Add<Unit>(bus.CreateRoot());
  Unit* last = &top;
  for (int i = n - 1; i >= 0; --i) {
    last = &last->followers().Add();
    last->Subscribe<Unit::HealthChanged>(heard.Says(i)).Detach();
  }
  last->set_health(1);
  top.by_id().Insert(0, top.followers().Extract(0));
  top.by_id().Remove(0);
  DestroyModels(bus, top);
  return heard.right;
}

inline int LevelsInASnapshot(Bus& bus, int n) {
  Unit& top = bus.Add<Unit>(bus.CreateRoot());
  Unit* last = &top;
  for (int i = 1; i < n; ++i) {
    last =
        i % 2 == 0 ? &last->followers().Add({.health = i}) : &last->by_id().Add(0, {.health = i});
  }
  const Unit::Fields snapshot = top.Snapshot();
  DestroyModels(bus, top);
  InOrder seen;
  for (const Unit::Fields* level = &snapshot;;) {
    seen.Take(level->health);
    if (level->followers.empty() && level->by_id.empty()) return seen.right;
    level = level->followers.empty() ? &level->by_id.at(0) : &level->followers.front();
  }
}

inline int Children(Bus& bus, int n) {
  const Entity first = bus.CreateEntity();
  const Entity second = bus.CreateEntity();
  const std::vector<Entity> children = CreateEntities(bus, n, first);
  for (const int i : Numbers(n, Order::kRandom)) bus.SetParent(children[i], second);
  int heard = 0;
  Alarm::Subscribe(bus, {.on = second}, [&] { ++heard; }).Detach();
  for (const Entity child : children) Alarm::Send(bus, child);
  bus.Destroy(first);
  bus.Destroy(second);
  return heard;
}

inline int ChildrenInAList(Bus& bus, int n) {
  Unit& top = bus.Add<Unit>(bus.CreateRoot());
  for (int i = 0; i < n; ++i) top.followers().Add().set_health(i);
  InOrder seen;
  for (const Unit::Fields& follower : top.Snapshot().followers) seen.Take(follower.health);
  for (int i = 0; i < n; ++i) top.followers().Remove(0);
  DestroyModels(bus, top);
  return seen.right;
}

inline int ChildrenInAMap(Bus& bus, int n) {
  Unit& top = bus.Add<Unit>(bus.CreateRoot());
  int removed = 0;
  top.by_id().Subscribe<eventbus::Removed>([&] { ++removed; }).Detach();
  for (int i = 0; i < n; ++i) top.by_id().Add(i);
  for (const int i : Numbers(n, Order::kRandom)) top.by_id().Remove(i);
  DestroyModels(bus, top);
  return removed;
}

inline int QueuedEvents(Bus& bus, int n) {
  InOrder heard;
  const Subscription pings = Ping::Subscribe<&InOrder::Hear>(bus, heard);
  const Subscription alarms = Alarm::Subscribe(bus, [&](const Alarm& e) { heard.Take(e.n()); });
  for (int i = 0; i < n; ++i) i % 2 == 0 ? Ping::Post(bus, {i}) : Alarm::Post(bus, GameId{1}, {i});
  bus.Flush();
  return heard.right;
}

inline int PostersEvents(Bus& bus, int n) {
  InOrder heard;
  const Subscription pings = Ping::Subscribe<&InOrder::Hear>(bus, heard);
  eventbus::Poster poster = bus.MakePoster();
  for (int i = 0; i < n; ++i) Ping::Post(poster, {i});
  bus.Flush();
  return heard.right;
}

inline int HeldEvents(Bus& bus, int n) {
  InOrder heard;
  const Subscription pings = Ping::Subscribe<&InOrder::Hear>(bus, heard);
  {
    const eventbus::Hold hold(bus);
    for (int i = 0; i < n; ++i) Ping::Send(bus, {i});
    if (heard.taken != 0) return 0;
  }
  return heard.right;
}

struct Burst {
  const char* name;
  int (*run)(Bus& bus, int n);
};

inline constexpr Burst kBursts[] = {
    {"entities", Entities},
    {"listeners_bus_wide", BusWideListeners},
    {"listeners_once_nested", OnceListenersFromAListener},
    {"listeners_on_entities", ListenersOnEntities},
    {"priorities_ascending", Priorities<Order::kAscending>},
    {"priorities_descending", Priorities<Order::kDescending>},
    {"priorities_random", Priorities<Order::kRandom>},
    {"priorities_ascending_with_sends", PrioritiesOnEntities<Order::kAscending>},
    {"priorities_descending_with_sends", PrioritiesOnEntities<Order::kDescending>},
    {"priorities_random_with_sends", PrioritiesOnEntities<Order::kRandom>},
    {"owners", Owners},
    {"one_owner_on_entities", OneOwnerOnEntities},
    {"keys", Keys},
    {"keys_of_one_entity", KeysOfOneEntity},
    {"names", Names},
    {"levels", Levels},
    {"levels_with_listeners", LevelsWithListeners},
    {"levels_reparented", LevelsReparented},
    {"levels_of_models", LevelsOfModels},
    {"levels_in_a_snapshot", LevelsInASnapshot},
    {"children", Children},
    {"children_in_a_list", ChildrenInAList},
    {"children_in_a_map", ChildrenInAMap},
    {"queued_events", QueuedEvents},
    {"posters_events", PostersEvents},
    {"held_events", HeldEvents},
};

}  // namespace scale

#endif  // EVENTBUS_TESTS_CORE_SCALE_BURSTS_H_
