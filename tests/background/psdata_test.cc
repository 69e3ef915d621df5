// PsData: field events, bubbling, the built-in events of a tree, and held scopes.

#include <memory>
#include <string>

#include "eventbus/hold.h"
#include "tests/background/psdata.eventbus.h"
#include "tests/bus_test.h"

namespace eventbus {
namespace {

using psdata::Battle;
using psdata::Character;
using psdata::Point;

class PsData : public BusTest {
 protected:
  Battle& battle = bus.Add<Battle>(bus.CreateRoot());
  Character& alice = battle.characters().Add("alice", {.health = 100});
  Subscriptions binds;
};

TEST_F(PsData, AFieldBroadcastsItsOldAndNewValueBeforeTheAssignmentReturns) {
  binds.Add(alice.Subscribe<Character::HealthChanged>([&](const auto& e, auto& context) {
    Note(e.previous());
    Note(e.value());
    Note(alice.health());  // Never in the middle of the write.
    EXPECT_EQ(context.target(), alice.entity());
  }));
  alice.set_health(60);
  EXPECT_EQ(Heard(), "100 60 60");
  alice.set_health(60);
  EXPECT_EQ(Heard(), "");
}

TEST_F(PsData, AnEventKnowsItsNameWhichMayBeACustomOne) {
  EXPECT_EQ(Character::HealthChanged::kType.name, "psdata.Character.HealthChanged");
  EXPECT_EQ(Character::Died::kType.name, "psdata.Character.Died");
  binds.Add(alice.Subscribe<Character::Died>(Says("died")));
  alice.set_deaths(1);
  EXPECT_EQ(Heard(), "died");
}

TEST_F(PsData, ACollectionOfBindsUnbindsWhenToldOrDestroyed) {
  auto member = std::make_unique<Subscriptions>();
  member->Add(alice.Subscribe<Character::HealthChanged>(Says("member")));
  binds.Add(alice.Subscribe<Character::HealthChanged>(Says("binds")));
  alice.set_health(1);
  binds.Clear();
  alice.set_health(2);
  member.reset();
  alice.set_health(3);
  EXPECT_EQ(Heard(), "member binds member");
}

TEST_F(PsData, UnbindAllRemovesWhatOneObjectOwnsOnOneData) {
  struct Hud {
    void Refresh() { ++refreshes; }
    int refreshes = 0;
  } hud, other;
  binds.Add(alice.Subscribe<Character::HealthChanged, &Hud::Refresh>(hud));
  binds.Add(alice.Subscribe<Character::Died, &Hud::Refresh>(hud));
  binds.Add(alice.Subscribe<Character::Died, &Hud::Refresh>(other));
  binds.Add(battle.characters().Subscribe<Added, &Hud::Refresh>(hud));
  EXPECT_EQ(bus.UnsubscribeOwner(&hud, alice.entity()), 2);
  alice.Assign({.health = 1, .deaths = 1});
  battle.characters().Add("bob");
  EXPECT_EQ(hud.refreshes, 1);
  EXPECT_EQ(other.refreshes, 1);
}

TEST_F(PsData, ASilentFieldBroadcastsToEveryoneOnceOneListenerOptsIn) {
  binds.Add(alice.Subscribe<Character::KillsChanged>(Says("ordinary")));
  alice.set_kills(1);
  EXPECT_EQ(Heard(), "");
  binds.Add(alice.Subscribe<Character::KillsChanged>({.force = true}, Says("forcing")));
  alice.set_kills(2);
  EXPECT_EQ(Heard(), "ordinary forcing");
}

TEST_F(PsData, OneListenerOnTheBattleHearsEveryPosition) {
  binds.Add(battle.Subscribe<Point::XChanged>([&](const auto&, auto& context) {
    Note(Point::Get(bus, context.target())->x());
    Note(Character::Get(bus, bus.Parent(context.target()))->key());
  }));
  alice.position().set_x(1);
  battle.characters().Add("bob").position().set_x(2);
  EXPECT_EQ(Heard(), "1 alice 2 bob");
}

TEST_F(PsData, AStopEndsTheWalkAfterItsLevelOrAtOnce) {
  binds.Add(alice.Subscribe<Point::XChanged>([](const auto& e, auto& context) {
    if (e.value() == 2) context.StopPropagation();
    if (e.value() == 3) context.StopImmediatePropagation();
  }));
  binds.Add(alice.Subscribe<Point::XChanged>(Says("alice")));
  binds.Add(battle.Subscribe<Point::XChanged>(Says("battle")));
  for (const char* expected : {"alice battle", "alice", ""}) {
    alice.position().set_x(alice.position().x() + 1);
    EXPECT_EQ(Heard(), expected);
  }
}

class PsDataTree : public PsData {
 protected:
  template <class E>
  void ListenOnEachLevel() {
    binds.Add(battle.Subscribe<E>(Says("parent")));
    binds.Add(alice.position().Subscribe<E>(Says("descendant")));
    binds.Add(alice.Subscribe<E>(Says("child")));
  }

