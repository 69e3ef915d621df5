// When changes are heard: in their turn, and together as Changed<T>.

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

#include "tests/models/model_test.h"

namespace eventbus {
namespace {

class Changes : public ModelTest {
 protected:
  Changes() : ModelTest({.max_cascade = 100}) {}
};

TEST_F(Changes, AListenersOwnWriteWaitsItsTurn) {
  On<Character::HealthChanged>({}, [&](const auto& e) {
    if (e.value() < 0) alice.set_health(0);
  });
  Watch<Character::HealthChanged>();
  alice.set_health(-5);  // The first change of a field and the later ones take different paths.
  alice.set_health(-7);
  EXPECT_EQ(Heard(), "100>-5 -5>0 0>-7 -7>0");
}

TEST_F(Changes, WaitTheirTurnForImmediateListenersToo) {
  On<Character::HealthChanged>({.immediate = true}, [&] { alice.set_health(0); });
  Watch<Character::HealthChanged>({.immediate = true});
  Listen<Character::HealthChanged>("held");
  {
    const Hold hold(bus);
    alice.set_health(-5);
    EXPECT_EQ(Heard(), "100>-5 -5>0");
  }
  EXPECT_EQ(Heard(), "held held");
}

TEST_F(Changes, KeepTheirOrderAmongHeldNotifications) {
  Watch<Character::HealthChanged>();
  Listen<world::Poke>("poke");
  Listen<ComponentAdded<Frozen>>("frozen");
  {
    const Hold hold(bus);
    alice.set_health(1);
    world::Poke::Send(bus);
    bus.Add<Frozen>(alice.entity());
    alice.set_health(2);
    Listen<Character::HealthChanged>("late");
    EXPECT_EQ(Heard(), "");
  }
  EXPECT_EQ(Heard(), "100>1 poke frozen 1>2");
}

TEST_F(Changes, ThoseOfAnotherEventsListenerAreHeardAtOnce) {
  Watch<Character::HealthChanged>();
  On<world::Poke>({}, [&] {
    alice.set_health(alice.health() - 1);
    Note("set");
  });
  world::Poke::Send(bus);
  world::Poke::Send(bus);
  EXPECT_EQ(Heard(), "100>99 set 99>98 set");
}

TEST_F(Changes, AHoldInsideAListenerDoesNotLetThemOvertake) {
  On<Character::HealthChanged>({}, [&] {
    const Hold hold(bus);
    alice.set_health(0);
  });
  Watch<Character::HealthChanged>();
  alice.set_health(1);
  alice.set_health(2);
  EXPECT_EQ(Heard(), "100>1 1>0 0>2 2>0");
}

TEST_F(Changes, ALoopEndsWithOneErrorAndTheWritesStay) {
  Subscription loop =
      alice.Subscribe<Character::HealthChanged>([&] { alice.set_health(alice.health() + 1); });
  for (int round = 0; round < 2; ++round) {
    alice.set_health(0);
    ExpectOneError("max_cascade (100) events in one go; world.Character.HealthChanged");
    EXPECT_EQ(alice.health(), 101);
  }
  loop.Unsubscribe();
  Watch<Character::HealthChanged>();
  alice.set_health(1);
  EXPECT_EQ(Heard(), "101>1");
}

TEST_F(Changes, ALoopOfRemovalsEndsWithOneErrorAndLeavesNoElementAlive) {
  std::vector<Entity> made;
  const auto churn = [&] {
    for (int branch = 0; branch < 2 && made.size() < 1000; ++branch) {
      made.push_back(alice.items().Add().entity());
      alice.items().Remove(0);
    }
  };
  const auto expect_cut_off = [&](const Subscription& /*loop*/) {
    made.clear();
    alice.items().Add();
    alice.items().Remove(0);
    ExpectOneError("max_cascade (100)");
    EXPECT_LT(made.size(), 1000);
    for (const Entity entity : made) EXPECT_FALSE(bus.IsAlive(entity));
  };
  expect_cut_off(bus.Subscribe<BeforeDestroy>(churn));
  expect_cut_off(bus.Subscribe<ComponentRemoved<Item>>(churn));

  Listen<BeforeDestroy>("destroy", {.on = alice.entity()});
  battle.characters().Remove("alice");
  EXPECT_EQ(Heard(), "destroy");
}

TEST_F(Changes, TheGamesOwnAreNoCascadeHoweverMany) {
  int heard = 0;
  On<Character::HealthChanged>({}, [&] { ++heard; });
  On<world::Poke>({.immediate = true}, [&] {
    for (int i = 0; i < 300; ++i) alice.set_health(i);
  });
  {
    const Hold hold(bus);
    world::Poke::Send(bus);
  }
  EXPECT_EQ(heard, 300);
}

#if __cpp_exceptions
TEST_F(Changes, AnExceptionKeepsTheLaterOnesForTheNextFlush) {
  alice.set_health(99);
  On<Character::HealthChanged>({.once = true}, [&] {
    alice.set_health(2);
    throw std::runtime_error("listener");
  });
  Watch<Character::HealthChanged>();
  EXPECT_THROW(alice.set_health(1), std::runtime_error);
  EXPECT_EQ(Heard(), "");
  bus.Flush();
  EXPECT_EQ(Heard(), "1>2");
}
#endif

class Coalesced : public ModelTest {
 protected:
  Coalesced() {
    On<Changed<Character>>({}, [this](const Changed<Character>& e) {
      Note(e.component().key());
      for (const std::string_view field : e.fields()) Note(std::string(field));
    });
  }

