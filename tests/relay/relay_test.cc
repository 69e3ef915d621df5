// Routes, ownership and the coming and going of peers, with everyone playing by the rules.

#include "tests/relay/relay_test.h"

#include <stdexcept>
#include <string>
#include <vector>

namespace eventbus {
namespace {

using game::Explosion;
using game::Fire;
using game::Hint;
using game::Moved;
using testing::ElementsAre;
using testing::HasSubstr;

class Relay : public RelayTest {
 protected:
  Machine& HostAndJoin() {
    Host({.on_leave = NotesLeaving()});
    return Join("a");
  }

  Machine& a = HostAndJoin();
  Machine& b = Join("b");
};

TEST_F(Relay, ToClientsIsHeardEverywhereOnce) {
  Explosion::Send(bus, {.value = 1});
  Exchange();
  Exchange();
  EXPECT_EQ(Heard(), "host:1 a:1 b:1");
}

TEST_F(Relay, ToServerIsHeardOnlyThereWithItsSender) {
  std::vector<std::optional<Peer>> senders;
  On<Fire>({}, [&](const Fire&, auto& context) { senders.push_back(context.peer()); });
  Fire::Send(b.bus, {.value = 1});
  Exchange();
  Fire::Send(bus, {.value = 2});
  Exchange();
  EXPECT_EQ(Heard(), "host:1 host:2");
  EXPECT_THAT(senders, ElementsAre(b.relay->self(), std::nullopt));
  EXPECT_EQ(b.relay->self(), Peer{2});
}

TEST_F(Relay, ToOwnerIsHeardOnlyWhereTheOwnerPlays) {
  Hint::Send(bus, Spawn(10, b.relay->self()), {.value = 1});
  Exchange();
  EXPECT_EQ(Heard(), "b:1");
  Hint::Send(bus, Spawn(11, kServer), {.value = 2});
  Hint::Send(bus, Spawn(12), {.value = 3});
  Exchange();
  EXPECT_EQ(Heard(), "host:2 host:3");
}

TEST_F(Relay, OwnershipPassesDownTheTree) {
  const Entity ship = Spawn(1, Peer{1});
  const Entity turret = Spawn(2);
  const Entity barrel = Spawn(3);
  bus.SetParent(turret, ship);
  bus.SetParent(barrel, turret);
  Hint::Send(bus, barrel, {.value = 1});
  server->SetOwner(turret, Peer{2});
  Hint::Send(bus, barrel, {.value = 2});
  Fire::Send(b.bus, NetId{3}, {.value = 3});
  Exchange();
  EXPECT_EQ(Heard(), "host:3 a:1 b:2");
  server->SetOwner(turret, std::nullopt);
  EXPECT_EQ(server->OwnerOf(barrel), Peer{1});
}

TEST_F(Relay, AnEventSentTheWrongWayOrWithNoRouteStaysLocal) {
  Explosion::Send(a.bus, {.value = 1});
  Hint::Send(a.bus, a.bus.EntityFor(NetId{1}), {.value = 2});
  game::Secret::Send(bus, {.value = 3});
  Exchange();
  EXPECT_EQ(Heard(), "a:1 a:2 host:3");
  a.relay.reset();
  Fire::Send(a.bus, {.value = 4});
  EXPECT_EQ(Heard(), "a:4");
}

TEST_F(Relay, AnEventLeavesBeforeLocalListenersRun) {
  std::uint64_t sent_by_then = 0;
  On<Explosion>({.priority = kCritical}, [&] { sent_by_then = server->stats().events_sent; });
  Explosion::Send(bus);
  EXPECT_EQ(sent_by_then, 2U);
}

TEST_F(Relay, TheInstigatorCanBeLeftOut) {
  On<Fire>({}, [&](const Fire&, auto& context) {
    server->SendExcept(context.peer(), context.target(), Explosion({.value = 2}));
  });
  On<Explosion>({.once = true}, [&] { Explosion::Send(bus, {.value = 3}); });
  Spawn(1, a.relay->self());
  Fire::Send(a.bus, NetId{1}, {.value = 1});
  Exchange();
  EXPECT_EQ(Heard(), "host:1 host:2 host:3 a:3 b:2 b:3");
  EXPECT_TRUE(server->SendExcept(Peer{1}, Entity{}, Explosion()).refused());
}

TEST_F(Relay, TargetsAndEntityFieldsTravelAsNetIds) {
  a.bus.CreateEntity();  // So that the handles differ.
  const Entity mine = Spawn(1, a.relay->self());
  const Entity victim = Spawn(2);
  Entity hit;
  On<Fire>({.on = mine}, [&](const Fire& fire) { hit = fire.victim(); });
  Fire::Send(a.bus, a.bus.FindEntity(NetId{1}), {.victim = a.bus.FindEntity(NetId{2})});
  Exchange();
  EXPECT_EQ(hit, victim);
}

TEST_F(Relay, EventsKeepOneOrderAndUnreliableOnesMayBeLost) {
  const auto send = [&] {
    Explosion::Send(bus, {.value = 1});
    Moved::Send(bus, {.value = 2});
    Explosion::Post(bus, {.value = 3});
    bus.Flush();
    Heard();
    a.bus.Flush();
  };
  send();
  EXPECT_EQ(Heard(), "a:1 a:2 a:3");
  network.LoseUnreliablePackets(true);
  send();
  EXPECT_EQ(Heard(), "a:1 a:3");
}

TEST_F(Relay, EventsAreBatchedIntoPacketsThatFit) {
  const RelayStats before = server->stats();
  for (int i = 0; i < 1000; ++i) Explosion::Send(bus, {.value = 100});
  Exchange();
  // An event takes four bytes, and a packet nine more.
  EXPECT_EQ(server->stats().packets_sent - before.packets_sent, 2 * 4U);
  EXPECT_EQ(server->stats().bytes_sent - before.bytes_sent, 2 * (4000U + 4 * 9));
  EXPECT_EQ(a.relay->stats().events_received, 1000U);
}

TEST_F(Relay, AnEventLargerThanAPacketArrivesWholeAndInOrder) {
  std::vector<std::size_t> sizes;
  On<Fire>({}, [&](const Fire& fire) { sizes.push_back(fire.text().size()); });
  std::vector<std::size_t> sent = {1, 1'000'000, 2};
  for (std::size_t size = 1180; size < 1205; ++size) sent.push_back(size);
  for (const std::size_t size : sent) Fire::Send(a.bus, {.text = std::string(size, 'x')});
  Exchange();
  EXPECT_EQ(sizes, sent);
}

TEST_F(Relay, APostedEventOutlivesItsTarget) {
  const Entity ship = Spawn(1, a.relay->self());
  const Entity barrel = Spawn(2);
  bus.SetParent(barrel, ship);
  const Subscription on_entity = Explosion::Subscribe(a.bus, {.on = NetId{2}}, Says("entity"));
  Explosion::Post(bus, barrel, {.value = 1});
  Hint::Post(bus, barrel, {.value = 2});
  bus.Destroy(barrel);
  Exchange();
  EXPECT_EQ(Heard(), "host:1 a:1 a:2 b:1");
}

TEST_F(Relay, APostersEventForALongDeadEntityReachesNobodyButItsOwner) {
  const auto live_and_die = [&](std::optional<Peer> owner) {
    const Entity entity = Spawn(1, owner);
    bus.Destroy(entity);
    for (int i = 0; i < 3; ++i) Exchange();
    return entity;
  };
  const Entity forgotten = live_and_die(a.relay->self());
  const Entity remembered = live_and_die(b.relay->self());
  const Entity hosts = live_and_die(std::nullopt);
  ASSERT_EQ(forgotten.index(), hosts.index());
  Poster poster = bus.MakePoster();
  poster.Post(forgotten, Hint({.value = 1}));
  poster.Post(remembered, Hint({.value = 2}));
  poster.Post(hosts, Hint({.value = 3}));
  Exchange();
  EXPECT_EQ(Heard(), "host:3 b:2");
  ExpectOneError("game.Hint was not relayed: its target died so long ago");
}

TEST_F(Relay, WhatAModelsChangeCausesLeavesInTheSameFlush) {
  On<Changed<game::Fuse>>({}, [&] { Explosion::Send(bus, {.value = 1}); });
  bus.Add<game::Fuse>(bus.CreateEntity()).set_lit(true);
  Exchange();
  EXPECT_EQ(Heard(), "host:1 a:1 b:1");
}

TEST_F(Relay, WhatCannotLeaveIsReported) {
  const auto expect = [&](const std::string& part) {
    ExpectOneError(part);
    now += std::chrono::minutes(1);
  };
  Explosion::Send(bus, bus.CreateEntity());
  expect("game.Explosion was not relayed: its target has no NetId");
  Explosion::Send(bus, {.text = "\xff"});
  expect("\"text\" is not UTF-8");
  Explosion::Send(bus, {.text = std::string(2 << 20, 'x')});
  expect("past max_event_bytes");
  Hint::Send(bus, Spawn(1, Peer{9}));
  expect("peer 9, is away");
  Exchange();
  EXPECT_EQ(Heard(), "host:0 host:0 host:0");
  EXPECT_EQ(server->stats().dropped(Drop::kUnsendable), 4U);
}

TEST_F(Relay, AClientDropsAnEventForAnEntityThatItDoesNotKnow) {
  b.bus.EntityFor(NetId{7});
  Explosion::Send(bus, NetId{7}, {.value = 1});
  Exchange();
  EXPECT_EQ(Heard(), "host:1 b:1");
  EXPECT_EQ(a.relay->stats().dropped(Drop::kUnknownEntity), 1U);
  EXPECT_FALSE(a.bus.FindEntity(NetId{7}));
  ExpectOneError("game.Explosion from the server: its target's NetId has no entity here");
}

TEST_F(Relay, ALeavingClientsLastEventsArriveAndItsNumberIsNotUsedAgain) {
  Fire::Send(a.bus, {.value = 1});
  a.relay.reset();
  Exchange();
  EXPECT_EQ(Heard(), "host:1 left:1:OK");
  Join("c");
  EXPECT_THAT(server->peers(), ElementsAre(Peer{2}, Peer{3}));
}

TEST_F(Relay, AKickedClientIsToldWhyAndHeardNoMore) {
  On<Fire>({}, [&](const Fire&, auto& context) { server->Kick(*context.peer(), "cheating"); });
  Fire::Send(a.bus, {.value = 1});
  Fire::Send(a.bus, {.value = 2});
  Exchange();
  EXPECT_EQ(Heard(), "host:1 left:1:ABORTED");
  EXPECT_EQ(a.relay->state(), RelayClient::State::kLeft);
  Fire::Send(a.bus);
  EXPECT_THAT(Errors(), ElementsAre(HasSubstr("no longer here"), HasSubstr("ended: cheating"),
                                    HasSubstr("game.Fire was not relayed")));
}

TEST_F(Relay, ALongReasonIsCutBetweenCharacters) {
  std::string reason;
  for (int i = 0; i < 200; ++i) reason += "\xe8\xaa\x9e";
  server->Kick(Peer{1}, reason);
  Exchange();
  EXPECT_EQ(a.relay->status(), absl::AbortedError(reason.substr(0, 399)));
  ExpectOneError(reason.substr(0, 399));
}

TEST_F(Relay, AListenerMayDestroyTheRelay) {
  On<Fire>({}, [&] {
    Explosion::Send(bus, {.value = 9});
    server.reset();
  });
  Fire::Send(a.bus, {.value = 1});
  Fire::Send(a.bus, {.value = 2});
  Exchange();
  EXPECT_EQ(Heard(), "host:1 host:9 a:9 b:9");
  EXPECT_EQ(b.relay->state(), RelayClient::State::kLeft);
  EXPECT_TRUE(b.relay->status().ok());
}

TEST_F(Relay, ARelayMayOutliveItsBus) {
  auto brief = std::make_unique<Bus>();
  std::optional<RelayClient> relay(std::in_place, *brief, network.Connect());
  brief->Flush();
  bus.Flush();
  brief.reset();
  relay.reset();
  bus.Flush();
  EXPECT_EQ(Heard(), "left:3:OK");
}

#ifdef __cpp_exceptions
TEST_F(Relay, TheRestOfAPacketSurvivesAListenersException) {
  On<Fire>({.once = true}, [] { throw std::runtime_error("once"); });
  Fire::Send(a.bus, {.value = 1});
  Fire::Send(a.bus, {.value = 2});
  a.bus.Flush();
  EXPECT_THROW(bus.Flush(), std::runtime_error);
  bus.Flush();
  EXPECT_EQ(Heard(), "host:1 host:2");
}

TEST_F(Relay, EventsLeaveThoughEveryFlushThrows) {
  On<game::Secret>({.priority = kHigh}, [] { throw std::runtime_error("always"); });
  Explosion::Send(bus, {.value = 1});
  for (int i = 0; i < 2; ++i) {
    game::Secret::Post(bus);
    EXPECT_THROW(bus.Flush(), std::runtime_error);
  }
  a.bus.Flush();
  EXPECT_EQ(Heard(), "host:1 a:1");
}
#endif

using Handshake = RelayTest;

TEST_F(Handshake, EventsSentBeforeJoiningWaitForIt) {
  Host({.on_join = [&](Peer) { Explosion::Send(bus, {.value = 2}); }});
  Machine& a = Connect("a", {.on_join = [&](Peer self) { Note(static_cast<int>(self.value)); }});
  Fire::Send(a.bus, {.value = 3});
  EXPECT_EQ(a.relay->state(), RelayClient::State::kJoining);
  Exchange();
  Exchange();
  EXPECT_EQ(Heard(), "host:2 1 a:2 host:3");
}

TEST_F(Handshake, AnotherProtocolIsRefusedWithBothNames) {
  Host({.protocol = "tanks 2"});
  const Machine& a = Join("a", {.protocol = "tanks 1"});
  const std::string why = R"(the client's protocol is "tanks 1", and the server's "tanks 2")";
  EXPECT_EQ(a.relay->status(), absl::FailedPreconditionError(why));
  EXPECT_THAT(Errors(), ElementsAre(HasSubstr(why), HasSubstr(why)));
}

TEST_F(Handshake, APeerThatIsNotAdmittedIsNeitherHeardNorSentAnything) {
  const std::string ticket(5000, 't');
  Host({.admit = [&](const Applicant& applicant) {
    Explosion::Send(bus, {.value = 1});
    return applicant.credentials == ticket ? absl::OkStatus()
                                           : absl::PermissionDeniedError("no ticket");
  }});
  Machine& a = Connect("a");
  Fire::Send(a.bus, {.value = 2});
  Exchange();
  Exchange();
  EXPECT_EQ(Heard(), "host:1");
  EXPECT_THAT(Errors(), ElementsAre(HasSubstr("no ticket"), HasSubstr("a join that never came"),
                                    HasSubstr("no ticket")));
  Join("b", {.credentials = ticket});
  EXPECT_THAT(server->peers(), ElementsAre(Peer{2}));
}

TEST_F(Handshake, AFailureIsReportedThoughOnLeaveDestroysTheRelay) {
  Join("a", {.on_leave = [&](const absl::Status&) { machines.front().relay.reset(); }});
  ExpectOneError("nobody answered");
}

TEST_F(Handshake, APeerThatFellBehindIsReportedThoughNoFlushFollows) {
  Host({.limits = {.max_backlog_bytes = 2000}});
  Join("a");
  for (int i = 0; i < 5; ++i) Explosion::Send(bus, {.text = std::string(1000, 'x')});
  server.reset();
  ExpectOneError("max_backlog_bytes (2000) behind");
}

TEST_F(Handshake, AClientSaysWhenNobodyAnswers) {
  Join("a", {.on_leave = [&](const absl::Status& why) { Note(why.ToString()); }});
  EXPECT_EQ(Heard(), "UNAVAILABLE: nobody answered");
  ExpectOneError("nobody answered");
}

}  // namespace
}  // namespace eventbus
