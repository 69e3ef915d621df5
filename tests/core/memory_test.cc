// What the bus allocates, seen through a counting allocator.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "eventbus/hold.h"
#include "eventbus/named.h"
#include "tests/bus_test.h"
#include "tests/core/events.eventbus.h"
#include "tests/counting_new.h"

namespace eventbus {
namespace {

using namespace ::test;  // NOLINT(google-build-using-namespace)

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

using Shrinking = Memory;

TEST_F(Shrinking, KeepsOnlyWhatTheSurvivorsNeed) {
  constexpr int kCount = 20'000;
  Poster poster = bus.MakePoster();
  std::vector<Entity> entities(kCount);
  const std::ptrdiff_t burst = BytesKeptBy([&] {
    for (int i = 0; i < kCount; ++i) {
      entities[i] = bus.EntityFor(GameId{static_cast<std::uint64_t>(i)});
      On<Ping>({.on = entities[i], .priority = i}, [this, i] { Note(i); });
      Pong::Post(poster);
    }
    bus.Flush();
    for (int i = 0; i < 1000; ++i) Pong::Post(poster);  // The poster takes its used memory back.
    bus.Flush();
    for (int i = 0; i < kCount; ++i) {
      if (i != 5 && i != kCount / 2) bus.Destroy(entities[i]);
    }
  });
  EXPECT_GT(burst, 200 * kCount);
  const std::ptrdiff_t left = burst + BytesKeptBy([&] { bus.ShrinkToFit(); });
  EXPECT_LT(left, 33 * (kCount / 2) + 80'000);  // The table of entities reaches the last survivor.

  Ping::Post(poster, GameId{5});
  bus.Flush();
  Ping::Send(bus);
  EXPECT_EQ(Heard(), "5 10000 5");
}

TEST_F(Shrinking, KeepsWhatIsQueuedOrHeld) {
  On<Ping>({}, [&](const Ping& ping) { Note(ping.n()); });
  Poster poster = bus.MakePoster();
  Ping::Post(bus, {2});
  Ping::Post(poster, {3});
  {
    const Hold hold(bus);
    Ping::Send(bus, {1});
    bus.ShrinkToFit();
  }
  bus.Flush();
  EXPECT_EQ(Heard(), "1 2 3");
}

TEST_F(Shrinking, MakesNoDeadHandleValidAgain) {
  std::vector<Entity> dead;
  for (const int count : {3, 300, 1, 300}) {
    std::vector<Entity> living(count);
    for (Entity& entity : living) entity = bus.CreateEntity();
    for (const Entity entity : dead) ASSERT_FALSE(bus.IsAlive(entity));
    for (const Entity entity : living) bus.Destroy(dead.emplace_back(entity));
    bus.ShrinkToFit();
  }
}

TEST_F(Shrinking, InsideAListenerIsAnErrorAndDoesNothing) {
  On<Ping>({}, [&] { bus.ShrinkToFit(); });
  Listen<Ping>("next");
  Ping::Send(bus);
  ExpectOneError("ShrinkToFit was called inside a listener");
  EXPECT_EQ(Heard(), "next");

  std::shared_ptr<Bus> capture(&bus, [](Bus* owner) { owner->ShrinkToFit(); });
  Pong::Subscribe(bus, [last = std::move(capture)] {}).Unsubscribe();
  ExpectOneError("ShrinkToFit was called inside a listener");
}

}  // namespace
}  // namespace eventbus