  Character& bob = battle.characters().Add("bob", {.health = 1, .items = {{}}});
};

TEST_F(Coalesced, ComesOncePerModelAtTheEndOfAFlushInOrderOfFirstChange) {
  bus.Flush();
  EXPECT_EQ(Heard(), "");
  Listen<world::Poke>("posted");
  for (int round = 1; round <= 2; ++round) {
    bob.set_kills(round);
    alice.items().Add();
    bob.set_health(round + 1);
    bob.set_kills(round + 10);
    world::Poke::Post(bus);
    EXPECT_EQ(Heard(), "");
    bus.Flush();
    bus.Flush();
    EXPECT_EQ(Heard(), "posted bob health kills alice items");
  }
}

TEST_F(Coalesced, NeitherBubblesNorMarksTheParent) {
  Listen<Changed<Point>>("above", {.on = alice.entity()});
  Listen<Changed<Point>>("point", {.on = alice.position().entity()});
  alice.position().set_x(1);
  bus.Flush();
  EXPECT_EQ(Heard(), "point");
}

TEST_F(Coalesced, AChangeByItsListenerWaitsForTheNextFlush) {
  On<Changed<Character>>({.once = true}, [&] {
    alice.set_kills(2);
    bob.set_health(5);
  });
  alice.set_kills(1);
  bob.set_kills(1);
  bus.Flush();
  EXPECT_EQ(Heard(), "alice kills bob kills");
  bus.Flush();
  EXPECT_EQ(Heard(), "alice kills bob health");
}

TEST_F(Coalesced, SkipsAModelThatWasRemoved) {
  bob.set_kills(1);
  battle.characters().Remove("bob");
  bus.Flush();
  EXPECT_EQ(Heard(), "");
}

TEST_F(Coalesced, TellsMoreThanSixtyFourFieldsApart) {
  using world::Wide;
  Wide& wide = bus.Add<Wide>(alice.entity());
  On<Changed<Wide>>({}, [&](const Changed<Wide>& e) {
    Note(e.Has<Wide::F2Changed>() ? "2" : "-");
    Note(e.Has<Wide::F66Changed>() ? "66" : "-");
    EXPECT_EQ(ToText(e), e.Has<Wide::F2Changed>() ? R"(fields: "f2")" : R"(fields: "f66")");
  });
  wide.set_f66(true);
  Listen<Wide::F66Changed>("forced", {.on = alice.entity(), .force = true});
  wide.set_f66(false);
  bus.Flush();
  wide.set_f2(true);
  bus.Flush();
  EXPECT_EQ(Heard(), "forced - 66 2 -");
}

TEST_F(Coalesced, ReachesAListenerThatCameAfterTheChanges) {
  std::vector<Point*> points;
  for (int i = 0; i < 100; ++i) points.push_back(&bus.Add<Point>(bus.CreateEntity()));
  points.front()->set_x(1);
  bus.Flush();  // The bus has now seen that nobody listens.
  std::ranges::reverse(points);
  for (Point* point : points) point->set_x(2);
  std::vector<Point*> heard;
  On<Changed<Point>>({}, [&](const Changed<Point>& e) { heard.push_back(&e.component()); });
  bus.Flush();
  EXPECT_EQ(heard, points);
}

}  // namespace
}  // namespace eventbus
