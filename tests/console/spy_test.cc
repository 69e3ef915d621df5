// The spy, as a game's tests use it.

#include "eventbus/spy.h"

#include <limits>
#include <optional>
#include <stdexcept>
#include <string>

#include "tests/bus_test.h"
#include "tests/console/game.eventbus.h"
#include "tests/core/events.eventbus.h"
#include "tests/named/samples.h"

namespace eventbus {
namespace {

using combat::OnDamaged;
using combat::Unit;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;
using testing::PrintToString;
using testing::Property;
using testing::SizeIs;

class Spying : public BusTest {
 protected:
  Entity squad = bus.CreateEntity();
  Entity knight = bus.CreateEntity(squad);
};

TEST_F(Spying, RecordsEventsAndTheirTargets) {
  eventbus::Spy<OnDamaged> spy(bus);
  OnDamaged::Send(bus, knight, {.amount = 8});
  EXPECT_THAT(spy.events(), ElementsAre(OnDamaged({.amount = 8})));
  EXPECT_THAT(spy.sends(), ElementsAre(Pair(knight, OnDamaged({.amount = 8}))));

  spy.Clear();
  bus.SetKey(knight, NetId{7});
  OnDamaged::Send(bus, GameId{42});
  OnDamaged::Post(bus);
  OnDamaged::Send(bus, NetId{7});
  OnDamaged::Send(bus, Entity{});
  bus.Flush();
  EXPECT_THAT(spy.targets(), ElementsAre(GameId{42}, NetId{7}, kGlobalOnly));
  EXPECT_EQ(spy.targets()[1], knight);
  for (const SpiedTarget& target : spy.targets()) {
    EXPECT_NE(target, squad);
    EXPECT_NE(target, GameId{7});
  }
  EXPECT_NE(spy.targets()[0], kGlobalOnly);
}

TEST_F(Spying, MissesNothingThatIsConsumedOrStopped) {
  constexpr int kFirst = std::numeric_limits<int>::max();
  On<test::Click>({.on = knight, .priority = kFirst}, [](auto&, auto& c) { c.Consume(); });
  On<test::Alarm>({.on = knight}, [](auto&, auto& c) { c.StopImmediatePropagation(); });
  const Spy<test::Click> clicks(bus);
  const Spy<test::Alarm> alarms(bus, {.on = squad});
  EXPECT_TRUE(test::Click::Send(bus, knight).consumed());
  EXPECT_FALSE(test::Click::Send(bus, squad).consumed());
  test::Alarm::Send(bus, knight);
  EXPECT_THAT(clicks.consumed(), ElementsAre(true, false));
  EXPECT_THAT(alarms.targets(), ElementsAre(knight));
}

TEST_F(Spying, GoesOnAfterTheGameEndsEveryListener) {
  const Spy<OnDamaged> spy(bus);
  bus.UnsubscribeAll<OnDamaged>();
  OnDamaged::Send(bus, knight);
  OnDamaged::Post(bus);
  bus.Flush();
  EXPECT_THAT(spy.targets(), ElementsAre(knight, kGlobalOnly));
}

TEST_F(Spying, ACollectorIsAsItWasFinallyAnswered) {
  const Spy<reflect::Quote> spy(bus);
  On<reflect::Quote>({.priority = std::numeric_limits<int>::min()}, [&](auto& e, auto& context) {
    if (e.item() == "sword") static_cast<void>(reflect::Haggle::Send(bus, knight, {{.price = 1}}));
    e.price().Multiply(2);
    if (e.item() == "sword") context.Consume();
  });
  static_cast<void>(reflect::Quote::Send(bus, knight, {.price = 5, .item = "sword"}));
  EXPECT_THAT(spy.events(), ElementsAre(reflect::Quote({.price = 10, .item = "sword"}),
                                        reflect::Quote({.price = 2})));
  EXPECT_TRUE(spy.events()[0].consumed());
  EXPECT_FALSE(spy.events()[1].consumed());
}

TEST_F(Spying, ADerivedEventIsRecordedAsItsBaseInTheOrderOfSending) {
  Spy<test::Hit> hits(bus);
  Spy<test::Burn> burns(bus);
  On<test::Burn>({.on = knight}, [&] { test::Hit::Send(bus, {.amount = 2}); });
  for (int round = 0; round < 2; ++round) {  // The bus takes a quicker way the second time.
    test::Inferno::Send(bus, knight, {{{.amount = 1}, 9}});
    EXPECT_THAT(hits.events(), ElementsAre(test::Hit({.amount = 1}), test::Hit({.amount = 2})));
    EXPECT_THAT(burns.events(), ElementsAre(test::Burn({{.amount = 1}, 9})));
    EXPECT_NE(burns.events().at(0), test::Burn({{.amount = 2}, 9}));
    hits.Clear();
    burns.Clear();
  }
}

TEST_F(Spying, SeesADerivedEventThatTheBusHasSentBefore) {
  On<test::Burn>({}, [] {});
  const auto send_twice = [&] {
    for (int round = 0; round < 2; ++round) {
      test::Burn::Send(bus, knight);
      test::Burn::Send(bus);
    }
  };
  send_twice();
  const Spy<test::Hit> hits(bus);
  send_twice();
  EXPECT_THAT(hits.targets(), ElementsAre(knight, kGlobalOnly, knight, kGlobalOnly));
}

TEST_F(Spying, OnKeepsWhatSuchAListenerWouldHearAndCreatesNothing) {
  const Spy<test::Ping> on_squad(bus, {.on = squad});
  const Spy<test::Ping> on_key(bus, {.on = GameId{42}});
  const Spy<test::Ping> global(bus, {.on = kGlobalOnly});
  test::Ping::Send(bus, knight);
  test::Ping::Send(bus, squad);
  test::Ping::Send(bus, GameId{42});
  test::Ping::Send(bus);
  EXPECT_FALSE(bus.FindEntity(GameId{42}));
  bus.SetKey(knight, GameId{42});
  test::Ping::Send(bus, knight);
  EXPECT_THAT(on_squad.targets(), ElementsAre(squad, kGlobalOnly));
  EXPECT_THAT(on_key.targets(), ElementsAre(GameId{42}, kGlobalOnly, knight));
  EXPECT_THAT(global.targets(), ElementsAre(kGlobalOnly));
}

TEST_F(Spying, AHeldEventIsRecordedOnceWhenItIsReleased) {
  const Spy<OnDamaged> spy(bus);
  Listen<OnDamaged>("now", {.immediate = true});
  {
    const Hold hold(bus);
    OnDamaged::Send(bus);
    EXPECT_EQ(Heard(), "now");
    EXPECT_THAT(spy.events(), IsEmpty());
  }
  EXPECT_THAT(spy.events(), SizeIs(1));
}

TEST_F(Spying, RecordsChangesAndTheEndOfAnEntity) {
  Unit& unit = bus.Add<Unit>(knight, {.health = 100});
  const Spy<Unit::HealthChanged> health(bus);
  const Spy<Unit::KillsChanged> silent(bus, {.on = knight});
  const Spy<Changed<Unit>> changed(bus);
  const Spy<Removed> removed(bus, {.on = squad});
  const Spy<BeforeDestroy> doomed(bus);
  unit.set_health(60);
  unit.set_kills(1);
  EXPECT_THAT(health.events(), ElementsAre(Unit::HealthChanged(100, 60)));
  EXPECT_NE(health.events()[0], Unit::HealthChanged(99, 60));
  EXPECT_THAT(silent.events(), IsEmpty());

  const Spy<Unit::KillsChanged> forced(bus, {.on = knight, .force = true});
  unit.set_kills(2);
  bus.Flush();
  bus.Destroy(knight);
  EXPECT_THAT(forced.events(), ElementsAre(Unit::KillsChanged(1, 2)));
  EXPECT_THAT(changed.events(),
              ElementsAre(Property(&Changed<Unit>::fields, ElementsAre("health", "kills"))));
  EXPECT_THAT(removed.events(), ElementsAre(Property(&Removed::child, knight)));
  EXPECT_THAT(doomed.sends(), ElementsAre(Pair(knight, BeforeDestroy())));
}

TEST_F(Spying, KeepsItsOwnCopyOfANamedEventsArguments) {
  const Named heal("heal");
  const Spy spy(bus, heal);
  auto other = Named("hurt").Subscribe(bus, [] {});
  Named("hurt").Send(bus);
  heal.Send(bus, knight, {25U, std::string(40, 'x')});
  heal.Post(bus, {25, "potion"});
  bus.Flush();
  EXPECT_THAT(spy.events(),
              ElementsAre(Payload{25.0, std::string(40, 'x')}, Payload{25, "potion"}));
  for (const Payload& wrong : {Payload{25}, Payload{26, "potion"}, Payload{25, "poison"}}) {
    EXPECT_NE(spy.events()[1], wrong);
  }
}

TEST_F(Spying, EventsAreEqualFieldByField) {
  using reflect::Everything;
  using Change = void (*)(Everything::Fields&);
  for (const Change change : std::initializer_list<Change>{
           [](auto& f) { --f.u64; }, [](auto& f) { f.level.reset(); },
           [](auto& f) { f.bits[1] = true; }, [](auto& f) { f.path[1].y = 0; },
           [](auto& f) { f.tags.pop_back(); }, [](auto& f) { f.flags = {{1, {.y = 5}}}; },
           [](auto& f) { f.reward = {}; }, [](auto& f) { f.tree.left->label = ""; }}) {
    Everything::Fields fields = reflect::Full();
    EXPECT_EQ(Everything(fields), Everything(reflect::Full()));
    change(fields);
    EXPECT_NE(Everything(fields), Everything(reflect::Full()));
  }
  EXPECT_EQ(OnDamaged({.amount = -0.0F}), OnDamaged({.amount = 0}));
  constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
  EXPECT_EQ(Unit::SpeedChanged(std::nullopt, kNan), Unit::SpeedChanged(std::nullopt, kNan));
  EXPECT_NE(Unit::SpeedChanged(std::nullopt, kNan), Unit::SpeedChanged(0.0F, kNan));
}

TEST_F(Spying, AFailureShowsTargetsAndFields) {
  const Spy<OnDamaged> spy(bus);
  bus.SetKey(knight, GameId{42});
  OnDamaged::Send(bus, GameId{42}, {.amount = 8});
  OnDamaged::Send(bus);
  EXPECT_EQ(PrintToString(spy.sends()),
            "{ (@42 = @entity:2.1, combat.OnDamaged { amount: 8 }), "
            "(@global, combat.OnDamaged { }) }");
  EXPECT_EQ(PrintToString(Payload{25, "potion", true, 1.5, knight}),
            R"({25, "potion", true, 1.5, @entity:2.1})");
}

TEST_F(Spying, TheLibrarysOwnEventsPrintTheirValuesEvenOnceTheModelIsGone) {
  const Spy<Changed<Unit>> changed(bus);
  const Spy<ComponentRemoved<Unit>> lost(bus);
  const Spy<Removed> removed(bus);
  bus.Add<Unit>(knight).set_kills(1);
  bus.Flush();
  bus.Destroy(knight);
  bus.Flush();
  EXPECT_EQ(PrintToString(changed.events()),
            R"({ eventbus.Changed<combat.Unit> { fields: "kills" } })");
  EXPECT_EQ(PrintToString(lost.events()), "{ eventbus.ComponentRemoved<combat.Unit> { } }");
  EXPECT_EQ(PrintToString(removed.events()),
            "{ eventbus.Removed { child { index: 2 generation: 1 } "
            "parent { index: 1 generation: 1 } } }");
  EXPECT_EQ(PrintToString(Unit::HealthChanged(100, 0)),
            "combat.Unit.HealthChanged { previous: 100 value: 0 }");
  EXPECT_EQ(ToText(Unit::SpeedChanged(std::nullopt, 1.5F)), "value: 1.5");
}

TEST_F(Spying, MayBeginEndOrBeClearedAtAnyTime) {
  std::optional<Spy<test::Order>> brief;
  Spy<test::Order> cleared(bus);
  On<test::Order>({}, [&] {
    brief ? brief.reset() : static_cast<void>(brief.emplace(bus));
    cleared.Clear();
  });
  test::Order::Send(bus);
  EXPECT_THAT(brief->events(), IsEmpty());
  test::Order::Send(bus);
  EXPECT_THAT(cleared.events(), IsEmpty());

  std::optional<Bus> other(std::in_place);
  const Spy<OnDamaged> survivor(*other);
  OnDamaged::Send(*other);
  other.reset();
  EXPECT_THAT(survivor.events(), SizeIs(1));
}

#ifdef __cpp_exceptions
TEST_F(Spying, AnEventWhoseListenerThrowsIsRecordedToo) {
  const Spy<test::Order> spy(bus);
  On<test::Order>({}, [&](const test::Order& e, auto& context) {
    if (e.n() == 2) throw std::runtime_error("no");
    EXPECT_THROW(test::Order::Send(bus, {.n = 2}), std::runtime_error);
    context.Consume();
  });
  test::Order::Send(bus, {.n = 1});
  EXPECT_THAT(spy.consumed(), ElementsAre(true, false));
}
#endif

}  // namespace
}  // namespace eventbus
