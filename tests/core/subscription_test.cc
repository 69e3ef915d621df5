// Subscribing and unsubscribing, at any moment: rules D6 and D10.

#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "tests/bus_test.h"
#include "tests/core/events.eventbus.h"

namespace eventbus {
namespace {

using namespace ::test;  // NOLINT(google-build-using-namespace)

using Subscribing = BusTest;

struct Hud {
  void Count() { ++calls; }
  void Add(const Ping& ping) { calls += ping.n(); }
  void Look(const Ping& /*ping*/, Context<Ping>& context) const { *seen = context.target(); }

  int calls = 0;
  Entity* seen = nullptr;
};

int free_calls = 0;
void FreeFunction(const Ping& ping) { free_calls += ping.n(); }

TEST_F(Subscribing, AnyCallableIsAListener) {
  const Entity entity = bus.CreateEntity();
  Entity seen;
  Hud hud{.seen = &seen};
  struct alignas(64) Big {
    std::array<int, 100> values{};
  };
  free_calls = 0;
  Subscriptions all;
  all.Add(Ping::Subscribe<&Hud::Count>(bus, hud));
  all.Add(bus.Subscribe<Ping, &Hud::Add>({.on = entity}, &hud));
  all.Add(Ping::Subscribe<&Hud::Look>(bus, std::as_const(hud)));
  all.Add(Ping::Subscribe(bus, FreeFunction));
  all.Add(Ping::Subscribe(bus, std::function<void(const Ping&)>(FreeFunction)));
  all.Add(Ping::Subscribe(bus, [&, owned = std::make_unique<int>(7)] { Note(*owned); }));
  all.Add(Ping::Subscribe(bus, [&, big = Big{{8}}] {
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(&big) % 64, 0U);
    Note(big.values[0]);
  }));
  Ping::Send(bus, entity, {.n = 10});
  EXPECT_EQ(hud.calls, 11);
  EXPECT_EQ(seen, entity);
  EXPECT_EQ(free_calls, 20);
  EXPECT_EQ(Heard(), "7 8");
  all.Clear();
  Ping::Send(bus, entity, {.n = 10});
  EXPECT_EQ(hud.calls, 11);
}

TEST_F(Subscribing, ASetTakesOverAnotherSet) {
  Subscriptions all;
  all.Add(Ping::Subscribe(bus, Says("own")));
  {
    Subscriptions system;
    system.Add(Ping::Subscribe(bus, Says("first")));
    system.Add(Ping::Subscribe(bus, Says("second")));
    all.Add(std::move(system));
  }
  Ping::Send(bus);
  all.Clear();
  Ping::Send(bus);
  EXPECT_EQ(Heard(), "own first second");
}

TEST_F(Subscribing, AssigningOverASetEndsItsListeners) {
  Subscriptions kept;
  Subscriptions given;
  kept.Add(Ping::Subscribe(bus, Says("old")));
  given.Add(Ping::Subscribe(bus, Says("new")));
  kept = std::move(given);
  Ping::Send(bus);
  kept.Clear();
  Ping::Send(bus);
  EXPECT_EQ(Heard(), "new");
}

TEST_F(Subscribing, AHandleTellsWhetherItsListenerIsPaused) {
  Subscription handle = Ping::Subscribe(bus, [] {});
  EXPECT_FALSE(handle.paused());
  handle.Pause();
  EXPECT_TRUE(handle.paused());
  handle.Unsubscribe();
  EXPECT_FALSE(handle.paused());
}

TEST_F(Subscribing, ANullListenerIsAnError) {
  EXPECT_FALSE(Ping::Subscribe(bus, std::function<void()>()).active());
  ExpectOneError("a listener of test.Ping is null");
  EXPECT_FALSE(Ping::Subscribe<&Hud::Count>(bus, static_cast<Hud*>(nullptr)).active());
  ExpectOneError("is null");
}

TEST_F(Subscribing, RemovingAnyListenerFromAnyOtherSkipsAndRepeatsNobody) {
  const Entity entity = bus.CreateEntity();
  for (const Where on : {kAnywhere, Where(entity)}) {
    for (int remover = 0; remover < 3; ++remover) {
      for (int removed = 0; removed < 3; ++removed) {
        std::array<Subscription, 3> listeners;
        std::string first;
        std::string second;
        for (int i = 0; i < 3; ++i) {
          listeners[i] = Ping::Subscribe(bus, {.on = on}, [&, i] {
            Note(i);
            if (i == remover) listeners[removed].Unsubscribe();
          });
          if (i != removed || removed <= remover) first += " " + std::to_string(i);
          if (i != removed) second += " " + std::to_string(i);
        }
        Ping::Send(bus);
        Ping::Send(bus, entity);
        EXPECT_EQ(" " + Heard(), first + second);
      }
    }
  }
}

TEST_F(Subscribing, CapturesEndAtOnceUnlessTheirListenerIsRunning) {
  const auto idle_token = std::make_shared<int>();
  const auto running_token = std::make_shared<int>();
  Subscription running;
  Subscription idle;
  running = Ping::Subscribe(bus, [&, token = running_token] {
    idle.Unsubscribe();
    EXPECT_EQ(idle_token.use_count(), 1);
    running.Unsubscribe();
    Pong::Send(bus);
    EXPECT_EQ(token.use_count(), 2);
  });
  idle = Ping::Subscribe(bus, [token = idle_token] { ADD_FAILURE(); });
  Listen<Pong>("pong");
  Ping::Send(bus);
  EXPECT_EQ(running_token.use_count(), 1);
  EXPECT_EQ(Heard(), "pong");
}

TEST_F(Subscribing, ACapturesDestructorMayUseTheBus) {
  auto inner = std::make_shared<Subscription>(Ping::Subscribe(bus, Says("inner")));
  std::shared_ptr<void> farewell(nullptr, [&](void*) {
    Listen<Ping>("heir");
    Ping::Send(bus);
  });
  auto outer = Ping::Subscribe(bus, [a = std::move(farewell)] {});
  auto holder = Ping::Subscribe(bus, [b = std::move(inner)] {});
  holder.Unsubscribe();
  outer.Unsubscribe();
  EXPECT_EQ(Heard(), "heir");
}

TEST_F(Subscribing, ManyCapturesThatUseTheBusEndOneAfterAnother) {
  int nested = 0;
  int deepest = 0;
  const auto farewell = [&](void* /*nothing*/) {
    deepest = std::max(deepest, ++nested);
    bus.Destroy(bus.CreateEntity());
    --nested;
  };
  for (int i = 0; i < 100; ++i) On<Ping>({}, [a = std::shared_ptr<void>(nullptr, farewell)] {});
  bus.UnsubscribeAll<Ping>();
  EXPECT_EQ(deepest, 1);
}

// Their code may be in the module that is about to unload.
TEST_F(Subscribing, NoEndedListenersCapturesOutlastARegistration) {
  Registration loaded = bus.Register(kEventsSchema);
  const Entity entity = bus.CreateEntity();
  const auto token = std::make_shared<int>();
  On<Ping>({.once = true}, [token] {});
  On<BeforeDestroy>({.once = true}, [token] {});
  On<BeforeDestroy>({}, [&] {
    Ping::Send(bus);
    loaded.Unregister();
    Note(static_cast<int>(token.use_count()));
  });
  bus.Destroy(entity);
  EXPECT_EQ(Heard(), "1");
}

TEST_F(Subscribing, OnceEndsJustBeforeItsCall) {
  Subscription once;
  once = Ping::Subscribe(bus, {.once = true}, [&, word = std::string(40, 'x')] {
    EXPECT_FALSE(once.active());
    Ping::Send(bus);
    Note(static_cast<int>(word.size()));
  });
  Ping::Send(bus);
  Ping::Send(bus);
  EXPECT_EQ(Heard(), "40");
}

TEST_F(Subscribing, AOnceListenerThatSubscribesAgainHearsEachSend) {
  Subscription once;
  std::function<void()> again = [&] {
    Note("call");
    once = Ping::Subscribe(bus, {.once = true}, again);
  };
  once = Ping::Subscribe(bus, {.once = true}, again);
  for (int i = 0; i < 3; ++i) Ping::Send(bus);
  EXPECT_EQ(Heard(), "call call call");
}

TEST_F(Subscribing, AssigningOverAHandleEndsItsListener) {
  Subscription handle = Ping::Subscribe(bus, Says("A"));
  handle = Ping::Subscribe(bus, Says("B"));
  Subscription& same = handle;
  handle = std::move(same);
  const Subscription moved = std::move(handle);
  Ping::Send(bus);
  EXPECT_EQ(Heard(), "B");
  EXPECT_TRUE(moved.active());
}

TEST_F(Subscribing, ADetachedListenerLastsAsLongAsItsEntity) {
  const Entity entity = bus.CreateEntity();
  const auto token = std::make_shared<int>();
  auto handle = Ping::Subscribe(bus, {.on = entity}, [this, token] { Note("heard"); });
  handle.Detach();
  EXPECT_FALSE(handle.active());
  Ping::Send(bus, entity);
  bus.Destroy(entity);
  EXPECT_EQ(Heard(), "heard");
  EXPECT_EQ(token.use_count(), 1);
}

TEST_F(Subscribing, AListenerMayDestroyTheWindowThatOwnsItsEntityAndSubscription) {
  struct Window {
    ~Window() { bus.Destroy(entity); }
    Bus& bus;
    Entity entity;
    Subscriptions all{};
  };
  auto window = std::make_unique<Window>(bus, bus.CreateEntity());
  const Entity entity = window->entity;
  window->all.Add(Click::Subscribe(bus, {.on = entity}, [&] { window.reset(); }));
  window->all.Add(Click::Subscribe(bus, {.on = entity}, Says("too late")));
  Click::Send(bus, entity);
  EXPECT_EQ(Heard(), "");
  EXPECT_FALSE(bus.IsAlive(entity));
}

TEST_F(Subscribing, OneMethodOnTwoEntitiesIsTwoListeners) {
  Hud hud;
  const Entity a = bus.CreateEntity();
  const Entity b = bus.CreateEntity();
  const auto on_a = Ping::Subscribe<&Hud::Count>(bus, {.on = a}, hud);
  const auto on_b = Ping::Subscribe<&Hud::Count>(bus, {.on = b}, hud);
  bus.Destroy(a);
  Ping::Send(bus, b);
  EXPECT_EQ(hud.calls, 1);
  EXPECT_FALSE(on_a.active());
  EXPECT_TRUE(on_b.active());
}

TEST_F(Subscribing, UnsubscribeAllEndsOneEventsListenersEverywhere) {
  const auto handle = Ping::Subscribe(bus, {.on = GameId{1}}, Says("key"));
  Listen<Ping>("global", {.on = kGlobalOnly});
  On<Ping>({.priority = kHigh}, [&] { EXPECT_EQ(bus.UnsubscribeAll<Ping>(), 3U); });
  Listen<Pong>("pong");
  Ping::Send(bus);
  Pong::Send(bus);
  EXPECT_EQ(Heard(), "pong");
  EXPECT_FALSE(handle.active());
  EXPECT_EQ(bus.FindEntity(GameId{1}), Entity{});
}

TEST_F(Subscribing, UnsubscribeOwnerCanBeNarrowed) {
  Hud hud;
  const Entity entity = bus.CreateEntity();
  Ping::Subscribe<&Hud::Count>(bus, hud).Detach();
  Listen<Pong>("pong", {.owner = &hud});
  Listen<Ping>("unowned");
  EXPECT_EQ(bus.UnsubscribeOwner<Pong>(&hud), 1U);
  Listen<Ping>("entity", {.on = entity, .owner = &hud});
  EXPECT_EQ(bus.UnsubscribeOwner(&hud, bus.CreateEntity()), 0U);
  EXPECT_EQ(bus.UnsubscribeOwner(&hud, Entity{}), 0U);
  EXPECT_EQ(bus.UnsubscribeOwner(&hud, entity), 1U);
  Ping::Send(bus);
  EXPECT_EQ(bus.UnsubscribeOwner(&hud), 1U);
  EXPECT_EQ(bus.UnsubscribeOwner(nullptr), 0U);
  Ping::Send(bus);
  Pong::Send(bus);
  EXPECT_EQ(hud.calls, 1);
  EXPECT_EQ(Heard(), "unowned unowned");
}

TEST_F(Subscribing, UnsubscribeOwnerFindsThoseThatCameAndWentSinceTheLastSearch) {
  const int owner = 0;
  const Entity entity = bus.CreateEntity();
  EXPECT_EQ(bus.UnsubscribeOwner<Ping>(&owner) + bus.UnsubscribeOwner(&owner), 0U);
  for (int round = 0; round < 2; ++round) {
    for (const Where on : {kAnywhere, kGlobalOnly, Where(entity)}) {
      Listen<Ping>("ping", {.on = on, .owner = &owner});
      Listen<Pong>("pong", {.on = on, .owner = &owner});
      const auto gone = Ping::Subscribe(bus, {.on = on, .owner = &owner}, [] {});
    }
    EXPECT_EQ(bus.UnsubscribeOwner<Ping>(&owner, entity), 1U);
    EXPECT_EQ(bus.UnsubscribeOwner<Pong>(&owner), 3U);
    EXPECT_EQ(bus.UnsubscribeOwner(&owner), 2U);
  }
}

TEST_F(Subscribing, LargePlainCapturesKeepTheirStateAndOutlastTheirOwnEnd) {
  for (const bool once : {false, true}) {
    Subscription self;
    const auto listener = [this, &self, counts = std::array<int, 20>{}]() mutable {
      if (++counts.back() == 2)
        self = Ping::Subscribe(bus, [large = std::array<int, 24>{}] { return large[0]; });
      Note(counts.back());
    };
    self = Ping::Subscribe(bus, {.once = once}, listener);
    for (int i = 0; i < 3; ++i) Ping::Send(bus);
    EXPECT_EQ(Heard(), once ? "1" : "1 2");
  }
}

// The game's whole loop may run inside a listener, of that very event or of another.
TEST_F(Subscribing, SendsInsideALongDeliveryDoNotKeepPassingEndedListeners) {
  const detail::Dispatcher& dispatcher = detail::DispatcherOf(bus);
  std::ptrdiff_t slots = 0;
  int calls = 0;
  const auto loop = [&] {
    for (int i = 0; i < 1000; ++i) On<Ping>({.once = true}, [&] { ++calls; });
    for (int i = 0; i < 3; ++i) Ping::Send(bus);
    EXPECT_EQ(std::exchange(calls, 0), 1000);
    EXPECT_EQ(std::exchange(slots, 0), 1);
  };
  On<Pong>({}, loop);
  On<Ping>({}, [&](const Ping& ping) {
    const detail::ListRef list = dispatcher.running[dispatcher.depth - 1]->bus_wide;
    slots = list.end() - list.begin();
    if (ping.n() == 1) loop();
  });
  Pong::Send(bus);
  Ping::Send(bus, {.n = 1});
}

TEST(Lifetimes, HandlesAndPostersOutliveTheBusWhichSendsNothing) {
  const auto token = std::make_shared<int>();
  Subscription handle;
  Poster poster;
  Registration registration;
  {
    Bus bus;
    const Entity entity = bus.CreateEntity();
    handle = BeforeDestroy::Subscribe(bus, {.on = entity}, [token] { ADD_FAILURE(); });
    Say::Subscribe(bus, [] { ADD_FAILURE(); }).Detach();
    Say::Post(bus, {.text = std::string(100, 'x')});
    poster = bus.MakePoster();
    registration = bus.Register(kEventsSchema);
    EXPECT_TRUE(Say::Post(poster, {.text = std::string(100, 'x')}));
  }
  EXPECT_EQ(token.use_count(), 1);
  EXPECT_FALSE(handle.active());
  EXPECT_FALSE(registration.active());
  handle.Pause();
  handle.Unsubscribe();
  EXPECT_FALSE(Say::Post(poster));
}

TEST(Lifetimes, ACaptureMayBeTheBussLastOwner) {
  for (const bool through_entity : {false, true}) {
    auto owner = std::make_shared<Bus>();
    const std::weak_ptr<Bus> watcher = owner;
    Bus& bus = *owner;
    const Entity entity = bus.CreateEntity();
    Ping::Subscribe(bus, {.on = entity}, [text = std::string(50, 'x')] {}).Detach();
    auto handle = Ping::Subscribe(bus, {.on = entity}, [last = std::move(owner)] {});
    if (through_entity) {
      bus.Destroy(entity);
    } else {
      handle.Unsubscribe();
    }
    EXPECT_TRUE(watcher.expired());
  }
}

// These end when the program does, one handle before its bus and one after.
Subscription handle_that_outlives_the_bus;
Bus static_bus;
Subscription handle_that_ends_first;

TEST(Lifetimes, AStaticBusAndStaticHandlesEndCleanly) {
  handle_that_outlives_the_bus = Ping::Subscribe(static_bus, [text = std::string(50, 'x')] {});
  handle_that_ends_first = Ping::Subscribe(static_bus, [text = std::string(50, 'x')] {});
  EXPECT_TRUE(handle_that_outlives_the_bus.active() && handle_that_ends_first.active());
}

TEST(LifetimesDeathTest, DestroyingTheBusInsideItsListenerAborts) {
  std::optional<Bus> bus(std::in_place);
  Ping::Subscribe(*bus, [&] { bus.reset(); }).Detach();
  EXPECT_DEATH_IF_SUPPORTED(Ping::Send(*bus), "destroyed inside its own listener");
}

}  // namespace
}  // namespace eventbus
