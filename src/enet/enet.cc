// A Transport over one ENet host, for a server or a client.

#include "eventbus/enet.h"

#include <enet/enet.h>

#include <algorithm>
#include <chrono>
#include <deque>
#include <span>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"

namespace eventbus {
namespace {

// About the most that ENet sends in one datagram, whose default limit is near 1,400 bytes.
constexpr std::size_t kPacketBytes = 1360;
// ENet itself ignores anything larger, unread. Up to here the relay gets to count and report it.
constexpr std::size_t kLargestPacketHeard = 65'536;
// One channel keeps reliable and unreliable packets in one order.
constexpr std::size_t kChannels = 1;
// ENet counts milliseconds in 32 bits, and cannot compare times that are further apart than this.
constexpr std::chrono::milliseconds kLongestWait = std::chrono::hours(24);

struct HostDeleter {
  void operator()(ENetHost* host) const {
    enet_host_destroy(host);
    enet_deinitialize();
  }
};

struct PacketDeleter {
  void operator()(ENetPacket* packet) const { enet_packet_destroy(packet); }
};

using Host = std::unique_ptr<ENetHost, HostDeleter>;

std::size_t MemoryOf(const ENetPacket& packet) {
  return sizeof(ENetPacket) + sizeof(ENetOutgoingCommand) + packet.dataLength;
}

std::string Describe(const ENetAddress& address) {
  char host[64] = {};
  enet_address_get_host_ip(&address, host, sizeof host);
  return absl::StrCat(host, ":", address.port);
}

class EnetHost final : public EnetTransport {
 public:
  EnetHost(Host host, std::uint16_t port, const EnetOptions& options)
      : slots_(host->peerCount),
        host_(std::move(host)),
        port_(port),
        timeout_(static_cast<enet_uint32>(std::min(options.timeout, kLongestWait).count())),
        linger_(std::min(options.linger, kLongestWait)) {
    host_->maximumPacketSize = kLargestPacketHeard;
  }

  ~EnetHost() override {
    while (!open_.empty()) Close(open_.begin()->first);
    const auto deadline = std::chrono::steady_clock::now() + linger_;
    while (std::ranges::any_of(peers(), IsClosing) && std::chrono::steady_clock::now() < deadline) {
      ENetEvent event;
      if (enet_host_service(host_.get(), &event, 1) > 0) received_.reset(event.packet);
    }
    for (ENetPeer& peer : peers()) enet_peer_disconnect_now(&peer, 0);
  }

  bool Dial(const ENetAddress& address) {
    ENetPeer* peer = enet_host_connect(host_.get(), &address, kChannels, 0);
    if (peer != nullptr) Adopt(*peer, Connection::kToServer);
    is_client_ = true;
    return peer != nullptr;
  }

  std::uint16_t port() const override { return port_; }
  std::uint64_t bytes_sent() const override { return bytes_sent_ + host_->totalSentData; }
  std::size_t max_packet_bytes() const override { return kPacketBytes; }

  std::optional<Arrival> Poll() override {
    // ENet gives up on a datagram that is too long, though good ones may wait behind it.
    constexpr int kMostErrors = 256;
    for (int errors = 0; broken_.empty() && errors < kMostErrors;) {
      ENetEvent event;
      const int result = enet_host_service(host_.get(), &event, 0);
      if (result == 0) return std::nullopt;
      if (result < 0) {
        ++errors;
      } else if (std::optional<Arrival> arrival = Translate(event)) {
        return arrival;
      }
    }
    if (broken_.empty()) return std::nullopt;
    const Arrival arrival{Arrival::Kind::kDisconnected, broken_.front()};
    broken_.pop_front();
    return arrival;
  }

  void Send(Connection connection, std::string_view bytes, Reliability reliability) override {
    ENetPeer* peer = Find(connection);
    if (peer == nullptr || peer->state != ENET_PEER_STATE_CONNECTED) return;
    ENetPacket* packet =
        enet_packet_create(bytes.data(), bytes.size(),
                           reliability == Reliability::kReliable ? ENET_PACKET_FLAG_RELIABLE : 0);
    if (packet == nullptr || enet_peer_send(peer, 0, packet) != 0) {  // Out of memory.
      enet_packet_destroy(packet);
      Close(connection);
      broken_.push_back(connection);
      return;
    }
    // ENet frees a packet when it has been acknowledged, or sent if it is unreliable.
    packet->userData = &SlotOf(*peer);
    packet->freeCallback = [](ENetPacket* freed) {
      static_cast<Slot*>(freed->userData)->backlog -= MemoryOf(*freed);
    };
    SlotOf(*peer).backlog += MemoryOf(*packet);
  }

  void Flush() override {
    enet_host_flush(host_.get());
    bytes_sent_ += std::exchange(host_->totalSentData, 0);
  }

  std::size_t Backlog(Connection connection) const override {
    const ENetPeer* peer = Find(connection);
    return peer == nullptr ? 0 : slots_[peer->incomingPeerID].backlog;
  }

