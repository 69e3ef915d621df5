// Who hears an event, and in what order: rules D1 to D5 and D7.

#include <algorithm>
#include <functional>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "tests/bus_test.h"
#include "tests/core/events.eventbus.h"

namespace eventbus {
namespace {

using namespace ::test;  // NOLINT(google-build-using-namespace)

class Delivery : public BusTest {
 protected:
  Entity root = bus.CreateEntity();
  Entity middle = bus.CreateEntity(root);
  Entity leaf = bus.CreateEntity(middle);
};

TEST_F(Delivery, NestedSendsRunAtOnceDepthFirst) {
  On<Ping>({}, [&] {
    Note("ping(");
    Pong::Send(bus);
    Note(")");
  });
  Listen<Ping>("second");
  Listen<Pong>("pong");
  Ping::Send(bus);
  EXPECT_EQ(Heard(), "ping( pong ) second");
}

TEST_F(Delivery, WhoHearsDependsOnWhereTheyListen) {
  Listen<Ping>("leaf", {.on = leaf});
  Listen<Ping>("root", {.on = root});
  Listen<Ping>("anywhere");
  Listen<Ping>("global", {.on = kGlobalOnly});
  Ping::Send(bus, leaf);
  EXPECT_EQ(Heard(), "leaf anywhere");
  Ping::Send(bus, middle);
  EXPECT_EQ(Heard(), "anywhere");
  Ping::Send(bus);
  EXPECT_EQ(Heard(), "leaf root anywhere global");
}

TEST_F(Delivery, OrderIsPriorityThenSubscriptionAcrossAllWhoHear) {
  std::mt19937 random(7);
  struct Entry {
    int priority;
    int place;
    int id;
  };
  const std::vector<Where> places = {kAnywhere, leaf, root, kGlobalOnly};
  std::vector<Entry> entries;
  std::vector<int> heard;
  for (int id = 0; id < 300; ++id) {
    const Entry entry{static_cast<int>(random() % 7) - 3, static_cast<int>(random() % 4), id};
    On<Ping>({.on = places[entry.place], .priority = entry.priority},
             [&heard, id] { heard.push_back(id); });
    entries.push_back(entry);
    if (random() % 20 != 0) continue;

    std::ranges::stable_sort(entries, std::greater(), &Entry::priority);
    std::vector<int> targeted;
    std::vector<int> global;
    for (const Entry& e : entries) {
      if (e.place < 2) targeted.push_back(e.id);
      global.push_back(e.id);
    }
    Ping::Send(bus, leaf);
    ASSERT_EQ(std::exchange(heard, {}), targeted);
    Ping::Send(bus);
    ASSERT_EQ(std::exchange(heard, {}), global);
  }
}

TEST_F(Delivery, AGlobalSendSortsWhatTargetedSendsHadNoNeedTo) {
  const Entity first = bus.CreateEntity();
  const Entity second = bus.CreateEntity();
  Listen<Ping>("low", {.on = first, .priority = kLow});
  Ping::Send(bus);
  Listen<Ping>("normal", {.on = second});
  Ping::Send(bus, second);
  Ping::Send(bus);
  EXPECT_EQ(Heard(), "low normal normal low");

  Listen<Ping>("high", {.on = kGlobalOnly, .priority = kHigh});
  On<Ping>({.on = first, .priority = kTrivial, .once = true}, [&] { Ping::Send(bus); });
  Ping::Send(bus, first);
  EXPECT_EQ(Heard(), "low high normal low");
}

TEST_F(Delivery, AnyIntIsAPriority) {
  Listen<Ping>("lowest", {.priority = std::numeric_limits<int>::min()});
  Listen<Ping>("highest", {.on = leaf, .priority = std::numeric_limits<int>::max()});
  Listen<Ping>("normal");
  Ping::Send(bus, leaf);
  EXPECT_EQ(Heard(), "highest normal lowest");
}

TEST_F(Delivery, BubblingVisitsTargetThenAncestorsThenBusWide) {
  Listen<Alarm>("anywhere", {.priority = kCritical});
  Listen<Alarm>("root", {.on = root, .priority = kHigh});
  Listen<Alarm>("leaf2", {.on = leaf, .priority = kLow});
  Listen<Alarm>("leaf1", {.on = leaf});
  Alarm::Send(bus, leaf);
  EXPECT_EQ(Heard(), "leaf1 leaf2 root anywhere");
  Alarm::Send(bus);
  EXPECT_EQ(Heard(), "anywhere root leaf1 leaf2");
}

TEST_F(Delivery, ContextTellsTargetAndCurrent) {
  std::vector<std::pair<Entity, Entity>> seen;
  const auto look = [&](const Alarm&, Context<Alarm>& context) {
    EXPECT_EQ(&context.bus(), &bus);
    EXPECT_EQ(context.peer(), std::nullopt);
    seen.emplace_back(context.target(), context.current());
  };
  On<Alarm>({.on = root}, look);
  On<Alarm>({}, look);
  Alarm::Send(bus, leaf);
  Alarm::Send(bus);
  using testing::Pair;
  EXPECT_THAT(seen, testing::ElementsAre(Pair(leaf, root), Pair(leaf, leaf), Pair(Entity{}, root),
                                         Pair(Entity{}, Entity{})));
}

TEST_F(Delivery, ConsumeEndsTheDelivery) {
  Listen<Order>("first", {.priority = kHigh});
  On<Order>({.on = leaf}, [](const Order& order, auto& context) {
    if (order.n() == 1) context.Consume();
  });
  Listen<Order>("own", {.on = leaf});
  Listen<Order>("last");
  EXPECT_FALSE(Order::Send(bus, leaf, {.n = 0}).consumed());
  EXPECT_EQ(Heard(), "first own last");
  for (const Outcome outcome : {Order::Send(bus, leaf, {.n = 1}), Order::Send(bus, {.n = 1})}) {
    EXPECT_TRUE(outcome.consumed());
    EXPECT_FALSE(outcome.refused());
  }
  EXPECT_EQ(Heard(), "first first");
}

TEST_F(Delivery, ConsumeEndsALongListAndAWalk) {
  int calls = 0;
  for (int i = 0; i < 200; ++i) {
    On<Click>({.on = middle}, [&calls](const Click&, auto& context) {
      if (++calls == 70) context.Consume();
    });
  }
  Listen<Click>("root", {.on = root});
  Listen<Click>("anywhere");
  EXPECT_TRUE(Click::Send(bus, leaf).consumed());
  EXPECT_EQ(calls, 70);
  EXPECT_EQ(Heard(), "");
}

TEST_F(Delivery, StopsShortenOnlyTheWalk) {
  On<Alarm>({.on = middle}, [](const Alarm& alarm, auto& context) {
    if (alarm.n() == 1) context.StopPropagation();
    if (alarm.n() == 2) context.StopImmediatePropagation();
  });
  Listen<Alarm>("middle", {.on = middle});
  Listen<Alarm>("root", {.on = root});
  On<Alarm>({}, [&](const Alarm&, auto& context) {
    Note(context.stopped() ? "stopped" : "free");
    context.StopImmediatePropagation();
  });
  Listen<Alarm>("last");
  EXPECT_FALSE(Alarm::Send(bus, leaf, {.n = 1}).consumed());
  EXPECT_EQ(Heard(), "middle stopped last");
  Alarm::Send(bus, leaf, {.n = 2});
  EXPECT_EQ(Heard(), "stopped last");
  Alarm::Send(bus, {.n = 2});
  EXPECT_EQ(Heard(), "middle root free last");
}

TEST_F(Delivery, ANewListenerHearsOnlyLaterSendsNestedOnesIncluded) {
  for (const Where on : {kAnywhere, Where(leaf), Where(root)}) {
    for (const int priority : {kHigh, kNormal, kLow}) {
      Subscription late;
      const auto first = Alarm::Subscribe(bus, {.on = leaf}, [&](const Alarm& alarm) {
        if (alarm.n() != 1) return;
        late = Alarm::Subscribe(bus, {.on = on, .priority = priority},
                                [&](const Alarm& heard) { Note(heard.n()); });
        Alarm::Send(bus, leaf, {.n = 2});
      });
      Alarm::Send(bus, leaf, {.n = 1});
      Alarm::Send(bus, leaf, {.n = 3});
      EXPECT_EQ(Heard(), "2 3");
    }
  }
}

TEST_F(Delivery, ListenersAddedInsideADeliveryKeepTheirOrder) {
  On<Ping>({.once = true}, [&] {
    Listen<Ping>("A");
    Listen<Ping>("B");
    Listen<Ping>("high", {.priority = kHigh});
    Ping::Send(bus);
  });
  Listen<Ping>("old");
  Ping::Send(bus);
  EXPECT_EQ(Heard(), "high old A B old");
  Ping::Send(bus);
  EXPECT_EQ(Heard(), "high old A B");
}

TEST_F(Delivery, AListenersStateSurvivesItsListGrowingUnderIt) {
  static std::vector<int> counts;
  counts.clear();
  On<Ping>({}, [count = 0](const Ping&, auto& context) mutable {
    for (int i = 0; i < 20; ++i) Ping::Subscribe(context.bus(), [] {}).Detach();
    counts.push_back(++count);
  });
  for (int i = 0; i < 3; ++i) Ping::Send(bus);
  EXPECT_THAT(counts, testing::ElementsAre(1, 2, 3));
}

TEST_F(Delivery, APausedListenerMissesEventsAndKeepsItsPlace) {
  auto first = Ping::Subscribe(bus, {.on = leaf}, Says("first"));
  Listen<Ping>("second");
  first.Pause();
  EXPECT_TRUE(first.active());
  Ping::Send(bus, leaf);
  Ping::Send(bus);
  first.Resume();
  Ping::Send(bus);
  EXPECT_EQ(Heard(), "second second first second");
}

TEST_F(Delivery, AnEventVisitsTheAncestorsItsTargetHadWhenSent) {
  const Entity other = bus.CreateEntity();
  On<Alarm>({.on = leaf}, [&] { bus.SetParent(middle, other); });
  Listen<Alarm>("root", {.on = root});
  Listen<Alarm>("other", {.on = other});
  Alarm::Send(bus, leaf);
  Alarm::Send(bus, leaf);
  EXPECT_EQ(Heard(), "root other");
}

TEST_F(Delivery, ACollectorReturnsItsAnswerWhateverTheOrderOfModifiers) {
  On<Price>({.on = leaf}, [](Price& price) { price.amount().PostAdd(3); });
  On<Price>({}, [](auto& price) { price.amount().Multiply(2); });
  On<Price>({}, [](Price& price, auto& context) {
    price.amount().Add(-10);
    if (price.item() == "cursed") context.Consume();
  });
  const Price sword = Price::Send(bus, leaf, {.amount = 5, .item = "sword"});
  EXPECT_EQ(sword.amount().result(), -7);
  EXPECT_FALSE(sword.consumed());
  EXPECT_TRUE(bus.Send(leaf, Price({.item = "cursed"})).consumed());
}

TEST_F(Delivery, BaseListenersHearDerivedEventsInOneOrder) {
  On<Hit>({.priority = kHigh}, [&](const Hit& hit) { Note(hit.amount()); });
  Listen<Burn>("burn");
  Listen<Hit>("hit");
  Listen<Inferno>("inferno");
  Listen<Hit>("root", {.on = root});
  Listen<Inferno>("leaf", {.on = leaf, .priority = kLow});
  const Inferno::Fields fields{.burn = {.hit = {.amount = 4}}};
  Inferno::Send(bus, leaf, fields);
  EXPECT_EQ(Heard(), "leaf root 4 burn hit inferno");
  Inferno::Send(bus, fields);
  EXPECT_EQ(Heard(), "4 burn hit inferno root leaf");
  Burn::Post(bus, GameId{1}, fields.burn);
  Poster poster = bus.MakePoster();
  Burn::Post(poster, leaf, fields.burn);
  bus.Flush();
  EXPECT_EQ(Heard(), "4 burn hit root 4 burn hit");
  Hit::Send(bus, {.amount = 1});
  EXPECT_EQ(Heard(), "1 hit root");
}

TEST_F(Delivery, ABaseListMayChangeWhileADerivedEventIsHeard) {
  Subscription second;
  On<Hit>({.once = true}, [&] {
    second.Unsubscribe();
    for (int i = 0; i < 50; ++i) On<Hit>({.priority = i}, [] {});
  });
  second = Hit::Subscribe(bus, Says("second"));
  Listen<Hit>("third");
  Burn::Send(bus, leaf);
  EXPECT_EQ(Heard(), "third");
}

TEST_F(Delivery, BusesAreIndependent) {
  Bus other;
  Listen<Ping>("here");
  const auto there = Ping::Subscribe(other, Says("there"));
  Ping::Send(other);
  Ping::Send(bus);
  EXPECT_EQ(Heard(), "there here");
}

TEST_F(Delivery, TwoLiveLayoutsUnderOneNameAreAnError) {
  EventType rebuilt = Ping::kType;
  rebuilt.traits.layout += 1;
  EventType namesake = rebuilt;
  namesake.name = "test.Namesake";
  const Ping ping;
  detail::Core& core = *detail::DispatcherOf(bus).core;

  auto subscription = Ping::Subscribe(bus, Says("ping"));
  EXPECT_TRUE(core.Send({rebuilt, &ping}).refused());
  ExpectOneError("test.Ping is in use with two different layouts");
  EXPECT_TRUE(core.Send({namesake, &ping}).refused());
  ExpectOneError("test.Ping and test.Namesake have the same id");
  EXPECT_EQ(Heard(), "");

  subscription.Unsubscribe();
  EXPECT_FALSE(core.Send({rebuilt, &ping}).refused());
}

}  // namespace
}  // namespace eventbus
