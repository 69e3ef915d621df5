// What a server does with a client that breaks the rules. The packets are written out by hand, so
// these tests also pin the protocol's bytes.

#include <algorithm>
#include <memory>
#include <string>

#include "eventbus/wire.h"
#include "tests/relay/relay_test.h"

namespace eventbus {
namespace {

using game::Explosion;
using game::Fire;
using std::chrono::seconds;
using testing::ElementsAre;
using testing::HasSubstr;
using namespace std::string_literals;  // NOLINT(google-build-using-namespace)

const std::string& Hello() {
  static const std::string hello = "\1EVBS\1\0\0"s;
  return hello;
}

std::string Varint(std::size_t value) {
  const char low = static_cast<char>(value & 0x7f);
  return value < 0x80 ? std::string{low} : static_cast<char>(low | 0x80) + Varint(value >> 7);
}

// A packet of one event. Flag 1 says that `target` is there, and 2 that it has died.
std::string Packet(std::uint64_t type, const std::string& payload, char flags = 0,
                   const std::string& target = "") {
  std::string packet = {'\4', flags};
  for (int byte = 0; byte < 8; ++byte) packet += static_cast<char>(type >> 8 * byte);
  return packet + target + Varint(payload.size()) + payload;
}

std::string FirePacket(int value) {
  return Packet(Fire::kTraits.id, Encode(Fire({.value = value})));
}

class Distrust : public RelayTest {
 protected:
  void Start(const RelayLimits& limits = {}, const std::string& hello = Hello()) {
    Host({.on_leave = NotesLeaving(), .limits = limits});
    raw = network.Connect();
    Send(hello);
  }

  void Queue(const std::string& packet) {
    raw->Send(Connection::kToServer, packet, Reliability::kReliable);
  }

  void Send(const std::string& packet) {
    Queue(packet);
    bus.Flush();
  }

  std::uint64_t Dropped(Drop reason) { return server->stats().dropped(reason); }

