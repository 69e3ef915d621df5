// Promises and tasks, ended in every order.

#include "eventbus/promise.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "eventbus/hold.h"
#include "eventbus/task.h"
#include "tests/bus_test.h"
#include "tests/core/events.eventbus.h"
#include "tests/core/scale/stack.h"

namespace eventbus {
namespace {

using test::Ping;

class Promises : public BusTest {};

TEST_F(Promises, ListenersRunInOrderOnResolveOrAtOnceAfterIt) {
  Promise<int> loaded;
  auto first = loaded.Bind([&](int level) { Note(level); });
  auto second = loaded.Bind(Says("second"));
  EXPECT_EQ(Heard(), "");
  EXPECT_TRUE(loaded.Resolve(7));
  auto late = loaded.Bind([&](int level) { Note(level + 1); });
  EXPECT_EQ(Heard(), "7 second 8");
  EXPECT_FALSE(first.active() || late.active());
}

TEST_F(Promises, TheFirstResolveWins) {
  Promise<std::unique_ptr<int>> promise;
  auto again = promise.Bind([&] { Note(promise.Resolve(nullptr) ? "won" : "lost"); });
  EXPECT_FALSE(promise.resolved());
  EXPECT_TRUE(promise.Resolve(std::make_unique<int>(1)));
  EXPECT_FALSE(promise.Resolve(std::make_unique<int>(2)));
  EXPECT_EQ(**promise.value(), 1);
  EXPECT_EQ(Heard(), "lost");
}

TEST_F(Promises, ASubscriptionWorksAsOnABus) {
  struct Hud {
    void Show() { shown = true; }
    bool shown = false;
  } hud;
  Promise<> ready;
  Subscription later;
  auto dropped = ready.Bind(Says("dropped"));
  auto method = ready.Bind<&Hud::Show>(hud);
  auto paused = ready.Bind(Says("paused"));
  auto remover = ready.Bind([&] { later.Unsubscribe(); });
  later = ready.Bind(Says("removed"));
  ready.Bind(Says("detached")).Detach();
  dropped = ready.Bind(Says("assigned"));
  paused.Pause();
  EXPECT_FALSE(ready.Bind(std::function<void()>()).active());
  Promise<>(std::move(ready)).Resolve();
  EXPECT_EQ(Heard(), "detached assigned");
  EXPECT_TRUE(hud.shown);
}

TEST_F(Promises, AListenerMayDestroyThePromise) {
  const std::string text(50, 'x');
  auto promise = std::make_unique<Promise<std::string>>();
  const auto destroy = [&](const std::string& value) {
    promise.reset();
    Note(value);
  };
  auto first = promise->Bind(destroy);
  auto second = promise->Bind(destroy);
  promise->Resolve(text);
  EXPECT_EQ(Heard(), text + " " + text);

  promise = std::make_unique<Promise<std::string>>();
  promise->Resolve(text);
  promise->Bind(destroy).Detach();
  EXPECT_EQ(Heard(), text);
}

TEST_F(Promises, ListenersEndWithAnUnresolvedPromise) {
  Promise<> promise;
  auto owned = std::make_shared<Subscription>();
  const std::weak_ptr<Subscription> captures = owned;
  const Subscription owner = promise.Bind([owned] {});
  *owned = promise.Bind(Says("never"));
  owned.reset();
  promise = {};
  EXPECT_TRUE(captures.expired());
  EXPECT_FALSE(owner.active());
  EXPECT_TRUE(promise.Resolve());
  EXPECT_EQ(Heard(), "");
}

class Tasks : public BusTest {
 protected:
  using Token = std::shared_ptr<int>;

  // Each frame holds a token, so that its use count shows how many there are.
  Task NotePing(Bus& on, SubscribeOptions options, Token /*token*/) {
    const std::optional<Ping> ping = co_await on.Next<Ping>(options);
    Note(ping ? std::to_string(ping->n()) : "nothing");
  }

