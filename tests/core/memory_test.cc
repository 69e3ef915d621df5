// What the bus allocates, seen through a counting allocator.

#include <cstddef>
#include <cstdlib>
#include <new>
#include <vector>

#include "eventbus/hold.h"
#include "eventbus/named.h"
#include "tests/bus_test.h"
#include "tests/core/events.eventbus.h"

namespace eventbus {
namespace {

using namespace ::test;  // NOLINT(google-build-using-namespace)

struct Counts {
  std::size_t allocations = 0;
  std::ptrdiff_t bytes = 0;  // Live.
} counts;

// Each block remembers its size just before itself.
void* Allocate(std::size_t size, std::size_t alignment) {
  const std::size_t room = size + 2 * sizeof(void*) + alignment;
  void* block = std::malloc(room);
  if (block == nullptr) std::abort();
  const std::uintptr_t address =
      (reinterpret_cast<std::uintptr_t>(block) + room - size) & -alignment;
  auto* words = reinterpret_cast<std::uintptr_t*>(address);
  words[-1] = size;
  words[-2] = reinterpret_cast<std::uintptr_t>(block);
  ++counts.allocations;
  counts.bytes += static_cast<std::ptrdiff_t>(size);
  return words;
}

void Free(void* address) {
  if (address == nullptr) return;
  const auto* words = static_cast<const std::uintptr_t*>(address);
  counts.bytes -= static_cast<std::ptrdiff_t>(words[-1]);
  std::free(reinterpret_cast<void*>(words[-2]));
}

template <class F>
std::ptrdiff_t BytesKeptBy(F work) {
  const std::ptrdiff_t before = counts.bytes;
  work();
  return counts.bytes - before;
}

class Memory : public BusTest {
 protected:
  void SetUp() override {
    if (BytesKeptBy([&] { On<Poke>({}, [] {}); }) == 0) {
      GTEST_SKIP() << "a DLL does not use the program's operator new";
    }
  }
};

TEST_F(Memory, ASteadyFrameAllocatesNothing) {
  std::vector<Entity> chain = {bus.EntityFor(GameId{1})};
  while (chain.size() < 20) chain.push_back(bus.CreateEntity(chain.back()));
  int calls = 0;
  const auto count = [&calls] { ++calls; };
  for (const Entity entity : chain) {
    On<Ping>({.on = entity}, count);
    On<Alarm>({.on = entity, .priority = calls++ % 3}, count);
  }
  On<Ping>({}, count);
  On<Hit>({}, count);
  On<Price>({}, [](Price& price) { price.amount().Add(1); });
  Poster poster = bus.MakePoster();
  const auto frame = [&] {
    Ping::Send(bus);
    Ping::Send(bus, chain[3]);
    Ping::Send(bus, GameId{1});
    Pong::Send(bus, GameId{2});
    Burn::Send(bus, chain[3]);
    Alarm::Send(bus, chain[3]);
    Alarm::Send(bus, chain.back());
    calls += static_cast<int>(Price::Send(bus, chain[0]).amount().result());
    {
      const Hold hold(bus);
      Alarm::Send(bus, chain[5]);
    }
    for (int i = 0; i < 700; ++i) Ping::Post(bus, chain[1]);
    Ping::Post(bus, GameId{1});
    Ping::Post(poster, chain[2]);
    bus.Flush();
  };
  calls = 0;
  frame();
  const int each = calls;
  const std::size_t before = counts.allocations;
  for (int i = 1; i < 500; ++i) frame();
  EXPECT_EQ(counts.allocations, before);
  EXPECT_EQ(calls, 500 * each);
}

TEST_F(Memory, ANamedSendOrAShortPostAllocatesNothing) {
  int sum = 0;
  auto healing =
      Named("heal").Subscribe(bus, {.on = Mask{1}}, [&](int n, std::string_view) { sum += n; });
  const std::string name = "heal";
  const std::string essay(1000, 'x');
  const auto allocations_of_a_round = [&] {
    const std::size_t before = counts.allocations;
    Named(name).Send(bus, {1, essay});
    Named(name).Send(bus, Mask{1}, {1, essay});
    Named(name).Post(bus, {1, "a potion of some strength"});
    bus.Flush();
    return counts.allocations - before;
  };
  EXPECT_GT(allocations_of_a_round(), 0U);
  EXPECT_EQ(allocations_of_a_round(), 0U);
  EXPECT_EQ(sum, 6);
}

TEST_F(Memory, AnEntityTakesAtMost64Bytes) {
  constexpr std::ptrdiff_t kCount = (1 << 16) + 1;  // Just after a doubling.
  EXPECT_LE(BytesKeptBy([&] {
              for (int i = 0; i < kCount; ++i) bus.CreateEntity();
            }),
            64 * kCount);
}

TEST_F(Memory, ASubscriptionTakesAtMost128Bytes) {
  constexpr std::ptrdiff_t kCount = 36'000;
  for (const int per_entity : {0, 1, 2, 3, 9}) {
    Bus fresh;
    std::vector<Entity> entities(kCount);
    for (Entity& entity : entities) entity = fresh.CreateEntity();
    const std::ptrdiff_t bytes = BytesKeptBy([&] {
      for (std::int64_t i = 0; i < kCount; ++i) {
        const Where on = per_entity == 0 ? kAnywhere : entities[i / per_entity];
        Ping::Subscribe(fresh, {.on = on}, [this, i] { Note(static_cast<int>(i)); }).Detach();
      }
    });
    EXPECT_LE(bytes, 128 * kCount) << per_entity << " on each entity";
  }
}

TEST_F(Memory, ManyEntitiesCostAnEventMemoryOnlyWhereSomeoneListens) {
  Entity last;
  for (int i = 0; i < 1'000'000; ++i) last = bus.CreateEntity();
  EXPECT_EQ(BytesKeptBy([&] { Ping::Send(bus, last); }), 0);
  EXPECT_LE(BytesKeptBy([&] { On<Ping>({.on = last}, [] {}); }), 4096);
}

TEST_F(Memory, ListenersFarApartAreFoundInWhateverOrderTheyCame) {
  std::vector<Entity> entities(100'000);
  for (Entity& entity : entities) entity = bus.CreateEntity();
  const std::vector<int> places = {50'000, 49'800, 99'999, 20'000, 300, 0};
  for (const int place : places) Listen<Ping>(std::to_string(place), {.on = entities[place]});
  for (const int place : places) Ping::Send(bus, entities[place]);
  Ping::Send(bus, entities[10'000]);
  EXPECT_EQ(Heard(), "50000 49800 99999 20000 300 0");
  for (int i = 1; i < 25'000; ++i) On<Ping>({.on = entities[i]}, [] {});  // Into the flat array.
  Ping::Send(bus);
  EXPECT_EQ(Heard(), "50000 49800 99999 20000 300 0");
  EXPECT_EQ(bus.UnsubscribeAll<Ping>(), 25'005U);
}

TEST_F(Memory, AQueueKeepsRoomForWhatItHeldAtOnceNotForAllThatPassed) {
  EXPECT_LE(BytesKeptBy([&] {
              for (int i = 0; i < 30'000; ++i) {
                Ping::Post(bus);
                bus.ClearQueue();
              }
              bus.Flush();
            }),
            100'000);

  const auto send_held = [&](int n) {
    const Hold hold(bus);
    if (n > 0) Ping::Send(bus, {.n = n});
  };
  On<Ping>({}, [&](const Ping& ping) { send_held(ping.n() - 1); });
  EXPECT_LE(BytesKeptBy([&] { send_held(10'000); }), 100'000);
}

TEST_F(Memory, StaysFlatWhileListenersComeAndGo) {
  On<Ping>({}, [] {});
  On<Pong>({.on = bus.CreateEntity()}, [] {});
  Pong::Send(bus);
  Subscriptions all;
  std::uint64_t id = 0;
  const auto churn = [&](int times) {
    for (int i = 0; i < times; ++i) {
      const auto unsent = Ping::Subscribe(bus, {.priority = i % 5}, [] {});
      const auto keyed = Pong::Subscribe(bus, {.on = GameId{++id}}, [] {});
      all.Add(Say::Subscribe(bus, {.once = true}, [] {}));
      Say::Send(bus);
    }
  };
  churn(1000);
  EXPECT_LE(BytesKeptBy([&] { churn(30'000); }), 4096);
  On<Order>({}, [&] { EXPECT_LE(BytesKeptBy([&] { churn(30'000); }), 4096); });
  Order::Send(bus);
}

}  // namespace
}  // namespace eventbus

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
void* operator new(std::size_t size) { return eventbus::Allocate(size, 16); }
void* operator new[](std::size_t size) { return eventbus::Allocate(size, 16); }
void* operator new(std::size_t size, const std::nothrow_t&) noexcept { return operator new(size); }
void* operator new(std::size_t size, std::align_val_t alignment) {
  return eventbus::Allocate(size, static_cast<std::size_t>(alignment));
}
void operator delete(void* address) noexcept { eventbus::Free(address); }
void operator delete(void* address, std::size_t) noexcept { eventbus::Free(address); }
void operator delete[](void* address) noexcept { eventbus::Free(address); }
void operator delete[](void* address, std::size_t) noexcept { eventbus::Free(address); }
void operator delete(void* address, std::align_val_t) noexcept { eventbus::Free(address); }
void operator delete(void* address, std::size_t, std::align_val_t) noexcept {
  eventbus::Free(address);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
