// A model's fields: the events of each shape, Snapshot and Assign.

#include <limits>
#include <optional>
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

TEST_F(Field, AListOfValuesMayBeUsedAsAQueue) {
  for (int i = 0; i < 4; ++i) values.readings().Add(i);
  for (int i = 4; i < 20; ++i) {
    values.readings().Remove(0);
    values.readings().Add(i);
    EXPECT_THAT(values.readings(), ElementsAre(i - 3, i - 2, i - 1, i));
  }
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
