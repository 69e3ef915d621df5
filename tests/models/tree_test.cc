// Children: the tree events, lists and maps of models, and Extract and Insert.

#include <algorithm>
#include <iterator>
#include <memory>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "tests/models/model_test.h"

namespace eventbus {
namespace {

using testing::ElementsAre;

static_assert(std::forward_iterator<ModelList<Item>::iterator>);

template <class Collection>
std::vector<std::string> KeysOf(const Collection& collection) {
  std::vector<std::string> keys;
  for (const Model& model : collection) keys.push_back(model.key());
  return keys;
}

class Tree : public ModelTest {
 protected:
  void ListenToTheTree(const SubscribeOptions& options) {
    Listen<NameChanged>("name", options);
    Listen<AddedToRoot>("+root", options);
    Listen<AddedToParent>("+parent", options);
    Listen<RemovedFromRoot>("-root", options);
    Listen<RemovedFromParent>("-parent", options);
    Listen<BeforeDestroy>("destroy", options);
    ListenToKeys(options);
  }

  void ListenToKeys(const SubscribeOptions& options) {
    On<Added>(options, [this](const Added& e) { Note("+" + e.key()); });
    On<Removed>(options, [this](const Removed& e) { Note("-" + e.key()); });
  }

  ModelMap<std::string, Character>& characters = battle.characters();
};

TEST_F(Tree, AttachingAndDetachingSendTheirEventsInOrder) {
  ListenToTheTree({.on = alice.entity()});
  Listen<Battle::CharactersChanged>("field");
  Extracted<Character> handle = characters.Extract("alice");
  EXPECT_EQ(Heard(), "-root -parent -alice field");
  characters.Insert("alice", std::move(handle));
  EXPECT_EQ(Heard(), "+root +parent +alice field");
  characters.Insert("ann", characters.Extract("alice"));
  EXPECT_EQ(Heard(), "-root -parent -alice field name +root +parent +ann field");
  EXPECT_EQ(battle.reserves().Insert("ann", characters.Extract("ann")), &alice);
  EXPECT_EQ(Heard(), "-root -parent -ann field name +root +parent +ann");
}

TEST_F(Tree, AnOwnerHearsOneAddedForAWholeElement) {
  On<Added>({.on = battle.entity()}, [&](const Added& e) {
    Note(e.key());
    Note(characters.Find(e.key())->items()[0].weight());
    EXPECT_EQ(e.parent(), battle.entity());
    EXPECT_EQ(e.child(), characters.Find(e.key())->entity());
  });
  Listen<Item::WeightChanged>("weight");
  Listen<Character::ItemsChanged>("items");
  characters.Add("bob", {.items = {{.weight = 3}}});
  EXPECT_EQ(Heard(), "bob 3");
}

TEST_F(Tree, ARootInsideASubtreeStaysUnderItself) {
  const Entity top = bus.CreateEntity();
  const Entity inner_root = bus.CreateRoot();
  bus.SetParent(inner_root, top);
  Listen<AddedToRoot>("inner", {.on = bus.CreateEntity(inner_root)});
  Listen<AddedToRoot>("sibling", {.on = bus.CreateEntity(top)});
  bus.SetParent(top, battle.entity());
  EXPECT_EQ(Heard(), "sibling");
}

TEST_F(Tree, AWholeSubtreeJoinsARootParentsFirst) {
  On<AddedToRoot>({}, [&](const auto&, auto& context) {
    const Item* item = bus.Get<Item>(context.target());
    if (item != nullptr) Note(item->weight());
  });
  const Item::Fields bag = {1, {{2, {{3}}}, {4}}};
  bus.Add<Character>(bus.CreateEntity()).items().Add(bag);
  EXPECT_EQ(Heard(), "");
  alice.items().Add(bag);
  EXPECT_EQ(Heard(), "1 2 3 4");
}

TEST_F(Tree, ARootInsideAnotherTreeStaysOne) {
  const Entity world = bus.CreateRoot();
  Listen<AddedToRoot>("+root");
  Listen<RemovedFromRoot>("-root");
  bus.SetParent(battle.entity(), world);
  bus.SetParent(battle.entity(), {});
  EXPECT_EQ(Heard(), "");
}

using PlainTree = BusTest;

TEST_F(PlainTree, EntitiesWithoutModelsSendTheEventsToo) {
  const Entity a = bus.CreateEntity();
  const Entity b = bus.CreateEntity();
  Listen<NameChanged>("name");
  Listen<Added>("a+", {.on = a});
  Listen<Removed>("a-", {.on = a});
  Listen<Added>("b+", {.on = b});
  bus.SetParent(bus.CreateEntity(a), b);
  EXPECT_EQ(Heard(), "a+ a- b+");
}

TEST_F(PlainTree, WhatIsUnderADestroyedRootLeavesIt) {
  const Entity root = bus.CreateRoot();
  const Entity child = bus.CreateEntity(root);
  const Entity inner_root = bus.CreateRoot();
  bus.SetParent(inner_root, child);
  const Entity grandchild = bus.CreateEntity(inner_root);
  std::vector<Entity> left;
  On<RemovedFromRoot>({}, [&](const auto&, auto& context) { left.push_back(context.target()); });
  bus.Destroy(root);
  EXPECT_THAT(left, ElementsAre(child, grandchild));
}

TEST_F(PlainTree, ADoomedChildStillLeavesAParentThatItsListenerDestroys) {
  const Entity parent = bus.CreateEntity();
  const Entity child = bus.CreateEntity(parent);
  On<BeforeDestroy>({.on = child}, [&] { bus.Destroy(parent); });
  Listen<RemovedFromParent>("-parent");
  On<Removed>({}, [&](const Removed& e) { Note(e.parent() == parent ? "removed" : "other"); });
  bus.Destroy(child);
  EXPECT_EQ(Heard(), "-parent removed");
}

TEST_F(Tree, AReplacedElementLeavesFirst) {
  ListenToKeys({.on = battle.entity()});
  Listen<Battle::CharactersChanged>("field");
  const Character& second = characters.Add("alice");
  EXPECT_EQ(Heard(), "-alice field +alice field");
  EXPECT_EQ(characters.Find("alice"), &second);
  EXPECT_FALSE(bus.IsAlive(alice.entity()));
}

TEST_F(Tree, ACollectionsListenerHearsItsOwnElementsOnly) {
  Item& bag = alice.items().Add();
  const Subscription own = bag.contents().Subscribe<Removed>(Says("bag"));
  const Subscription once = characters.Subscribe<Added>(
      {.once = true}, [&](const Added& e, Context<Added>& /*context*/) { Note(e.key()); });
  battle.reserves().Add("reserve");
  bus.CreateEntity(battle.entity());
  bag.contents().Add({.contents = {{}}}).contents().Remove(0);  // The same field, further down.
  EXPECT_EQ(Heard(), "");
  characters.Add("bob");
  characters.Add("carol");
  bag.contents().Remove(0);
  EXPECT_EQ(Heard(), "bob bag");
}

TEST_F(Tree, ARemovedElementLivesUntilItsEventsAreHeard) {
  Listen<Character::HealthChanged>("health", {.on = alice.entity()});
  Listen<Point::XChanged>("x");
  ListenToTheTree({.on = alice.entity()});
  {
    const Hold hold(bus);
    alice.set_health(0);
    characters.Remove("alice");
    EXPECT_EQ(characters.Find("alice"), nullptr);
    EXPECT_TRUE(bus.IsAlive(alice.entity()));
    alice.set_health(1);
    alice.position().set_x(1);
  }
  EXPECT_EQ(Heard(), "health -root -parent -alice destroy");
  EXPECT_FALSE(bus.IsAlive(alice.entity()));
  EXPECT_TRUE(alice.removed());
  EXPECT_EQ(alice.key(), "alice");
}

TEST_F(Tree, WhatIsTakenFromARemovedElementInTimeSurvives) {
  Item& sword = alice.items().Add();
  Character& bob = characters.Add("bob");
  On<RemovedFromParent>({.on = alice.entity()},
                        [&] { bob.items().Insert(0, alice.items().Extract(0)); });
  Watch<Item::WeightChanged>();
  characters.Remove("alice");
  bus.Flush();
  sword.set_weight(2);
  EXPECT_EQ(Heard(), "0>2");
  EXPECT_EQ(&bob.items()[0], &sword);
}

TEST_F(Tree, DestroyingOrMovingAnElementKeepsItsCollectionTrue) {
  Character& bob = characters.Add("bob");
  On<Battle::CharactersChanged>({}, [&] { Note(static_cast<int>(characters.size())); });
  Listen<NameChanged>("name");
  bus.SetParent(bob.entity(), bus.CreateEntity());
  bus.Destroy(alice.entity());
  EXPECT_EQ(Heard(), "1 name 0");
  EXPECT_EQ(bob.key(), "");
  EXPECT_FALSE(bob.removed());
}

TEST_F(Tree, AChildCannotBePartedFromItsModel) {
  const Entity position = alice.position().entity();
  EXPECT_EQ(alice.position().key(), "position");
  EXPECT_FALSE(bus.Destroy(position));
  ExpectOneError("world.Character.position is a singular child");
  EXPECT_FALSE(bus.SetParent(position, {}));
  ExpectOneError("world.Character.position is a singular child");
  EXPECT_FALSE(bus.Remove<Character>(alice.entity()));
  ExpectOneError("world.Battle.characters holds that model");
  characters.Remove("alice");
  EXPECT_FALSE(bus.IsAlive(position));
}

TEST_F(Tree, ABeforeDestroyListenerMayTakeTheTreeApart) {
  Item& sword = alice.items().Add();
  On<BeforeDestroy>({.on = sword.entity()}, [&] {
    EXPECT_TRUE(alice.items().Add().removed());
    EXPECT_FALSE(alice.items().Extract(0));
    ExpectOneError("being destroyed");
    alice.items().Remove(0);
    bus.Destroy(battle.entity());
  });
  ListenToKeys({});
  bus.Destroy(alice.entity());
  EXPECT_EQ(Heard(), "-0 -alice -position");
  EXPECT_TRUE(characters.empty());
  bus.Flush();
}

TEST_F(Tree, AMapKeepsTheOrderOfInsertion) {
  for (const char* key : {"zed", "bob", "mia"}) characters.Add(key);
  characters.Remove("zed");
  characters.Add("zed");
  EXPECT_THAT(KeysOf(characters), ElementsAre("alice", "bob", "mia", "zed"));
  characters.Clear();
  EXPECT_EQ(characters.begin(), characters.end());
}

TEST_F(Tree, ALoopMayChangeTheMapThatItIsIn) {
  for (const char* key : {"b", "c", "d", "e", "f", "g"}) characters.Add(key);
  for (const Character& character : characters) {
    const std::string key = character.key();
    Note(key);
    if (key == "b") {
      for (const char* other : {"alice", "c", "e", "g"}) characters.Remove(other);
    }
    characters.Insert(key + "2", characters.Extract(key));
    if (key == "alice") characters.Add("alice");
  }
  EXPECT_EQ(Heard(), "alice b d f");
  EXPECT_THAT(KeysOf(characters), ElementsAre("alice2", "b2", "d2", "f2"));
}

TEST_F(Tree, ALoopMayRemoveTheListElementThatItIsAt) {
  ModelList<Item>& items = alice.items();
  for (const int weight : {1, 2, 4, 5, 6}) items.Add({.weight = weight});
  for (const Item& item : items) {
    Note(item.weight());
    if (item.weight() % 2 == 0) items.Remove(std::stoul(item.key()));
  }
  EXPECT_EQ(Heard(), "1 2 4 5 6");
  EXPECT_EQ(items.size(), 2);
}

TEST_F(Tree, AListMatchesAVectorUnderRandomEdits) {
  ModelList<Item>& items = alice.items();
  std::vector<const Item*> expected;
  std::mt19937 random(1);
  for (int step = 0; step < 2000; ++step) {
    const auto action = random() % 8;
    if (expected.empty() || action < (step % 400 < 200 ? 4U : 1U)) {
      expected.push_back(&items.Add());
      continue;
    }
    const std::size_t from = random() % expected.size();
    expected.erase(expected.begin() + static_cast<std::ptrdiff_t>(from));
    if (action == 7) {
      const std::size_t to = random() % (expected.size() + 1);
      expected.insert(expected.begin() + static_cast<std::ptrdiff_t>(to),
                      items.Insert(to, items.Extract(from)));
    } else {
      items.Remove(from);
    }
    ASSERT_EQ(items.size(), expected.size());
    for (std::size_t i = 0; i < expected.size(); ++i) {
      ASSERT_EQ(&items[i], expected[i]);
      ASSERT_EQ(items[i].key(), std::to_string(i));
    }
  }
}

TEST_F(Tree, ABadIndexOrKeyIsAnError) {
  EXPECT_TRUE(alice.items()[1].removed());
  ExpectOneError("world.Character.items has no index 1; its size is 0");
  EXPECT_FALSE(alice.items().Remove(0));
  ExpectOneError("no index 0");
  EXPECT_FALSE(characters.Remove("bob"));
  ExpectOneError("world.Battle.characters has no key \"bob\"");
  EXPECT_FALSE(characters.Extract("bob"));
  ExpectOneError("no key");
}

TEST_F(Tree, ADeepChainNeedsNoDeepStack) {
  constexpr int kDepth = 50'000;
  Item* last = &alice.items().Add();
  for (int i = 1; i < kDepth; ++i) last = &last->contents().Add();
  int left = 0;
  On<Removed>({}, [&] { ++left; });
  Listen<Removed>("battle", {.on = battle.entity()});
  alice.items().Remove(0);
  bus.Flush();
  EXPECT_EQ(left, kDepth);
  EXPECT_EQ(Heard(), "battle");
}

using Extraction = Tree;

TEST_F(Extraction, TheElementKeepsWorkingUntilItsHandleIsDropped) {
  Watch<Character::HealthChanged>({.on = alice.entity()});
  Listen<BeforeDestroy>("destroy", {.on = alice.entity()});
  Extracted<Character> handle = characters.Extract("alice");
  bus.Flush();
  handle->set_health(1);
  EXPECT_EQ(Heard(), "100>1");
  handle = {};
  EXPECT_EQ(Heard(), "destroy");
}

TEST_F(Extraction, AHandleMayOutliveItsElementOrItsBus) {
  Extracted<Character> handle = characters.Extract("alice");
  bus.Destroy(alice.entity());
  EXPECT_FALSE(handle);
  EXPECT_EQ(characters.Insert("alice", std::move(handle)), nullptr);
  ExpectOneError("the handle is empty, or its element was destroyed");

  auto other = std::make_unique<Bus>();
  Battle& far = other->Add<Battle>(other->CreateRoot(), {.characters = {{"a", {}}}});
  handle = far.characters().Extract("a");
  EXPECT_TRUE(handle);
  other.reset();
  EXPECT_FALSE(handle);
}

TEST_F(Extraction, ARefusedInsertLeavesTheElementInItsHandle) {
  Item& inner = alice.items().Add().contents().Add();
  Extracted<Item> bag = alice.items().Extract(0);
  Bus other(Collecting({}));
  const auto expect_refused = [&](ModelList<Item>& list, std::size_t index, const char* cause) {
    EXPECT_EQ(list.Insert(index, std::move(bag)), nullptr);  // NOLINT(*-use-after-move)
    ExpectOneError(cause);
  };
  expect_refused(inner.contents(), 0, "would be inside itself");
  expect_refused(other.Add<Item>(other.CreateEntity()).contents(), 0, "on another bus");
  expect_refused(alice.items(), 1, "no index 1");
  {
    const Hold hold(bus);  // Keeps the removed owner alive.
    characters.Remove("alice");
    expect_refused(alice.items(), 0, "its owner was removed");
  }
  expect_refused(alice.items(), 0, "its owner was removed");
  EXPECT_EQ(&bag->contents()[0], &inner);
}

#if __cpp_exceptions
TEST_F(Extraction, AListenersExceptionLeavesNoElementWithoutAnOwner) {
  const Entity entity = alice.entity();
  On<Removed>({.once = true}, [] { throw std::runtime_error("listener"); });
  EXPECT_THROW(static_cast<void>(characters.Extract("alice")), std::runtime_error);
  bus.Flush();
  EXPECT_FALSE(bus.IsAlive(entity));
}
#endif

}  // namespace
}  // namespace eventbus
