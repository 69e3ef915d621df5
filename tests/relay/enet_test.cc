// The relay over real sockets, on loopback.

#include "eventbus/enet.h"

#include <chrono>
#include <string>
#include <thread>
#include <vector>

#include "tests/relay/relay_test.h"

namespace eventbus {
namespace {

using game::Explosion;
using std::chrono::milliseconds;

class Enet : public RelayTest {
 protected:
  // Both ends are on this thread, so neither can answer while the other lingers.
  void Start(const RelayLimits& limits = {}, milliseconds timeout = milliseconds(30'000)) {
    std::unique_ptr<EnetTransport> socket =
        *ListenWithEnet({.timeout = timeout, .linger = milliseconds(0)});
    port = socket->port();
    Host({.admit =
              [&](const Applicant& applicant) {
                address = applicant.address;
                return absl::OkStatus();
              },
          .on_leave = NotesLeaving(),
          .limits = limits},
         std::move(socket));
  }

  Machine& Dial(const std::string& name) {
    Machine& machine =
        Connect(name, {}, *ConnectWithEnet({.port = port, .linger = milliseconds(0)}));
    ExchangeUntil([&] { return machine.relay->state() == RelayClient::State::kJoined; });
    return machine;
  }

  template <class Condition>
  static void Until(Condition done) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
    while (!done()) {
      ASSERT_LT(std::chrono::steady_clock::now(), deadline);
      std::this_thread::sleep_for(milliseconds(1));
    }
  }

  template <class Condition>
  void ExchangeUntil(Condition done) {
    Until([&] { return Exchange(), done(); });
  }

  std::uint16_t port = 0;
  std::string address;
};

TEST_F(Enet, EventsOfEverySizeArriveInOrder) {
  Start();
  Machine& a = Dial("a");
  EXPECT_THAT(address, testing::StartsWith("127.0.0.1:"));
  std::vector<int> sent;
  std::vector<int> heard;
  const Subscription hear =
      Explosion::Subscribe(a.bus, [&](const Explosion& e) { heard.push_back(e.value()); });
  for (int i = 0; i < 3000; ++i) {
    Explosion::Send(bus, {.value = i, .text = std::string(i == 7 ? 200'000 : i % 50, 'x')});
    sent.push_back(i);
  }
  game::Fire::Send(a.bus);
  ExchangeUntil(
      [&] { return heard.size() == sent.size() && server->stats().events_received == 1; });
  EXPECT_EQ(heard, sent);
}

TEST_F(Enet, AServerListensOnlyOnLoopbackByDefault) {
  Start();
  // A socket that was bound to every address would hold this port on 127.0.0.2 too.
  if (ListenWithEnet({.host = "127.0.0.2"}).ok()) {
    EXPECT_TRUE(ListenWithEnet({.host = "127.0.0.2", .port = port}).ok());
  }
  EXPECT_THAT(ListenWithEnet({.port = port}).status().ToString(),
              testing::HasSubstr("cannot listen on 127.0.0.1:"));
}

TEST_F(Enet, AKickedClientGetsItsLastEventsAndItsPlaceIsUsedAgain) {
  Start();
  const Machine& a = Dial("a");
  Explosion::Send(bus, {.value = 1});
  server->Kick(Peer{1}, "bedtime");
  ExchangeUntil([&] { return a.relay->state() == RelayClient::State::kLeft; });
  EXPECT_EQ(Heard(), "host:1 left:1:ABORTED a:1");
  ExpectOneError("bedtime");
  EXPECT_EQ(Dial("b").relay->self(), Peer{2});
}

TEST_F(Enet, OnlyAClientThatStopsReadingPassesTheBacklog) {
  Start({.max_backlog_bytes = 50'000});
  const Machine& a = Dial("a");
  const Explosion large({.text = std::string(10'000, 'x')});
  for (std::uint64_t count = 1; count <= 20; ++count) {
    bus.Send(large);
    ExchangeUntil([&] { return a.relay->stats().events_received == count; });
  }
  EXPECT_EQ(server->peers().size(), 1U);
  for (int i = 0; i < 20; ++i) {
    bus.Send(large);
    bus.Flush();
  }
  EXPECT_THAT(server->peers(), testing::IsEmpty());
  ExpectOneError("max_backlog_bytes");
}

TEST_F(Enet, ASilentClientIsLost) {
  Start({}, milliseconds(1000));
  Dial("a");
  Until([&] { return bus.Flush(), server->peers().empty(); });
  EXPECT_EQ(Heard(), "left:1:UNAVAILABLE");
  ExpectOneError("it was lost");
}

TEST_F(Enet, ATimeoutThatEnetWouldIgnoreIsRefused) {
  EXPECT_EQ(ListenWithEnet({.timeout = milliseconds(0)}).status(),
            absl::InvalidArgumentError("timeout must be positive"));
}

TEST_F(Enet, AClientSaysWhenNobodyAnswers) {
  const std::unique_ptr<EnetTransport> deaf = *ListenWithEnet();
  const Machine& a =
      Connect("a", {}, *ConnectWithEnet({.port = deaf->port(), .timeout = milliseconds(100)}));
  ExchangeUntil([&] { return a.relay->state() == RelayClient::State::kLeft; });
  ExpectOneError("nobody answered");
}

}  // namespace
}  // namespace eventbus
