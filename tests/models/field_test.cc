// A model's fields: their events, the order of changes, Changed<T>, Snapshot and Assign.

#include <limits>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "tests/models/model_test.h"
#include "tests/models/shapes.eventbus.h"

namespace eventbus {
namespace {

using shapes::Sample;
using shapes::Values;
using testing::ElementsAre;

constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

class Field : public ModelTest {
 protected:
  Values& values = bus.Add<Values>(bus.CreateEntity());
};

TEST_F(Field, SendsThePreviousAndTheNewValueToItsEntity) {
  Character& bob = battle.characters().Add("bob");
  Watch<Character::HealthChanged>({.on = alice.entity()});
  Watch<Character::Renamed>();
  alice.set_health(60);
  alice.set_health(50);
  bob.set_health(1);
  bob.set_title("sir");
  EXPECT_EQ(Heard(), R"(100>60 60>50 "">"sir")");
  EXPECT_EQ(alice.health(), 50);
}

TEST_F(Field, TheSameValueSendsNothing) {
  Listen<Character::HealthChanged>("health");
  Listen<Values::SpeedChanged>("speed");
  alice.set_health(100);
  values.set_speed(kNan);
  values.set_speed(kNan);
  EXPECT_EQ(Heard(), "speed");
}

TEST_F(Field, ANanAtAnyDepthIsTheSameAsItselfAndHidesNoOtherDifference) {
  const std::vector<Sample> samples = {
      {.level = kNan},
      {.level = kNan, .history = {kNan, 1}},
      {.level = kNan, .history = {kNan, 2}},
      {.peaks = {{"a", kNan}}},
      {.peaks = {{"b", kNan}}},
      {.next = Sample{.level = kNan}},
      {.next = Sample{.level = kNan, .history = {0}}},
  };
  Listen<Values::SampleChanged>("one");
  Listen<Values::SamplesChanged>("map");
  for (const Sample& sample : samples) {
    for (const char* expected : {"one map", ""}) {
      values.set_sample(sample);
      values.samples().Set("k", sample);
      EXPECT_EQ(Heard(), expected);
    }
  }
}

TEST_F(Field, AGamesOwnTypeNeedsNoEqualityAndKeepsItsOtherMembers) {
  Listen<Values::AimChanged>("aim");
  values.set_aim({.x = 1});
  values.set_aim({.x = 1, .cached = 7});
  values.set_path({.points = {{.x = 2}}});
  EXPECT_EQ(Heard(), "aim");
  EXPECT_EQ(values.aim().cached, 7);
  EXPECT_EQ(values.path().points.at(0).x, 2);
}

TEST_F(Field, SetDiffersFromUnset) {
  std::vector<std::optional<int>> levels;
  On<Values::LevelChanged>({}, [&](const auto& e) { levels.push_back(e.value()); });
  EXPECT_EQ(values.level(), 3);
  values.clear_level();
  values.set_level(3);
  values.set_level(3);
  values.clear_level();
  EXPECT_THAT(levels, ElementsAre(3, std::nullopt));
}

TEST_F(Field, AOneofAnnouncesTheCaseThatItLeavesAndThenTheNewOne) {
  On<Values::GoldChanged>({}, [&](const auto& e) { Note(e.value().value_or(-1)); });
  On<Values::GemChanged>({}, [&](const auto& e) { Note(e.value().value_or("none")); });
  values.set_gem("ruby");
  values.set_gem("ruby");
  values.clear_gold();
  values.set_gold(5);
  values.set_gold(6);
  values.clear_gold();
  EXPECT_EQ(Heard(), "ruby none 5 6 -1");
}

TEST_F(Field, OnlyAMarkedOneBubbles) {
  Watch<Character::HealthChanged>({.on = battle.entity()});
  Listen<Point::XChanged>("battle", {.on = battle.entity()});
  Listen<Point::XChanged>("alice", {.on = alice.entity()});
  alice.set_health(1);
  alice.position().set_x(5);
  alice.position().set_x(6);
  EXPECT_EQ(Heard(), "alice battle alice battle");
}

TEST_F(Field, ASilentOneSpeaksOnlyWhileItIsForcedOnItsOwnEntity) {
  Character& bob = battle.characters().Add("bob");
  Watch<Character::KillsChanged>({.force = true});
  Listen<Character::KillsChanged>("parent", {.on = battle.entity(), .force = true});
  alice.set_kills(1);
  EXPECT_EQ(Heard(), "");

  Subscription force = alice.Subscribe<Character::KillsChanged>({.force = true}, Says("forced"));
  alice.set_kills(2);
  alice.set_kills(3);
  bob.set_kills(9);
  force.Unsubscribe();
  alice.set_kills(4);
  EXPECT_EQ(Heard(), "1>2 forced 2>3 forced");
}

TEST_F(Field, AListOfValuesAnnouncesEachEditThatChangesIt) {
  ValueList<double>& list = values.readings();
  On<Values::ReadingsChanged>({}, [&] { Note(testing::PrintToString(list.Snapshot())); });
  values.set_readings({1, 2, 3, 4});
  values.set_readings({1, 2, 3, 4});
  list.Remove(1);
  list.Set(0, 1);
  list.Set(0, 5);
  list.Add(6);
  list.Remove(0);
  list.Remove(2);
  EXPECT_EQ(list[1], 4);
  list.Clear();
  list.Clear();
  EXPECT_EQ(Heard(),
            "{ 1, 2, 3, 4 } { 1, 3, 4 } { 5, 3, 4 } { 5, 3, 4, 6 } { 3, 4, 6 } { 3, 4 } {}");

  values.set_flags({false, true});
  values.flags().Remove(0);
  values.flags().Add(false);
  EXPECT_THAT(values.flags(), ElementsAre(true, false));
}

TEST_F(Field, AMapOfValuesAnnouncesEachEditThatChangesIt) {
  On<Values::SamplesChanged>({}, [&] { Note(static_cast<int>(values.samples().size())); });
  values.samples().Set("a", {});
  values.samples().Set("b", {.level = 2});
  values.set_samples(values.samples().Snapshot());
  values.samples().Remove("a");
  EXPECT_EQ(Heard(), "1 2 1");
  EXPECT_EQ(values.samples().Find("a"), nullptr);
  EXPECT_EQ(values.samples().Find("b")->level, 2);
}

TEST_F(Field, ABadIndexOrKeyAmongValuesIsAnError) {
  EXPECT_EQ(values.readings()[0], 0);
  ExpectOneError("shapes.Values.readings has no index 0; its size is 0");
  EXPECT_FALSE(values.readings().Set(0, 1));
  ExpectOneError("no index 0");
  EXPECT_FALSE(values.flags().Remove(2));
  ExpectOneError("no index 2");
  EXPECT_FALSE(values.samples().Remove("a\n"));
  ExpectOneError(R"(shapes.Values.samples has no key "a\n")");
}

TEST_F(Field, ANameThatAModelUsesGainsAnUnderscore) {
  values.set_key_("k");
  values.set_entity_(alice.entity());
  EXPECT_EQ(values.key_(), "k");
  EXPECT_EQ(values.key(), "");
  EXPECT_NE(values.entity_(), values.entity());
  EXPECT_EQ(bus.Add<shapes::Snapshot_>(alice.entity(), {.class_ = 2}).Snapshot().class_, 2);
}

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
  });
  wide.set_f66(true);
  Listen<Wide::F66Changed>("forced", {.on = alice.entity(), .force = true});
  wide.set_f66(false);
  bus.Flush();
  wide.set_f2(true);
  bus.Flush();
  EXPECT_EQ(Heard(), "forced - 66 2 -");
}