  // Who hears `Leaving` when alice is taken out, and who `Entering` when she is put back.
  template <class Leaving, class Entering>
  void ExpectHeardBy(const std::string& listeners) {
    ListenOnEachLevel<Leaving>();
    ListenOnEachLevel<Entering>();
    Extracted<Character> handle = battle.characters().Extract("alice");
    EXPECT_EQ(Heard(), listeners);
    battle.characters().Insert("alice", std::move(handle));
    EXPECT_EQ(Heard(), listeners);
  }
};

TEST_F(PsDataTree, AddedAndRemovedGoToTheChildAndThenItsParent) {
  ExpectHeardBy<Removed, Added>("child parent");
}

TEST_F(PsDataTree, TheParentEventsStayWithTheChild) {
  ExpectHeardBy<RemovedFromParent, AddedToParent>("child");
}

TEST_F(PsDataTree, TheRootEventsGoToTheChildAndEveryDescendant) {
  ExpectHeardBy<RemovedFromRoot, AddedToRoot>("child descendant");
}

TEST_F(PsDataTree, NameChangedTellsTheChildOfAnotherKeyOrCollection) {
  ListenOnEachLevel<NameChanged>();
  battle.characters().Insert("alice", battle.characters().Extract("alice"));
  EXPECT_EQ(Heard(), "");
  battle.characters().Insert("ann", battle.characters().Extract("alice"));
  battle.spectators().Insert("ann", battle.characters().Extract("ann"));
  EXPECT_EQ(Heard(), "child child");
}

TEST_F(PsDataTree, ADataPropertysChildIsAddedToo) {
  const Entity entity = bus.CreateEntity(battle.entity());
  binds.Add(battle.Subscribe<Added>([&](const Added& e) { Note(e.key()); }));
  bus.Add<Character>(entity);
  EXPECT_EQ(Heard(), "position");
}

TEST_F(PsDataTree, ACollectionFiltersWhatItsOwnerHearsFromAnywhereBelow) {
  binds.Add(battle.characters().Subscribe<Added>(Says("+collection")));
  binds.Add(battle.characters().Subscribe<Removed>(Says("-collection")));
  binds.Add(battle.Subscribe<Added>(Says("owner")));
  battle.characters().Add("bob");
  battle.characters().Remove("bob");
  EXPECT_EQ(Heard(), "+collection owner -collection");
  battle.spectators().Add("carol");
  battle.spectators().Remove("carol");
  bus.CreateEntity(alice.position().entity());
  EXPECT_EQ(Heard(), "owner owner");
}

TEST_F(PsData, ChangedComesLaterAndOnceHoweverManyFieldsChanged) {
  binds.Add(alice.Subscribe<Changed<Character>>(Says("save")));
  alice.set_health(1);
  alice.set_kills(1);
  EXPECT_EQ(Heard(), "");
  bus.Flush();
  EXPECT_EQ(Heard(), "save");
}

TEST_F(PsData, ChangedIsPerObjectAndDoesNotBubble) {
  binds.Add(alice.Subscribe<Changed<Character>>(Says("parent")));
  binds.Add(alice.Subscribe<Changed<Point>>(Says("bubbled")));
  binds.Add(alice.position().Subscribe<Changed<Point>>(Says("child")));
  alice.position().set_x(1);
  bus.Flush();
  EXPECT_EQ(Heard(), "child");
}

TEST_F(PsData, AHeldScopeDeliversInOrderWhenTheOutermostEnds) {
  binds.Add(alice.Subscribe<Character::HealthChanged>([&] {
    Note("health");
    EXPECT_EQ(alice.deaths(), 1);
    EXPECT_TRUE(battle.characters().empty());
  }));
  binds.Add(alice.Subscribe<Character::Died>(Says("died")));
  binds.Add(battle.characters().Subscribe<Removed>(Says("removed")));
  binds.Add(alice.Subscribe<Character::Died>({.immediate = true}, Says("inline")));
  {
    const Hold outer(bus);
    alice.set_health(0);
    {
      const Hold inner(bus);
      alice.set_deaths(alice.deaths() + 1);
    }
    battle.characters().Remove(alice.key());
    EXPECT_EQ(Heard(), "inline");
  }
  EXPECT_EQ(Heard(), "health died removed");
}

TEST_F(PsData, ALinkThatListensInlineIsCorrectInsideAHeldScope) {
  const Character* link = &alice;
  const auto relink = [&] { link = battle.characters().Find("alice"); };
  binds.Add(battle.characters().Subscribe<Added>({.immediate = true}, relink));
  binds.Add(battle.characters().Subscribe<Removed>({.immediate = true}, relink));
  const Hold hold(bus);
  battle.characters().Remove("alice");
  EXPECT_EQ(link, nullptr);
  const Character& second = battle.characters().Add("alice");
  EXPECT_EQ(link, &second);
}

}  // namespace
}  // namespace eventbus
