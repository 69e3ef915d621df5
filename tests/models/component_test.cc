// Models as components: their life, and the `with` filter.

#include <deque>
#include <string>

#include "tests/models/model_test.h"

namespace eventbus {
namespace {

using world::Poke;

class Component : public ModelTest {
 protected:
  const Entity entity = bus.CreateEntity();
};

TEST_F(Component, IsAddedFoundAndRemoved) {
  On<ComponentAdded<Item>>({.on = entity}, [&](const auto& e) { Note(e.component().weight()); });
  On<ComponentRemoved<Item>>({.on = entity}, [&](const auto& e) {
    Note(-e.component().weight());
    EXPECT_FALSE(bus.Has<Item>(entity));
  });
  EXPECT_EQ(bus.Get<Item>(entity), nullptr);
  Item& item = bus.Add<Item>(entity, {.weight = 2});
  EXPECT_EQ(Item::Get(bus, entity), &item);
  EXPECT_TRUE(std::as_const(bus).Has<Item>(entity));
  EXPECT_TRUE(bus.Remove<Item>(entity));
  EXPECT_FALSE(bus.Remove<Item>(entity));
  EXPECT_EQ(Heard(), "2 -2");
}

TEST_F(Component, IsFoundAndHeardThoughItWasOnceAbsentAndUnheard) {
  const Entity other = bus.CreateEntity();
  EXPECT_FALSE(bus.Has<Frozen>(entity));
  bus.Add<Frozen>(bus.CreateEntity());
  Listen<ComponentAdded<Frozen>>("added", {.on = entity});
  bus.Add<Frozen>(other);
  EXPECT_EQ(Heard(), "");
  const Frozen& frozen = bus.Add<Frozen>(entity);
  EXPECT_EQ(Heard(), "added");
  EXPECT_EQ(bus.Get<Frozen>(entity), &frozen);
}

TEST_F(Component, SharesTheKeyOfItsEntity) {
  EXPECT_EQ(bus.Add<Frozen>(alice.entity()).key(), "alice");
}

TEST_F(Component, ASecondAddIsAnErrorAndReturnsTheFirst) {
  const Item& first = bus.Add<Item>(entity, {.weight = 1});
  EXPECT_EQ(&bus.Add<Item>(entity, {.weight = 2}), &first);
  ExpectOneError("Add<world.Item>: the entity already has one");
  EXPECT_EQ(first.weight(), 1);
}

TEST_F(Component, ADeadEntityGetsNoneAndItsSuccessorInheritsNone) {
  bus.Add<Frozen>(entity);
  bus.Destroy(entity);
  const Entity successor = bus.CreateEntity();
  ASSERT_EQ(successor.index(), entity.index());
  EXPECT_FALSE(bus.Has<Frozen>(successor));

  bus.Add<Frozen>(successor);
  EXPECT_FALSE(bus.Has<Frozen>(entity));
  Character& nobody = bus.Add<Character>(entity, {.position = {.x = 1}});
  ExpectOneError("the entity is null, dead or being destroyed");
  EXPECT_TRUE(nobody.removed());
  EXPECT_EQ(nobody.position().x(), 1);
  EXPECT_FALSE(bus.Has<Character>(successor));
}

TEST_F(Component, ADestroyedEntityLeavesItsParentAndThenLosesEach) {
  bus.Add<Frozen>(alice.entity());
  On<BeforeDestroy>({.on = alice.entity()}, [&] { Note(bus.Has<Frozen>(alice.entity())); });
  Listen<ComponentRemoved<Frozen>>("ended", {.on = alice.entity()});
  Listen<Removed>("left", {.on = battle.entity()});
  Listen<ComponentRemoved<Point>>("point");
  Listen<ComponentRemoved<Frozen>>("frozen");
  On<ComponentRemoved<Character>>({}, [&](const auto& e) { Note(e.component().key()); });
  bus.Destroy(alice.entity());
  EXPECT_EQ(Heard(), "1 left point alice frozen");
}

TEST_F(Component, TakesItsOwnChildrenAlong) {
  const Entity plain = bus.CreateEntity(battle.entity());
  Listen<Battle::CharactersChanged>("field");
  Listen<Removed>("left", {.on = battle.entity()});
  bus.Remove<Battle>(battle.entity());
  EXPECT_EQ(Heard(), "left");
  EXPECT_FALSE(bus.IsAlive(alice.entity()));
  EXPECT_TRUE(bus.IsAlive(plain));
}

TEST_F(Component, CallsOnARemovedOneDoNoHarm) {
  alice.set_health(99);
  bus.Destroy(battle.entity());
  Listen<Character::HealthChanged>("health");
  Listen<Added>("added");
  Listen<Changed<Character>>("changed");
  alice.set_health(1);
  alice.Assign({.health = 2, .position = {.x = 1}, .items = {{}, {}}});
  battle.characters().Add("bob").position().set_x(1);
  EXPECT_FALSE(battle.characters().Remove("alice"));
  EXPECT_FALSE(alice.Subscribe<Poke>(Says("poke")).active());
  EXPECT_EQ(alice.Snapshot(), (Character::Fields{.health = 2, .position = {.x = 1}}));
  bus.Flush();
  EXPECT_EQ(Heard(), "");
}

TEST_F(Component, OneThatIsRemovedDuringAFlushLastsThroughTheNext) {
  bus.DestroyLater(alice.entity());
  bus.Flush();
  On<Poke>({}, [&] { Note(alice.key()); });
  Poke::Post(bus);
  bus.Flush();
  EXPECT_EQ(Heard(), "alice");
}

TEST_F(Component, MakesAKeysEntityPermanent) {
  Subscription listener = bus.Subscribe<Poke>({.on = GameId{7}}, [] {});
  bus.Add<Frozen>(bus.FindEntity(GameId{7}));
  listener.Unsubscribe();
  EXPECT_TRUE(bus.Has<Frozen>(bus.FindEntity(GameId{7})));
}

TEST_F(Component, ABusHoldsAThousandTypes) {
  std::deque<ModelType> types(1000, Frozen::kType);
  detail::Models& models = detail::ModelsOf(bus);
  int heard = 0;
  for (std::size_t i = 0; i < types.size(); ++i) {
    types[i].traits.id = types[i].traits.layout = i + 1;
    models.Add(types[i], entity, nullptr);
    On<Poke>({.with = {{&types[i].traits.id, 1}}}, [&] { ++heard; });
  }
  for (std::size_t i = 0; i < types.size(); i += 4) models.Remove(types[i], entity);
  Poke::Send(bus, entity);
  EXPECT_EQ(heard, 750);
  bus.Destroy(entity);
  bus.Flush();  // Frees them while their rows exist.
}

using WithFilter = Component;

TEST_F(WithFilter, NeedsEveryComponent) {
  Listen<Poke>("item", {.with = With<Item>()});
  Listen<Poke>("both", {.with = With<Item, Frozen>()});
  Poke::Send(bus, entity);
  bus.Add<Item>(entity);
  Poke::Send(bus, entity);
  bus.Add<Frozen>(entity);
  Poke::Send(bus, entity);
  Poke::Send(bus);
  EXPECT_EQ(Heard(), "item item both");
}

TEST_F(WithFilter, FollowsAComponentThatWasThereBeforeIt) {
  bus.Add<Frozen>(entity);
  Listen<Poke>("frozen", {.with = With<Frozen>()});
  Poke::Send(bus, entity);
  bus.Destroy(entity);
  Poke::Send(bus, bus.CreateEntity());
  EXPECT_EQ(Heard(), "frozen");
}

TEST_F(WithFilter, IsTestedJustBeforeEachCall) {
  bus.Add<Item>(entity);
  On<Poke>({}, [&] {
    bus.Remove<Item>(entity);
    bus.Add<Frozen>(entity);
  });
  Listen<Poke>("item", {.with = With<Item>()});
  Listen<Poke>("frozen", {.with = With<Frozen>()});
  Poke::Send(bus, entity);
  EXPECT_EQ(Heard(), "frozen");
}

TEST_F(WithFilter, LooksAtTheEntityThatTheEventHasReached) {
  Listen<Poke>("battle", {.on = battle.entity(), .with = With<Battle>()});
  Listen<Poke>("wrong", {.on = battle.entity(), .with = With<Character>()});
  Listen<Poke>("system", {.with = With<Character>()});
  Poke::Send(bus, alice.entity());
  EXPECT_EQ(Heard(), "battle system");
}

TEST_F(WithFilter, TheContextGivesTheComponentsOfTheEntityThatTheEventHasReached) {
  std::vector<Character*> found;
  const auto look = [&](const Poke&, Context<Poke>& context) {
    found.push_back(context.Get<Character>());
  };
  const Subscription above = battle.Subscribe<Poke>(look);
  const Subscription anywhere = bus.Subscribe<Poke>(look);
  Poke::Send(bus, alice.entity());
  EXPECT_EQ(found, (std::vector<Character*>{nullptr, &alice}));
}

}  // namespace
}  // namespace eventbus