  Task NotePromise(Promise<int>& promise) {
    const std::optional<int> value = co_await promise;
    Note(value ? std::to_string(*value) : "nothing");
    const std::optional<int> again = co_await promise;
    EXPECT_EQ(again, value);
  }

  // Calls `step` before each wait, and after the last.
  Task Steps(int waits, std::function<void(int)> step, Token /*token*/) {
    for (int i = 0; i < waits; ++i) {
      step(i);
      co_await bus.Next<Ping>({.on = knight});
    }
    step(waits);
  }

  int frames() const { return static_cast<int>(token.use_count()) - 1; }

  Token token = std::make_shared<int>();
  Entity knight = bus.CreateEntity();
};

Task Converse(Bus& bus, Entity guard, Promise<std::string>& password) {
  while (const std::optional<test::Say> said = co_await bus.Next<test::Say>({.on = guard})) {
    if (said->text() == "goodbye") co_return;
    password.Resolve(said->text());
  }
}

TEST_F(Tasks, StartAtOnceAndResumeInsideTheSend) {
  Promise<std::string> password;
  const Task talk = Converse(bus, knight, password);
  test::Say::Send(bus, bus.CreateEntity(), {.text = "for another"});
  test::Say::Send(bus, knight, {.text = "swordfish"});
  EXPECT_EQ(*password.value(), "swordfish");
  EXPECT_FALSE(talk.done());
  test::Say::Send(bus, knight, {.text = "goodbye"});
  EXPECT_TRUE(talk.done());
}

TEST_F(Tasks, WaitInTheOrderOfListeners) {
  Listen<Ping>("listener");
  const Task low = NotePing(bus, {.priority = kLow}, token);
  NotePing(bus, {.priority = kHigh}, token).Detach();
  {
    const Hold hold(bus);
    Ping::Send(bus, {.n = 1});
    Ping::Send(bus, {.n = 2});
    EXPECT_EQ(frames(), 2);
  }
  EXPECT_EQ(Heard(), "1 listener 1 listener");
  EXPECT_EQ(frames(), 0);
}

TEST_F(Tasks, AWaitHearsFromTheMomentItIsMade) {
  On<test::Order>({}, [&] { Ping::Send(bus, {.n = 5}); });
  const auto ask = [&]() -> Task {
    auto reply = bus.Next<Ping>();
    test::Order::Send(bus);
    const std::optional<Ping> ping = co_await std::move(reply);
    Note(ping->n());
  };
  EXPECT_TRUE(ask().done());
  EXPECT_EQ(Heard(), "5");
}

TEST_F(Tasks, APromiseGivesItsValueOrNothing) {
  Promise<int> kept;
  auto broken = std::make_unique<Promise<int>>();
  const Task early = NotePromise(kept);
  const Task let_down = NotePromise(*broken);
  kept.Resolve(3);
  EXPECT_TRUE(NotePromise(kept).done());
  broken.reset();
  EXPECT_EQ(Heard(), "3 3 nothing");
  EXPECT_TRUE(early.done() && let_down.done());
}

TEST_F(Tasks, EventEntityBusAndTaskMayComeInAnyOrder) {
  enum Step : std::uint8_t { kSend, kEndEntity, kEndBus, kEndTask };
  std::array steps = {kSend, kEndEntity, kEndBus, kEndTask};
  do {
    auto world = std::make_unique<Bus>();
    const Entity entity = world->CreateEntity();
    Task task = NotePing(*world, {.on = entity}, token);
    for (const Step step : steps) {
      if (step == kSend && world) Ping::Send(*world, entity, {.n = 1});
      if (step == kEndEntity && world) world->Destroy(entity);
      if (step == kEndBus) world.reset();
      if (step == kEndTask) task = {};
      EXPECT_EQ(frames(), 0);
    }
    EXPECT_EQ(Heard(), steps[0] == kSend ? "1" : steps[0] == kEndTask ? "" : "nothing");
  } while (std::ranges::next_permutation(steps).found);
}

TEST_F(Tasks, AWaitOnWhatHasEndedGivesNothingAtOnce) {
  EXPECT_TRUE(NotePing(bus, {.on = Entity{}}, token).done());
  auto world = std::make_unique<Bus>();
  const auto persist = [&](Bus& on) -> Task {
    for (int i = 0; i < 2; ++i) {
      const std::optional<Ping> ping = co_await on.Next<Ping>();
      Note(ping ? "ping" : "ended");
    }
  };
  const Task task = persist(*world);
  world.reset();
  EXPECT_EQ(Heard(), "nothing ended ended");
}

TEST_F(Tasks, ATaskMayDestroyItself) {
  for (const int last : {1, 2}) {
    Task task;
    const auto step = [&](int i) {
      if (i == last) task = {};
      Note(i * frames());  // The frame is still there.
    };
    task = Steps(2, step, token);
    for (int i = 0; i < 3; ++i) Ping::Send(bus, knight);
    EXPECT_EQ(Heard(), last == 1 ? "0 1" : "0 1 2");
    EXPECT_EQ(frames(), 0);
  }
}

TEST_F(Tasks, ATaskMayDestroyAnotherThatIsAboutToWake) {
  for (const bool by_event : {true, false}) {
    std::array<Task, 2> tasks;
    for (const int i : {0, 1}) {
      const auto step = [&, i](int waits) {
        if (waits == 0) return;
        tasks[1 - i] = {};
        Note("woke");
      };
      tasks[i] = Steps(1, step, token);
    }
    if (by_event) Ping::Send(bus, knight);
    if (!by_event) bus.Destroy(knight);
    EXPECT_EQ(Heard(), "woke");
    EXPECT_EQ(frames(), 0);
  }
}

TEST_F(Tasks, AListenerMayDestroyTheEntityThatATaskWaitsOn) {
  On<Ping>({.on = knight, .priority = kHigh}, [&] { bus.Destroy(knight); });
  const Task task = NotePing(bus, {.on = knight}, token);
  Ping::Send(bus, knight);
  EXPECT_EQ(Heard(), "nothing");
}

EVENTBUS_NOINLINE std::uintptr_t StackPosition() {
#if defined(__GNUC__)
  return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
#else
  const volatile char here = 0;
  return reinterpret_cast<std::uintptr_t>(&here);
#endif
}

TEST_F(Tasks, ALongChainOfWaitsKeepsTheStackLevel) {
  constexpr int kWaits = 20'000;
  std::set<std::uintptr_t> positions;
  const Task task = Steps(2 * kWaits, [&](int) { positions.insert(StackPosition()); }, token);
  for (int i = 0; i < kWaits; ++i) Ping::Send(bus, knight);
  bus.Destroy(knight);  // The other half of the waits end as they begin.
  EXPECT_TRUE(task.done());
  EXPECT_LT(positions.size(), 8U);
}

TEST_F(Tasks, AChainOfPromisesTakesABoundedStack) {
  constexpr int kLinks = 20'000;
  for (const bool resolve : {true, false}) {
    std::vector<std::optional<Promise<int>>> promises(kLinks + 1);
    for (auto& promise : promises) promise.emplace();
    const auto pass_on = [&](int i) {
      if (resolve) promises[i]->Resolve(i);
      promises[i].reset();
    };
    int woken = 0;
    std::set<std::uintptr_t> positions;
    const auto link = [&](int i) -> Task {
      const std::optional<int> value = co_await *promises[i];
      if (value.value_or(-1) == (resolve ? i : -1) && woken == i) ++woken;
      positions.insert(StackPosition());
      pass_on(i + 1);
    };
    for (int i = 0; i < kLinks; ++i) link(i).Detach();
    pass_on(0);
    EXPECT_EQ(woken, kLinks);
    EXPECT_LE(positions.size(), 64U);
  }
}

TEST_F(Tasks, AMovedTaskKeepsItsWait) {
  std::optional<Task> first = Steps(1, [&](int) { Note("step"); }, token);
  const Task second(std::move(*first));
  first.reset();
  EXPECT_FALSE(second.done());
  Ping::Send(bus, knight);
  EXPECT_EQ(Heard(), "step step");
  EXPECT_TRUE(second.done());
}

TEST_F(Tasks, AChainThatDestroysEntitiesTakesABoundedStack) {
  constexpr int kLinks = 100'000;
  std::vector<Entity> entities(kLinks + 1);
  for (Entity& entity : entities) entity = bus.CreateEntity();
  int woken = 0;
  const auto link = [&](int i) -> Task {
    const std::optional<Ping> ping = co_await bus.Next<Ping>({.on = entities[i]});
    if (!ping && woken == i) ++woken;
    bus.Destroy(entities[i + 1]);
  };
  for (int i = 0; i < kLinks; ++i) link(i).Detach();
  scale::OnStackOf(scale::kMebibyte, [&] {
    bus.AdoptThread();
    bus.Destroy(entities[0]);
  });
  bus.AdoptThread();
  EXPECT_EQ(woken, kLinks);
}

TEST_F(Tasks, OneWhoseEmptyResultIsPostponedMayBeDestroyed) {
  constexpr int kLinks = 64;
  std::vector<Entity> entities(kLinks + 1);
  for (Entity& entity : entities) entity = bus.CreateEntity();
  std::vector<Task> tasks(kLinks + 1);
  int woken = 0;
  const auto link = [&](int i) -> Task {
    co_await bus.Next<Ping>({.on = entities[i]});
    ++woken;
    bus.Destroy(entities.at(i + 1));
    tasks[i + 1] = {};
  };
  for (int i = 0; i <= kLinks; ++i) tasks[i] = link(i);
  bus.Destroy(entities[0]);
  EXPECT_EQ(woken, kLinks);
}

#if defined(__cpp_exceptions)

TEST_F(Promises, EveryListenerRunsThoughOneThrows) {
  Promise<> promise;
  auto thrower = promise.Bind([] { throw std::runtime_error("first"); });
  auto next = promise.Bind(Says("next"));
  EXPECT_THROW(promise.Resolve(), std::runtime_error);
  EXPECT_EQ(Heard(), "next");
  EXPECT_TRUE(promise.resolved());
}

std::function<void(int)> ThrowsAt(int step) {
  return [step](int i) {
    if (i == step) throw std::runtime_error("boom");
  };
}

TEST_F(Tasks, AnExceptionReachesWhoeverWokeTheTask) {
  const Task task = Steps(2, ThrowsAt(1), token);
  EXPECT_THROW(Ping::Send(bus, knight), std::runtime_error);
  EXPECT_TRUE(task.done() && !task.failed());
  EXPECT_EQ(frames(), 0);

  Promise<> ready;
  const auto fail = [&]() -> Task {
    co_await ready;
    throw std::logic_error("boom");
  };
  const Task waiter = fail();
  EXPECT_THROW(ready.Resolve(), std::logic_error);
}

TEST_F(Tasks, AnExceptionWithNoCallerIsKeptAndNeverLost) {
  Task at_start = Steps(1, ThrowsAt(0), token);
  Task at_end = Steps(1, ThrowsAt(1), token);
  Steps(1, ThrowsAt(1), token).Detach();
  testing::internal::CaptureStderr();
  bus.Destroy(knight);
  EXPECT_TRUE(at_start.failed() && at_end.failed());
  EXPECT_THROW(at_start.Rethrow(), std::runtime_error);
  at_start = {};
  at_end = {};
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              testing::StrEq("eventbus: nobody caught an exception of a task or promise: boom\n"
                             "eventbus: nobody caught an exception of a task or promise: boom\n"));
  EXPECT_EQ(frames(), 0);
}

#endif

}  // namespace
}  // namespace eventbus