using Snapshot = ModelTest;

TEST_F(Snapshot, GivesBackWhatAModelWasMadeFrom) {
  const Battle::Fields fields = {
      .characters = {{"a", {.health = 1, .position = {.x = 2}, .items = {{.contents = {{3}}}}}}},
      .reserves = {{"b", {.title = "t"}}}};
  EXPECT_EQ(bus.Add<Battle>(bus.CreateEntity(), fields).Snapshot(), fields);

  using shapes::Guild;
  Guild& guild = bus.Add<Guild>(bus.CreateEntity());
  guild.hall().tenants().Add(-5).seal().set_class_(4);
  guild.hall().sides().Add(true);
  const Guild& copy = bus.Add<Guild>(bus.CreateEntity(), guild.Snapshot());
  EXPECT_EQ(copy.hall().tenants().Find(-5)->seal().class_(), 4);
  EXPECT_EQ(copy.hall().sides().Find(true)->key(), "true");
}

TEST_F(Snapshot, AssignAnnouncesWhatDiffersOnceAllOfItIsApplied) {
  battle.characters().Add("bob");
  alice.items().Add({.weight = 1});
  alice.items().Add({.weight = 2});
  Battle::Fields fields = battle.Snapshot();
  fields.characters.erase("bob");
  fields.characters["alice"] = {.health = 5, .items = {{.weight = 7}}};
  fields.characters["carol"] = {};

  On<Character::HealthChanged>({.immediate = true}, [&] { Note(battle.Snapshot() == fields); });
  Watch<Character::HealthChanged>();
  Watch<Item::WeightChanged>();
  Listen<Point::XChanged>("x");
  On<Added>({.on = battle.entity()}, [&](const Added& e) { Note("+" + e.key()); });
  On<Removed>({.on = battle.entity()}, [&](const Removed& e) { Note("-" + e.key()); });
  battle.Assign(fields);
  EXPECT_EQ(Heard(), "1 -bob 100>5 -1 1>7 +carol");
  EXPECT_EQ(battle.characters().Find("alice"), &alice);
  battle.Assign(fields);
  EXPECT_EQ(Heard(), "");
}

TEST_F(Snapshot, AssignReachesEveryShapeOfValue) {
  Values& values = bus.Add<Values>(bus.CreateEntity(), {.level = 1});
  Listen<Values::LevelChanged>("level");
  Listen<Values::ReadingsChanged>("readings");
  Listen<Values::SamplesChanged>("samples");
  Listen<Values::GemChanged>("gem");
  values.Assign({.readings = {kNan}, .samples = {{"a", {}}}, .prize = Values::GemCase{"opal"}});
  EXPECT_EQ(Heard(), "level readings samples gem");
  values.Assign(values.Snapshot());
  EXPECT_EQ(Heard(), "");
}

}  // namespace
}  // namespace eventbus
