// Entities, their hierarchy and their keys: rule D8.

#include <set>
#include <unordered_set>
#include <vector>

#include "tests/bus_test.h"
#include "tests/core/events.eventbus.h"

namespace eventbus {
namespace {

using namespace ::test;  // NOLINT(google-build-using-namespace)

using Entities = BusTest;
using Keys = BusTest;

TEST_F(Entities, HandlesAreSmallOrderedAndHashable) {
  static_assert(sizeof(Entity) == 8);
  const Entity a = bus.CreateEntity();
  const Entity b = bus.CreateEntity();
  EXPECT_EQ((std::set<Entity>{a, b, a, {}}).size(), 3U);
  EXPECT_EQ((std::unordered_set<Entity>{a, b, a, {}}).size(), 3U);
  EXPECT_EQ(Entity::FromBits(a.bits()), a);
  EXPECT_FALSE(bus.IsAlive({}));
}

TEST_F(Entities, SetParentRefusesCyclesAndTheDead) {
  const Entity a = bus.CreateEntity();
  const Entity b = bus.CreateEntity(a);
  const Entity c = bus.CreateEntity(b);
  const Entity dead = bus.CreateEntity();
  bus.Destroy(dead);
  EXPECT_FALSE(bus.SetParent(a, a));
  EXPECT_FALSE(bus.SetParent(a, c));
  EXPECT_FALSE(bus.SetParent(c, dead));
  EXPECT_FALSE(bus.SetParent(dead, a));
  EXPECT_EQ(bus.CreateEntity(dead), Entity{});
  EXPECT_EQ(bus.Parent(c), b);
  EXPECT_TRUE(bus.SetParent(b, {}));
  EXPECT_TRUE(bus.SetParent(a, c));
  EXPECT_EQ(bus.Parent(b), Entity{});
  EXPECT_EQ(bus.Parent(dead), Entity{});
}

TEST_F(Entities, NothingMeantForAnEntityReachesItsSuccessor) {
  const Entity old = bus.CreateEntity();
  Listen<Ping>("anywhere");
  Ping::Post(bus, old);
  bus.DestroyLater(old);
  bus.Destroy(old);
  const Entity successor = bus.CreateEntity();
  ASSERT_EQ(successor.index(), old.index());
  Listen<Ping>("successor", {.on = successor});
  EXPECT_FALSE(Ping::Subscribe(bus, {.on = old}, [] {}).active());
  EXPECT_FALSE(Ping::Subscribe(bus, {.on = Entity{}}, [] {}).active());
  bus.Flush();
  EXPECT_EQ(Heard(), "anywhere");
  EXPECT_TRUE(bus.IsAlive(successor));
}

TEST_F(Entities, ASendToTheNullOrDeadIsRefusedAndCountsAsConsumed) {
  const Entity dead = bus.CreateEntity();
  bus.Destroy(dead);
  Listen<Ping>("ping");
  for (const Entity target : {dead, Entity{}}) {
    EXPECT_TRUE(Ping::Send(bus, target).refused());
    const Price answer = Price::Send(bus, target);
    EXPECT_TRUE(answer.refused() && answer.consumed());
    EXPECT_FALSE(Ping::Post(bus, target));
    EXPECT_FALSE(bus.DestroyLater(target));
    EXPECT_FALSE(bus.Destroy(target));
  }
  EXPECT_EQ(bus.pending(), 0U);
  EXPECT_EQ(Heard(), "");
}

TEST_F(Entities, AKillMayBeFollowedUpInEitherOrder) {
  for (const int destroyer : {kHigh, kLow}) {
    const Entity victim = bus.CreateEntity();
    const auto a = Order::Subscribe(bus, {.priority = destroyer}, [&] { bus.Destroy(victim); });
    const auto b = Order::Subscribe(bus, [&] { Ping::Send(bus, victim); });
    Listen<Ping>("follow-up", {.on = victim});
    Listen<Order>("own", {.on = victim});
    const auto c = Order::Subscribe(bus, {.priority = kTrivial}, Says("system"));
    Order::Send(bus, victim);
    EXPECT_EQ(Heard(), destroyer == kHigh ? "system" : "follow-up own system");
  }
}

TEST_F(Entities, DestroyAnnouncesChildrenFirstWhileAllIsUsable) {
  const Entity root = bus.CreateEntity();
  const Entity first = bus.CreateEntity(root);
  const Entity second = bus.CreateEntity(root);
  const Entity grandchild = bus.CreateEntity(first);
  const Entity bystander = bus.CreateEntity();
  Listen<Alarm>("alarm", {.on = root});
  std::vector<Entity> order;
  On<BeforeDestroy>({}, [&](const BeforeDestroy&, auto& context) {
    const Entity doomed = context.target();
    order.push_back(doomed);
    Alarm::Send(bus, grandchild);
    EXPECT_FALSE(bus.Destroy(doomed));
    EXPECT_FALSE(bus.SetParent(doomed, bystander));
    EXPECT_FALSE(bus.SetParent(bystander, doomed));
    EXPECT_EQ(bus.CreateEntity(doomed), Entity{});
  });
  EXPECT_TRUE(bus.Destroy(root));
  EXPECT_THAT(order, testing::ElementsAre(grandchild, first, second, root));
  EXPECT_EQ(Heard(), "alarm alarm alarm alarm");
  for (const Entity entity : order) EXPECT_FALSE(bus.IsAlive(entity));
}

TEST_F(Entities, ADyingChildMayDestroyItsParent) {
  const Entity parent = bus.CreateEntity();
  const Entity child = bus.CreateEntity(parent);
  const Entity sibling = bus.CreateEntity(parent);
  On<BeforeDestroy>({.on = child}, [&] { bus.Destroy(parent); });
  Listen<BeforeDestroy>("one");
  bus.Destroy(child);
  EXPECT_EQ(Heard(), "one one one");
  EXPECT_FALSE(bus.IsAlive(parent) || bus.IsAlive(child) || bus.IsAlive(sibling));
}

TEST_F(Entities, ADeepChainNeedsNoDeepStack) {
  const Entity top = bus.CreateEntity();
  Entity bottom = top;
  for (int i = 0; i < 100'000; ++i) {
    const Entity next = bus.CreateEntity();
    ASSERT_TRUE(bus.SetParent(next, bottom));
    bottom = next;
  }
  Listen<Alarm>("top", {.on = top});
  Alarm::Send(bus, bottom);
  EXPECT_FALSE(bus.SetParent(top, bottom));
  bus.Destroy(top);
  EXPECT_FALSE(bus.IsAlive(bottom));
  EXPECT_EQ(Heard(), "top");
}

TEST_F(Keys, EachKindIsItsOwnSpaceAndZeroIsOrdinary) {
  int object = 0;
  Listen<Ping>("id", {.on = GameId{0}});
  Listen<Ping>("mask", {.on = Mask{0}});
  Listen<Ping>("net", {.on = NetId{0}});
  Listen<Ping>("object", {.on = &object});
  Ping::Send(bus, NetId{0});
  Ping::Send(bus, &std::as_const(object));
  Ping::Send(bus, GameId{0});
  Ping::Send(bus, Mask{0});
  EXPECT_EQ(Heard(), "net object id mask");
  EXPECT_EQ(bus.KeyOf<int*>(bus.FindEntity(&object)), &object);
}

TEST_F(Keys, MaskMinusOneIsTheGlobalSend) {
  Listen<Ping>("global", {.on = Mask{-1}});
  Listen<Ping>("42", {.on = Mask{42}});
  Ping::Send(bus, Mask{42});
  EXPECT_EQ(Heard(), "42");
  Ping::Post(bus, Mask{-1});
  bus.Flush();
  EXPECT_EQ(Heard(), "global 42");
  EXPECT_EQ(bus.EntityFor(Mask{-1}), Entity{});
  EXPECT_TRUE(Poke::Send(bus, Mask{-1}).refused());
  ExpectOneError("test.Poke has the scope TARGETED");
}

TEST_F(Keys, SendingToAKeyCreatesNothingAndReachesBusWideListeners) {
  Listen<Ping>("global", {.on = kGlobalOnly});
  Listen<Ping>("elsewhere", {.on = GameId{1}});
  On<Ping>({}, [&](const Ping&, Context<Ping>& context) {
    EXPECT_EQ(context.target(), Entity{});
    EXPECT_EQ(context.key<NetId>(), std::nullopt);
    Note(static_cast<int>(context.key<GameId>().value_or(GameId{}).value));
  });
  EXPECT_FALSE(Ping::Send(bus, GameId{7}).refused());
  Ping::Post(bus, GameId{8});
  bus.Flush();
  EXPECT_EQ(Heard(), "7 8");
  EXPECT_EQ(bus.FindEntity(GameId{7}), Entity{});
}

TEST_F(Keys, AnEntityMadeForListenersGoesWithTheLastOfThem) {
  auto ping = Ping::Subscribe(bus, {.on = GameId{1}}, [] {});
  On<Pong>({.on = GameId{1}, .once = true},
           [&](const Pong&, auto& context) { EXPECT_TRUE(bus.IsAlive(context.target())); });
  ping.Unsubscribe();
  EXPECT_NE(bus.FindEntity(GameId{1}), Entity{});
  Pong::Send(bus, GameId{1});
  EXPECT_EQ(bus.FindEntity(GameId{1}), Entity{});
}

TEST_F(Keys, EntityForOrARelativeMakesAnEntityPermanent) {
  Subscriptions all;
  for (const std::uint64_t id : {1, 2, 3}) all.Add(Ping::Subscribe(bus, {.on = GameId{id}}, [] {}));
  bus.EntityFor(GameId{1});
  bus.SetParent(bus.FindEntity(GameId{2}), bus.FindEntity(GameId{3}));
  all.Clear();
  for (const std::uint64_t id : {1, 2, 3}) EXPECT_TRUE(bus.IsAlive(bus.FindEntity(GameId{id})));
}

TEST_F(Keys, KeysAreAddedAndGoWithTheirEntity) {
  const Entity entity = bus.EntityFor(GameId{5});
  EXPECT_TRUE(bus.SetKey(entity, NetId{9}));
  EXPECT_TRUE(bus.SetKey(entity, NetId{9}));
  EXPECT_FALSE(bus.SetKey(bus.CreateEntity(), NetId{9}));
  ExpectOneError("NetId{9} already has another entity");
  On<Ping>({}, [&](const Ping&, Context<Ping>& context) {
    EXPECT_EQ(context.key<GameId>(), GameId{5});
    Note("ping");
  });
  Ping::Send(bus, NetId{9});
  EXPECT_EQ(Heard(), "ping");
  EXPECT_EQ(bus.KeyOf<Mask>(entity), std::nullopt);
  bus.Destroy(entity);
  EXPECT_EQ(bus.FindEntity(NetId{9}), Entity{});
  EXPECT_EQ(bus.KeyOf<GameId>(entity), std::nullopt);
  EXPECT_FALSE(bus.SetKey(entity, GameId{6}));
}

TEST_F(Keys, AreAllFoundAsVeryManyComeAndGo) {
  constexpr std::uint64_t kCount = 54'000;  // More than one table takes.
  std::vector<Entity> entities;
  entities.reserve(kCount);
  for (std::uint64_t id = 0; id < kCount; ++id) entities.push_back(bus.EntityFor(GameId{id}));
  for (std::uint64_t id = 0; id < kCount; id += 9) bus.Destroy(std::exchange(entities[id], {}));
  bus.ShrinkToFit();
  for (std::uint64_t id = 0; id < kCount; ++id) ASSERT_EQ(bus.FindEntity(GameId{id}), entities[id]);
}

TEST_F(Keys, APostToAKeyIsForItsEntityOrElseForWhoeverListensByThen) {
  const Entity first = bus.EntityFor(GameId{1});
  Ping::Post(bus, GameId{1});
  Ping::Post(bus, GameId{2});
  bus.Destroy(first);
  Listen<Ping>("successor", {.on = GameId{1}});
  Listen<Ping>("newcomer", {.on = GameId{2}});
  bus.Flush();
  EXPECT_EQ(Heard(), "newcomer");
}

}  // namespace
}  // namespace eventbus