  std::unique_ptr<Transport> raw;
};

TEST_F(Distrust, EachBadPacketIsDroppedCountedAndReported) {
  Start();
  Spawn(1, Peer{1});
  Spawn(2, Peer{2});
  Spawn(3);
  game::Shell deep;
  for (int i = 0; i < 150; ++i) deep = game::Shell{.inner = std::move(deep)};
  const std::uint64_t fire = Fire::kTraits.id;
  const struct {
    std::string packet;
    Drop reason;
    const char* report;
  } cases[] = {
      {Packet(Explosion::kTraits.id, ""), Drop::kWrongDirection, "only TO_SERVER"},
      {Packet(game::Hint::kTraits.id, "", 1, "\1"), Drop::kWrongDirection, "game.Hint from peer 1"},
      {Packet(game::Secret::kTraits.id, ""), Drop::kWrongDirection, "only TO_SERVER"},
      {Packet(fire, "", 1, "\2"), Drop::kNotOwner, "does not own its target"},
      {Packet(fire, "", 1, "\3"), Drop::kNotOwner, "does not own its target"},
      {Packet(fire, "", 1, "\4"), Drop::kUnknownEntity, "has no entity"},
      {Packet(fire, "\x1a\2\x08\4"), Drop::kUnknownEntity, "NetId{4}"},
      {Packet(fire, "", 2), Drop::kUnknownEntity, "its target is dead"},
      {Packet(0xabc, ""), Drop::kUnknownType, "event 0000000000000abc"},
      {Packet(IdOf("eventbus.BeforeDestroy"), "", 1, "\1"), Drop::kUnknownType, "Bus::Register"},
      {Packet(game::Steer::kTraits.id, ""), Drop::kMalformed, "its scope"},
      {Packet(fire, "\x12\1\xff"), Drop::kMalformed, "not UTF-8"},
      {Packet(fire, Encode(Fire({.shell = deep}))), Drop::kMalformed, "more than 100 deep"},
      {"\4\4\0"s, Drop::kMalformed, "malformed"},
      {"", Drop::kMalformed, "no events"},
      {Hello(), Drop::kMalformed, "no events"},
      {std::string(1201, '\4'), Drop::kOversized, "larger than the transport's packets"},
  };
  for (const auto& [packet, reason, report] : cases) {
    SCOPED_TRACE(report);
    const std::uint64_t before = Dropped(reason);
    Send(packet);
    EXPECT_EQ(Dropped(reason), before + 1);
    ExpectOneError(report);
    now += seconds(60);
  }
  EXPECT_FALSE(bus.FindEntity(NetId{4}));
  Send(Packet(fire, "\x08\7", 1, "\1"));
  EXPECT_EQ(Heard(), "host:7");
}

TEST_F(Distrust, APacketCutAnywhereGivesOnlyItsWholeEvents) {
  Start();
  const std::string packet = FirePacket(1) + "\4\2\x08\2";
  for (std::size_t size = 0; size <= packet.size(); ++size) {
    Send(packet.substr(0, size));
    const bool has_first = size >= FirePacket(1).size();
    EXPECT_EQ(Heard(), size == packet.size() ? "host:1 host:2" : has_first ? "host:1" : "");
  }
  EXPECT_EQ(Dropped(Drop::kMalformed), packet.size() - 1);
  server.reset();
  EXPECT_EQ(Errors().size(), 2U);
}

TEST_F(Distrust, AnEventWithNoTargetReachesNoListenerOnAnEntity) {
  Start();
  Listen<Fire>("entity", {.on = Spawn(2, Peer{2})});
  Listen<Fire>("global", {.on = kGlobalOnly});
  Send(FirePacket(1));
  EXPECT_EQ(Heard(), "host:1 global");
}

TEST_F(Distrust, AClientCannotSendARecordingsMarkOfADeadEntity) {
  Start();
  On<Fire>({}, [&](const Fire& fire) { Note(fire.victim() ? "dead" : "null"); });
  Send(Packet(Fire::kTraits.id, "\x1a\x02\x10\x01"));
  EXPECT_EQ(Heard(), "host:0 null");
}

TEST_F(Distrust, EndlessPartsAreDroppedAndTheNextEventIsHeard) {
  Start({.max_event_bytes = 20'000});
  for (int i = 0; i < 100; ++i) Queue('\5' + std::string(1000, 'x'));
  Queue("\6");
  Send(FirePacket(1));
  EXPECT_EQ(Heard(), "host:1");
  ExpectOneError("past max_event_bytes");
}

TEST_F(Distrust, AFloodIsCutOffWithoutFloodingTheLogOrHarmingOthers) {
  Start({.max_events_per_second = 100});
  Machine& b = Join("b");
  for (int i = 0; i < 1000; ++i) Queue(FirePacket(1));
  Fire::Send(b.bus, {.value = 2});
  Exchange();
  EXPECT_EQ(server->stats().events_received, 101U);
  EXPECT_EQ(Dropped(Drop::kTooFast), 900U);
  EXPECT_THAT(Heard(), testing::EndsWith("host:2"));
  ExpectOneError("past max_events_per_second");
  now += seconds(10);
  Send(FirePacket(3));
  EXPECT_EQ(Heard(), "host:3");
  ExpectOneError("(and 898 more of this kind)");
}

TEST_F(Distrust, AFloodOfBytesIsCutOffToo) {
  Start({.max_bytes_per_second = 10'000});
  for (int i = 0; i < 10; ++i) {
    Queue(Packet(Fire::kTraits.id, Encode(Fire({.text = std::string(1000, 'x')}))));
  }
  bus.Flush();
  EXPECT_EQ(server->stats().events_received, 9U);
  ExpectOneError("past max_bytes_per_second");
}

TEST_F(Distrust, OneFlushTakesALimitedNumberOfPackets) {
  Start({.max_packets_per_flush = 2});
  for (int i = 1; i <= 3; ++i) Queue(FirePacket(i));
  bus.Flush();
  EXPECT_EQ(Heard(), "host:1 host:2");
  bus.Flush();
  EXPECT_EQ(Heard(), "host:3");
}

TEST_F(Distrust, APeerThatDoesNotReadIsDisconnectedEvenBetweenFlushes) {
  Start({.max_backlog_bytes = 50'000});
  for (int i = 0; i < 1000; ++i) Explosion::Send(bus, {.text = std::string(1000, 'x')});
  EXPECT_LT(server->stats().bytes_sent, 53'000U);
  Heard();
  bus.Flush();
  EXPECT_EQ(Heard(), "left:1:RESOURCE_EXHAUSTED");
  ExpectOneError("max_backlog_bytes (50000) behind");
}

TEST_F(Distrust, APeerThatNeverSaysHelloIsNotHeardAndIsDisconnected) {
  Start({}, FirePacket(1));
  ExpectOneError("the sender has not joined");
  Explosion::Send(bus, {.value = 2});
  now += seconds(11);
  bus.Flush();
  EXPECT_EQ(Heard(), "host:2");
  EXPECT_EQ(server->stats().events_sent, 0U);
  ExpectOneError("handshake_timeout");
}

TEST_F(Distrust, AnotherVersionOfTheRelayIsToldWhyItIsRefused) {
  Start({}, "\1EVBS\2whatever version 2 says");
  const std::string why = "speaks version 2 of the relay's protocol, and the server version 1";
  ExpectOneError(why);
  EXPECT_EQ(raw->Poll()->kind, Arrival::Kind::kConnected);
  EXPECT_EQ(raw->Poll()->bytes, "\3\x09the client " + why);
  EXPECT_EQ(raw->Poll()->kind, Arrival::Kind::kDisconnected);
}

TEST_F(Distrust, APeersWordsStayOnOneLineOfTheLog) {
  Start();
  Send("\3\2bye\n\x1b[2J");
  EXPECT_THAT(Errors(), ElementsAre(HasSubstr("ended: bye\\n\\x1b[2J")));
}

TEST_F(Distrust, AConnectionThatIsLostIsReported) {
  Start();
  raw.reset();
  bus.Flush();
  EXPECT_EQ(Heard(), "left:1:UNAVAILABLE");
  ExpectOneError("it was lost, with any events that were under way");
}

}  // namespace
}  // namespace eventbus
