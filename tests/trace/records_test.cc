// What a trace says of each kind of send and listener.

#include <memory>
#include <sstream>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "eventbus/dynamic_event.h"
#include "tests/trace/trace_test.h"
#ifndef WITHOUT_WIRE
#include "eventbus/memory_network.h"
#include "eventbus/recording.h"
#include "eventbus/relay.h"
#endif

namespace eventbus {
namespace {

using namespace ::test;    // NOLINT(google-build-using-namespace)
using namespace ::traced;  // NOLINT(google-build-using-namespace)

class Records : public TraceTest {
 protected:
  Records() : TraceTest({.max_depth = 4}) { Trace(); }
};

TEST_F(Records, ShowEachSendWithItsFieldsTargetAndListeners) {
  const Entity knight = bus.EntityFor(GameId{7});
  bus.SetKey(knight, NetId{9});
  At<Ping>("wide", {}, [&](const Ping& ping) { Pong::Send(bus, {.n = ping.n() + 1}); });
  At<Ping>("own", {.on = knight, .priority = kHigh, .once = true});
  At<Pong>("global", {.on = kGlobalOnly});
  Ping::Send(bus, knight, {.n = 1});
  Ping::Send(bus, Mask{3});
  EXPECT_EQ(Log(), R"(
test.Ping { n: 1 } to entity 1.1 (GameId{7}, NetId{9})
  own:1, on entity 1.1, priority 150, once
  wide:1
    test.Pong { n: 2 }
      global:1, global only
test.Ping to Mask{3}
  wide:1
    test.Pong { n: 1 }
      global:1, global only
)");
}

TEST_F(Records, ShowSendsThatWereRefusedOrUnheard) {
  const auto schema = bus.Register(kEventsSchema);
  const Entity dead = bus.CreateEntity();
  At<Pong>("elsewhere", {.on = bus.CreateEntity()});
  At<Order>("loop", {}, [&] { Order::Send(bus); });
  bus.Destroy(dead);
  Ping::Send(bus);
  Pong::Send(bus, GameId{1});
  EXPECT_TRUE(Ping::Send(bus, dead).refused());
  EXPECT_TRUE(Ping::Send(bus, Entity{}).refused());
  EXPECT_TRUE(Named("heal").Send(bus, dead).refused());
  EXPECT_TRUE(DynamicEvent(bus, "test.Say").Send(dead).refused());
  Poke::Send(bus, Mask{-1});
  Order::Send(bus);
  EXPECT_EQ(Errors().size(), 2U);
  EXPECT_EQ(Log(), R"(
eventbus.BeforeDestroy to entity 1.1: no listener ran
test.Ping: no listener ran
test.Pong to GameId{1}: no listener ran
test.Ping to entity 1.1 (dead): refused for want of a live target
test.Ping to the null entity: refused for want of a live target
"heal" to entity 1.1 (dead): refused for want of a live target
test.Say to entity 1.1 (dead): refused for want of a live target
test.Poke: refused with an error
test.Order
  loop:1
    test.Order
      loop:1
        test.Order
          loop:1
            test.Order
              loop:1
                test.Order: refused with an error
)");
}

TEST_F(Records, ShowPostsThatWereRefused) {
  Bus small(Collecting({.max_queued_bytes = 1}));
  const auto schema = small.Register(kEventsSchema);
  const Entity live = small.CreateEntity();
  const Entity dead = small.CreateEntity();
  small.Destroy(dead);
  const Tracer posts(small);
  EXPECT_FALSE(Ping::Post(small, dead, {.n = 1}));
  EXPECT_FALSE(Ping::Post(small, Entity{}));
  EXPECT_FALSE(Named("heal").Post(small, dead, {25}));
  EXPECT_FALSE(DynamicEvent(small, "test.Ping").Set("n", 2).Post(dead));
  EXPECT_FALSE(Ping::Post(small));
  EXPECT_FALSE(Ping::Post(small, live));
  EXPECT_FALSE(Say::Post(small, GameId{1}, {.text = "hi"}));
  ExpectOneError("max_queued_bytes");
  EXPECT_EQ(LogOf(posts), R"(
test.Ping { ... } to entity 2.1 (dead), posted: refused for want of a live target
test.Ping { ... } to the null entity, posted: refused for want of a live target
"heal" { 25 } to entity 2.1 (dead), posted: refused for want of a live target
test.Ping { n: 2 } to entity 2.1 (dead), posted: refused for want of a live target
test.Ping { ... }, posted: refused by a full queue
test.Ping { ... } to entity 1.1, posted: refused by a full queue
test.Say { text: "hi" } to GameId{1}, posted: refused by a full queue
)");
}

TEST_F(Records, SpellAnEntityInAFieldAsATarget) {
  const Entity knight = bus.CreateEntity();
  Fire::Send(bus, knight, {.at = {knight, Entity{}}});
  EXPECT_EQ(Log(), R"(
traced.Fire { at: entity 1.1 at: the null entity } to entity 1.1: no listener ran
)");
}

TEST_F(Records, ShowWhereASendCameFrom) {
  At<Ping>("a");
  At<Order>("b", {}, [&] { Ping::Post(bus, {.n = 5}); });
  Ping::Post(bus, {.n = 1});
  Ping::Post(bus, {.n = 2});
  Ping::Post(bus, GameId{1}, {.n = 3});
  Order::Send(bus);
  std::thread([poster = bus.MakePoster()]() mutable {
    Ping::Post(poster, {.n = 6});
    Named("done").Post(poster);
  }).join();
  bus.Flush();
  EXPECT_EQ(Log(), R"(
test.Order
  b:1
test.Ping { n: 1 }, posted
  a:1
test.Ping { n: 2 }, posted
  a:1
test.Ping { n: 3 } to GameId{1}, posted
  a:1
test.Ping { n: 5 }, posted by a listener
  a:1
test.Ping { n: 6 }, from a thread
  a:1
"done", from a thread: no listener ran
)");
}

TEST_F(Records, ShowAHeldEventWhenItIsSentAndWhenItIsReleased) {
  At<Ping>("late");
  At<Ping>("early", {.immediate = true});
  {
    const Hold hold(bus);
    Ping::Send(bus);
    Order::Send(bus);
  }
  EXPECT_EQ(tracer->Stats().back().sends, 1U);
  EXPECT_EQ(Log(), R"(
test.Ping: held
test.Ping, for immediate listeners
  early:1, immediate
test.Order: no listener ran
test.Ping, released
  late:1
)");
}

#ifndef WITHOUT_WIRE
TEST_F(Records, ShowPeersAndRecordings) {
  const auto schema = bus.Register(kTracedSchema);
  At<Fire>("gun");
  std::stringbuf file;
  {
    auto recorder =
        Recorder::Create(bus, std::make_unique<std::ostream>(&file), {.inputs = Inputs<Fire>()});
    MemoryNetwork network;
    const RelayServer server(bus, network.Listen());
    Bus remote;
    const auto remote_schema = remote.Register(kTracedSchema);
    const RelayClient client(remote, network.Connect());
    Fire::Send(remote);
    for (Bus* each : {&remote, &bus, &remote, &bus}) each->Flush();
  }
  auto player = Player::Open(bus, std::make_unique<std::istream>(&file));
  Fire::Send(bus);
  while (player->PlayTick()) bus.Flush();
  EXPECT_EQ(Log(), R"(
traced.Fire, from peer 1
  gun:1
traced.Fire: kept from listeners by a relay or a player
traced.Fire, from a recording, from peer 1
  gun:1
)");
}
#endif

TEST_F(Records, ShowWhoStoppedOrConsumed) {
  const Entity parent = bus.CreateEntity();
  const Entity child = bus.CreateEntity(parent);
  At<Click>("stop", {.on = child}, [](const Click&, auto& c) { c.StopPropagation(); });
  At<Click>("next", {.on = child});
  At<Click>("halt", {.on = child}, [](const Click&, auto& c) { c.StopImmediatePropagation(); });
  At<Click>("skipped", {.on = child});
  At<Click>("above", {.on = parent});
  At<Click>("eat", {}, [](const Click&, auto& c) { c.Consume(); });
  At<Click>("starved");
  Click::Send(bus, child);
  EXPECT_EQ(Log(), R"(
test.Click to entity 2.1: stopped; consumed
  stop:1, on entity 2.1: stopped it
  next:1, on entity 2.1
  halt:1, on entity 2.1: stopped it at once
  eat:1: consumed it
)");
}

#ifdef __cpp_exceptions
TEST_F(Records, ShowWhoThrew) {
  At<Ping>("outer", {}, [&] { Pong::Send(bus); });
  At<Pong>("inner", {}, [] { throw std::runtime_error("no"); });
  EXPECT_THROW(Ping::Send(bus), std::runtime_error);
  Say::Send(bus);
  EXPECT_EQ(Log(), R"(
test.Ping: ended by an exception
  outer:1: threw
    test.Pong: ended by an exception
      inner:1: threw
test.Say: no listener ran
)");
}
#endif

TEST_F(Records, ShowEachContributionToACollector) {
  At<Damage>("rage", {}, [](Damage& e) { e.amount().Add(5), e.amount().Multiply(1.5); });
  At<Critical>("luck", {}, [](Critical& e) { e.chance().Add(1000); });
  At<Critical>("charm", {}, [](Critical& e) { e.chance().Add(0.1F); });
  At<Damage>("idle");
  At<Damage>("curse", {}, [](Damage& e) { e.amount().Multiply(1.1), e.set_type(""); });
  At<Damage>("wall", {}, [](Damage& e) { e.amount().PostAdd(-40), e.mutable_marks() = {1, 2}; });
  At<Damage>("tag", {}, [](Damage& e) { e.mutable_marks().push_back(3); });
  EXPECT_EQ(Critical::Send(bus, {.damage = {.amount = 10, .type = "cut"}}).amount().result(), 0);
  EXPECT_EQ(Log(), R"(
traced.Critical { damage { amount: 10 type: "cut" } }: )"
                   R"(chance = 0 + 1000.1 = 1000.1; )"
                   R"(amount = (10 + 5) * 1.65 - 40 = -15, clamped to 0; )"
                   R"(type: ""; marks: 1 marks: 2 marks: 3
  rage:1: amount Add(5); amount Multiply(1.5)
  luck:1: chance Add(1000)
  charm:1: chance Add(0.1)
  idle:1
  curse:1: amount Multiply(1.1); type: "cut" -> type: ""
  wall:1: amount PostAdd(-40); no marks -> marks: 1 marks: 2
  tag:1: appended marks: 3
)");
}

TEST_F(Records, ShowChangesWithTheirValues) {
  Unit& unit = bus.Add<Unit>(bus.CreateEntity(), {.health = 9});
  At<Unit::HealthChanged>("clamp", {}, [&] { unit.set_health(0); });
  unit.set_health(-1);
  unit.set_kills(1);
  unit.set_goal({.x = 2});
  unit.set_say("go");
  unit.worn().Add("hat");
  bus.Flush();
  EXPECT_EQ(Log(), R"(
eventbus.ComponentAdded<traced.Unit> to entity 1.1: no listener ran
traced.Unit.HealthChanged { previous: 9 value: -1 } to entity 1.1
  clamp:1
    traced.Unit.HealthChanged { previous: -1 value: 0 } to entity 1.1: waits its turn
traced.Unit.HealthChanged { previous: -1 value: 0 } to entity 1.1
  clamp:1
traced.Unit.GoalChanged { value { x: 2 } } to entity 1.1: no listener ran
traced.Unit.SayChanged { value: "go" } to entity 1.1: no listener ran
eventbus.ComponentAdded<traced.Armor> to entity 2.1: no listener ran
eventbus.NameChanged to entity 2.1: no listener ran
eventbus.AddedToParent to entity 2.1: no listener ran
eventbus.Added { child: entity 2.1 parent: entity 1.1 key: "hat" } to entity 2.1: no listener ran
traced.Unit.WornChanged to entity 1.1: no listener ran
eventbus.Changed<traced.Unit> { fields: "health" fields: "kills" fields: "goal" fields: "say" )"
                   R"(fields: "worn" } to entity 1.1: no listener ran
)");
}

TEST_F(Records, ShowNamedEventsAndSendsByName) {
  const auto schema = bus.Register(kEventsSchema);
  const Entity alice = bus.CreateEntity();
  Named("heal").Subscribe(bus, [] {}, {"any", 1}).Detach();
  At<Ping>("typed");
  Named("heal").Send(bus, {25, 0.1, true, "potion", alice});
  DynamicEvent(bus, "test.Ping").Set("n", 4).Send(alice);
  EXPECT_EQ(Log(), R"(
"heal" { 25, 0.1, true, "potion", entity 1.1 }
  any:1
test.Ping { n: 4 } to entity 1.1
  typed:1
)");
}

TEST_F(Records, LeaveOutListenersThatDidNotRun) {
  const Entity bare = bus.CreateEntity();
  const Entity armored = bus.CreateEntity();
  Unit& unit = bus.Add<Unit>(armored);
  bus.Add<Armor>(armored);
  Trace({.events = {"test.Ping", "eventbus.Added", "heal"}});
  Subscription paused = Ping::Subscribe(bus, [] {});
  paused.Pause();
  At<Ping>("wide", {.with = With<Armor>()});
  At<Ping>("bare", {.on = bare, .with = With<Armor>()});
  At<Ping>("armored", {.on = armored, .with = With<Armor>()});
  const auto spare = unit.spare().Subscribe<Added>([] {});
  const auto misfit = Named("heal").Subscribe(bus, [](int) {});
  Ping::Send(bus, bare);
  Ping::Send(bus, armored);
  Ping::Send(bus);
  Named("heal").Send(bus);
  unit.worn().Add("hat");
  ExpectOneError("was skipped");
  EXPECT_EQ(Log(), R"(
test.Ping to entity 1.1: no listener ran
test.Ping to entity 2.1
  wide:1
  armored:1, on entity 2.1
test.Ping
  armored:1, on entity 2.1
"heal": no listener ran
eventbus.Added { child: entity 3.1 parent: entity 2.1 key: "hat" } to entity 3.1: no listener ran
)");
}

struct Deaf {
  void Hear() {}
};

TEST_F(Records, NameTheCallerOfEveryWayToSubscribe) {
  const auto schema = bus.Register(kEventsSchema);
  Unit& unit = bus.Add<Unit>(bus.CreateEntity());
  const Named named("named");
  const SubscribeOptions options;
  const auto hear = [] {};
  Deaf deaf;
  const std::uint32_t first_line = __LINE__ + 2;
  const Subscription all[] = {
      bus.Subscribe<Added>(hear),
      bus.Subscribe<Added>(options, hear),
      bus.Subscribe<Added, &Deaf::Hear>(deaf),
      bus.Subscribe<Added, &Deaf::Hear>(options, deaf),
      Added::Subscribe(bus, hear),
      Added::Subscribe(bus, options, hear),
      Added::Subscribe<&Deaf::Hear>(bus, deaf),
      Added::Subscribe<&Deaf::Hear>(bus, options, deaf),
      unit.Subscribe<Added>(hear),
      unit.Subscribe<Added>(options, hear),
      unit.Subscribe<Added, &Deaf::Hear>(deaf),
      unit.Subscribe<Added, &Deaf::Hear>(options, deaf),
      unit.worn().Subscribe<Added>(hear),
      named.Subscribe(bus, hear),
      named.Subscribe(bus, options, hear),
      named.Subscribe<&Deaf::Hear>(bus, deaf),
      named.Subscribe<&Deaf::Hear>(bus, options, deaf),
      DynamicEvent::Subscribe(bus, "test.Ping", hear),
      DynamicEvent::Subscribe(bus, "test.Ping", options, hear),
  };

  std::uint32_t line = first_line;
  for (const auto& listeners :
       {ListenersOf<Added>(bus), ListenersOf(bus, named), ListenersOf<Ping>(bus)}) {
    for (const ListenerInfo& listener : listeners) {
      EXPECT_EQ(listener.line, line++);
      EXPECT_THAT(listener.file, testing::EndsWith("records_test.cc"));
      EXPECT_THAT(listener.function, testing::HasSubstr("TestBody"));
    }
  }
  EXPECT_EQ(line - first_line, std::size(all));

  const auto next = bus.Next<Pong>();
  EXPECT_EQ(ListenersOf<Pong>(bus).at(0).line, __LINE__ - 1U);
}

TEST_F(Records, ShortenAPlaceToItsFileAndFunction) {
  const std::pair<const char*, const char*> cases[] = {
      {"void game::{anonymous}::Hud::Open(int)", "Hud::Open"},
      {"void (anonymous namespace)::Open(std::pair<int, int>)", "Open"},
      {"const std::map<a::B, int> *Hud<T>::Find() const [T = int]", "Hud::Find"},
      {"main()::<lambda(auto:1&)>", "main"},
      {"auto main()::(anonymous class)::operator()() const", "main"},
      {"void __cdecl Hud::operator()(void)", "Hud"},
      {"on hit", "on hit"}};
  for (const auto& [function, brief] : cases) {
    const auto subscription = Ping::Subscribe(bus, [] {}, {"C:\\game/src\\hud.cc", 41, function});
    Ping::Send(bus);
    EXPECT_EQ(Log(), std::string("\ntest.Ping\n  hud.cc:41 in ") + brief + "\n");
  }
}

TEST_F(Records, KeepTheirPlacesWhileManyOthersComeAndGo) {
  const auto churn = [&](const char* file) {
    for (std::uint32_t line = 0; line < 40'000; ++line) {
      Ping::Subscribe(bus, [] {}, {file, line}).Unsubscribe();
    }
  };
  churn("before");
  At<Ping>("old");
  churn("after");
  At<Ping>("new");
  Ping::Send(bus);
  EXPECT_EQ(Log(), "\ntest.Ping\n  old:1\n  new:1\n");
}

}  // namespace
}  // namespace eventbus
