// A server that sends reliable events to all its clients over ENet on loopback, beside one that
// broadcasts a libprotobuf message in each ENet packet. One operation is an event that every client
// has decoded. All run on one thread, and the `server` variants time the server's share alone.
// In the `datagrams` variants the peer sends each packet at once, in a datagram of its own.

#include <enet/enet.h>

#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "bench/blast.h"
#include "bench/harness.h"
#include "eventbus/enet.h"
#include "eventbus/relay.h"

namespace bench {
namespace {

class RelayGame {
 public:
  explicit RelayGame(int clients) {
    std::unique_ptr<eventbus::EnetTransport> socket = *eventbus::ListenWithEnet({.linger = {}});
    socket_ = socket.get();
    server_.emplace(bus_, std::move(socket));
    for (int i = 0; i < clients; ++i) {
      Client& client = clients_.emplace_back();
      Blast::Subscribe(client.bus, [this](const Blast& blast) { sum += blast.source(); }).Detach();
      client.relay.emplace(client.bus,
                           *eventbus::ConnectWithEnet({.port = socket_->port(), .linger = {}}));
    }
  }

  std::size_t joined() const { return server_->peers().size(); }
  std::uint64_t bytes_sent() const { return socket_->bytes_sent(); }

  void Send() { bus_.Send(blast_); }
  void RunServer() { bus_.Flush(); }
  void RunClients() {
    for (Client& client : clients_) client.bus.Flush();
  }

  std::int64_t sum = 0;

 private:
  struct Client {
    eventbus::Bus bus;
    eventbus::Registration schema = bus.Register(kWireSchema);
    std::optional<eventbus::RelayClient> relay;
  };

  Blast blast_ = OurBlast();
  eventbus::Bus bus_;
  eventbus::EnetTransport* socket_;
  std::optional<eventbus::RelayServer> server_;
  std::deque<Client> clients_;
};

// A message is serialised once for all clients, and carries no type or target. Unless each is
// flushed, ENet packs a tick's packets into shared datagrams, which is this peer at its best.
template <bool kFlushEach>
class ProtobufGame {
 public:
  explicit ProtobufGame(int clients) {
    enet_initialize();
    ENetAddress address{};
    enet_address_set_host_ip(&address, "127.0.0.1");
    server_ = enet_host_create(&address, clients, 1, 0, 0);
    for (int i = 0; i < clients; ++i) {
      clients_.push_back(enet_host_create(nullptr, 1, 1, 0, 0));
      enet_host_connect(clients_.back(), &server_->address, 1, 0);
    }
  }
  ProtobufGame(const ProtobufGame&) = delete;
  ProtobufGame& operator=(const ProtobufGame&) = delete;
  ~ProtobufGame() {
    for (ENetHost* client : clients_) enet_host_destroy(client);
    enet_host_destroy(server_);
    enet_deinitialize();
  }

  std::size_t joined() const { return server_->connectedPeers; }
  std::uint64_t bytes_sent() const { return server_->totalSentData; }

  void Send() {
    if (!blast_.SerializeToString(&bytes_)) return;
    enet_host_broadcast(
        server_, 0, enet_packet_create(bytes_.data(), bytes_.size(), ENET_PACKET_FLAG_RELIABLE));
    if (kFlushEach) enet_host_flush(server_);
  }
  void RunServer() { Service(server_); }
  void RunClients() {
    for (ENetHost* client : clients_) Service(client);
  }

  std::int64_t sum = 0;

 private:
  void Service(ENetHost* host) {
    for (ENetEvent event; enet_host_service(host, &event, 0) > 0;) {
      if (event.type != ENET_EVENT_TYPE_RECEIVE) continue;
      if (decoded_.ParseFromArray(event.packet->data, static_cast<int>(event.packet->dataLength))) {
        sum += decoded_.source();
      }
      enet_packet_destroy(event.packet);
    }
  }

  protobuf::Blast blast_ = TheirBlast();
  protobuf::Blast decoded_;
  std::string bytes_;
  ENetHost* server_;
  std::vector<ENetHost*> clients_;
};

template <class Game, int kClients, bool kServerOnly>
void Broadcast(benchmark::State& state) {
  constexpr int kMostRounds = 1'000'000;  // A run that stalls fails by its sum.
  Game game(kClients);
  for (int round = 0; game.joined() < kClients && round < kMostRounds; ++round) {
    game.RunClients();
    game.RunServer();
  }
  const std::uint64_t bytes_before = game.bytes_sent();
  std::int64_t expected = 0;
  for (auto _ : state) {
    for (int i = 0; i < kBlastsPerTick; ++i) game.Send();
    expected += kBlastSource * kBlastsPerTick * kClients;
    for (int round = 0; game.sum < expected && round < kMostRounds; ++round) {
      game.RunServer();
      if (kServerOnly) state.PauseTiming();
      game.RunClients();
      if (kServerOnly) state.ResumeTiming();
    }
    if (game.sum != expected) break;
  }
  const auto copies = static_cast<double>(expected) / kBlastSource;
  if (!kServerOnly) {
    state.SetLabel(absl::StrFormat("%.1f bytes of UDP payload for each event and client",
                                   static_cast<double>(game.bytes_sent() - bytes_before) / copies));
  }
  Finish(state, game.sum, expected, kBlastsPerTick);
}

template <class Game, class FlushingGame>
Cases CasesOf(const std::string& who) {
  return Cases(who, {
                        {"relay_1", Broadcast<Game, 1, false>},
                        {"relay_1/server", Broadcast<Game, 1, true>},
                        {"relay_1/datagrams", Broadcast<FlushingGame, 1, false>},
                        {"relay_16", Broadcast<Game, 16, false>},
                        {"relay_16/server", Broadcast<Game, 16, true>},
                        {"relay_16/datagrams", Broadcast<FlushingGame, 16, false>},
                        {"relay_64", Broadcast<Game, 64, false>},
                        {"relay_64/server", Broadcast<Game, 64, true>},
                        {"relay_64/datagrams", Broadcast<FlushingGame, 64, false>},
                    });
}

const Cases kOurCases = CasesOf<RelayGame, RelayGame>(kOurs);
const Cases kTheirCases = CasesOf<ProtobufGame<false>, ProtobufGame<true>>("libprotobuf and ENet");

}  // namespace
}  // namespace bench