  void Close(Connection connection) override {
    ENetPeer* peer = Find(connection);
    if (peer == nullptr) return;
    Forget(*peer);
    if (peer->state == ENET_PEER_STATE_CONNECTED) {
      enet_peer_disconnect_later(peer, 0);
    } else if (peer->state == ENET_PEER_STATE_CONNECTING) {
      enet_peer_disconnect_now(peer, 0);
    }
  }

 private:
  // What goes with each of ENet's peers, which it uses again for later connections.
  struct Slot {
    std::optional<Connection> connection;
    std::size_t backlog = 0;
  };

  static bool IsClosing(const ENetPeer& peer) {
    return peer.state == ENET_PEER_STATE_DISCONNECT_LATER ||
           peer.state == ENET_PEER_STATE_DISCONNECTING;
  }

  std::span<ENetPeer> peers() const { return {host_->peers, host_->peerCount}; }
  Slot& SlotOf(const ENetPeer& peer) { return slots_[peer.incomingPeerID]; }

  ENetPeer* Find(Connection connection) const {
    const auto found = open_.find(connection);
    return found == open_.end() ? nullptr : found->second;
  }

  void Adopt(ENetPeer& peer, Connection connection) {
    enet_peer_timeout(&peer, 0, timeout_, timeout_);
    SlotOf(peer).connection = connection;
    open_[connection] = &peer;
  }

  void Forget(const ENetPeer& peer) {
    open_.erase(*std::exchange(SlotOf(peer).connection, std::nullopt));
  }

  // Nothing for a connection that has been closed.
  std::optional<Arrival> Translate(const ENetEvent& event) {
    received_.reset(event.packet);
    ENetPeer& peer = *event.peer;
    if (event.type == ENET_EVENT_TYPE_CONNECT && !is_client_) Adopt(peer, Connection{++accepted_});
    const std::optional<Connection> connection = SlotOf(peer).connection;
    if (!connection) return std::nullopt;
    if (event.type == ENET_EVENT_TYPE_RECEIVE) {
      return Arrival{Arrival::Kind::kPacket,
                     *connection,
                     {reinterpret_cast<const char*>(received_->data), received_->dataLength}};
    }
    if (event.type == ENET_EVENT_TYPE_CONNECT) {
      address_ = Describe(peer.address);
      return Arrival{Arrival::Kind::kConnected, *connection, address_};
    }
    Forget(peer);
    return Arrival{Arrival::Kind::kDisconnected, *connection};
  }

  std::vector<Slot> slots_;  // Outlives the host's packets, which point into it.
  Host host_;
  std::uint16_t port_;
  enet_uint32 timeout_;
  std::chrono::milliseconds linger_;
  bool is_client_ = false;
  absl::flat_hash_map<Connection, ENetPeer*> open_;
  std::deque<Connection> broken_;
  std::uint64_t accepted_ = 0;
  std::uint64_t bytes_sent_ = 0;
  std::unique_ptr<ENetPacket, PacketDeleter> received_;
  std::string address_;
};

enum class Role { kServer, kClient };

absl::StatusOr<std::unique_ptr<EnetTransport>> MakeTransport(Role role,
                                                             const EnetOptions& options) {
  // ENet would take 0 to mean its own defaults.
  if (options.timeout.count() <= 0) return absl::InvalidArgumentError("timeout must be positive");
  if (enet_initialize() != 0) return absl::UnavailableError("ENet could not start");
  ENetAddress address{.host = ENET_HOST_ANY, .port = options.port};
  const bool resolved = enet_address_set_host(&address, options.host.c_str()) == 0;
  const bool server = role == Role::kServer;
  Host host(resolved ? enet_host_create(server ? &address : nullptr,
                                        server ? options.max_clients : 1, kChannels, 0, 0)
                     : nullptr);
  if (host == nullptr) {
    enet_deinitialize();
    if (!resolved) return absl::NotFoundError("there is no host \"" + options.host + "\"");
    return absl::UnavailableError(
        server ? absl::StrCat("cannot listen on ", Describe(address),
                              ": the port is in use, or the address is not this machine's")
               : "cannot open a UDP socket");
  }
  const std::uint16_t port = server ? host->address.port : options.port;
  auto transport = std::make_unique<EnetHost>(std::move(host), port, options);
  if (!server && !transport->Dial(address)) {
    return absl::UnavailableError("cannot connect to " + Describe(address));
  }
  return transport;
}

}  // namespace

absl::StatusOr<std::unique_ptr<EnetTransport>> ListenWithEnet(const EnetOptions& options) {
  if (options.max_clients == 0 || options.max_clients > ENET_PROTOCOL_MAXIMUM_PEER_ID) {
    return absl::InvalidArgumentError("max_clients must be from 1 to 4,095");
  }
  return MakeTransport(Role::kServer, options);
}

absl::StatusOr<std::unique_ptr<EnetTransport>> ConnectWithEnet(const EnetOptions& options) {
  if (options.port == 0) return absl::InvalidArgumentError("a client needs the server's port");
  return MakeTransport(Role::kClient, options);
}

}  // namespace eventbus
