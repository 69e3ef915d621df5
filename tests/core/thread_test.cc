// Posters and the bus's thread: rule D13.

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "tests/bus_test.h"
#include "tests/core/events.eventbus.h"

namespace eventbus {
namespace {

using namespace ::test;  // NOLINT(google-build-using-namespace)

using Threads = BusTest;

constexpr int kWorkers = 8;

TEST_F(Threads, EachPostersEventsKeepTheirOrder) {
  constexpr int kEach = 5000;
  std::array<int, kWorkers> next{};
  On<Ping>({}, [&](const Ping& ping) { ASSERT_EQ(ping.n() % kEach, next[ping.n() / kEach]++); });
  std::vector<std::jthread> workers;
  workers.reserve(kWorkers);
  for (int worker = 0; worker < kWorkers; ++worker) {
    workers.emplace_back([worker, poster = bus.MakePoster()]() mutable {
      for (int i = 0; i < kEach; ++i) {
        const Ping::Fields fields{.n = worker * kEach + i};
        ASSERT_TRUE(i % 9 == 0 ? Ping::Post(poster, GameId{1}, fields)
                               : Ping::Post(poster, fields));
      }
    });
  }
  for (std::size_t taken = 0; taken < std::size_t{kWorkers} * kEach; std::this_thread::yield()) {
    taken += bus.Flush();
    if (taken % 3 == 1) bus.ShrinkToFit();
  }
  EXPECT_THAT(next, testing::Each(kEach));
}

TEST_F(Threads, PostersSurviveABusThatFlushesClearsAndDies) {
  auto dying = std::make_unique<Bus>(
      BusOptions{.max_queued_bytes = 1 << 16, .on_error = [](const Error&) {}});
  std::atomic<bool> dead = false;
  std::vector<std::jthread> workers;
  workers.reserve(kWorkers);
  for (int worker = 0; worker < kWorkers; ++worker) {
    workers.emplace_back([&dead, poster = dying->MakePoster()]() mutable {
      while (!dead) {
        if (!Say::Post(poster, {.text = std::string(40, 'x')})) std::this_thread::yield();
      }
      EXPECT_FALSE(Say::Post(poster));
    });
  }
  Say::Subscribe(*dying, [](const Say& say) { ASSERT_EQ(say.text().size(), 40U); }).Detach();
  for (std::size_t taken = 0; taken < 10'000; std::this_thread::yield()) {
    taken += dying->Flush();
    if (taken % 3 == 1) dying->ClearQueue();
    if (taken % 5 == 1) dying->ShrinkToFit();
  }
  dying.reset();
  dead = true;
}

// The bus ends once it has heard plenty from each, while half of them post and the others end too.
TEST_F(Threads, ADyingBusHasHeardEachPostersAcceptedEventsInOrder) {
  auto dying = std::make_unique<Bus>(
      BusOptions{.max_queued_bytes = 1 << 15, .on_error = [](const Error&) {}});
  std::array<int, kWorkers> heard{};
  std::atomic<bool> ending = false;
  std::vector<std::jthread> workers;
  for (int worker = 0; worker < kWorkers; ++worker) {
    const GameId id{static_cast<std::uint64_t>(worker)};
    Say::Subscribe(*dying, {.on = id}, [&heard, worker](const Say& say) {
      ASSERT_EQ(std::stoi(say.text()), heard[worker]++);
    }).Detach();
    workers.emplace_back([&, id,
                          poster = dying->MakePoster()](const std::stop_token& stop) mutable {
      // Relaxed, so that nothing but the library orders these threads against the bus's.
      for (int accepted = 0;
           id.value % 2 == 0 ? !stop.stop_requested() : !ending.load(std::memory_order_relaxed);) {
        if (Say::Post(poster, id, {.text = std::to_string(accepted) + std::string(40, ' ')})) {
          ++accepted;
        } else {
          std::this_thread::yield();
        }
      }
      poster = {};
    });
  }
  for (; std::ranges::min(heard) < 1000; std::this_thread::yield()) dying->Flush();
  ending.store(true, std::memory_order_relaxed);
  dying.reset();
}

TEST_F(Threads, AdoptThreadHandsTheBusOver) {
  Listen<Ping>("ping");
  std::jthread([&] {
    bus.AdoptThread();
    Ping::Send(bus);
  }).join();
  bus.AdoptThread();
  Ping::Send(bus);
  EXPECT_EQ(Heard(), "ping ping");
}

#ifndef NDEBUG
TEST(ThreadsDeathTest, DebugBuildsCatchTheWrongThread) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  Bus bus;
  Ping::Send(bus);
  EXPECT_DEATH_IF_SUPPORTED(std::jthread([&] { Ping::Send(bus); }), "wrong thread");
  EXPECT_DEATH_IF_SUPPORTED(std::jthread([&] { bus.CreateEntity(); }), "wrong thread");
}
#endif

}  // namespace
}  // namespace eventbus
