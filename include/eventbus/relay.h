// Joins a server's bus to its clients', so that events with a `route` cross the network. Link
// eventbus::wire, and see docs/networking.md.
//
// A relay works inside Bus::Flush: it delivers what has arrived before the queue, and sends what
// has gathered after it. It can receive only the events of a registered schema. A relay and its bus
// may end in either order, and a listener or a callback may destroy the relay.
#ifndef EVENTBUS_RELAY_H_
#define EVENTBUS_RELAY_H_

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "eventbus/bus.h"
#include "eventbus/detail/layer_handle.h"
#include "eventbus/detail/wire_api.h"
#include "eventbus/peer.h"
#include "eventbus/transport.h"

namespace eventbus {

struct RelayLimits {
  // Of one encoded event, in either direction.
  std::size_t max_event_bytes = std::size_t{1} << 20;
  // A peer that is further behind than this is disconnected.
  std::size_t max_backlog_bytes = std::size_t{16} << 20;
  // What a server takes from each client. A second's worth may come at once.
  std::size_t max_events_per_second = 10'000;
  std::size_t max_bytes_per_second = std::size_t{4} << 20;
  // The rest wait in the transport, so that a flood cannot keep Flush from returning.
  std::size_t max_packets_per_flush = 65'536;
  std::chrono::milliseconds handshake_timeout{10'000};
  // The least time between two reports of one kind of Drop.
  std::chrono::milliseconds report_interval{10'000};
  // What these times are read from.
  std::function<std::chrono::steady_clock::time_point()> clock = std::chrono::steady_clock::now;
};

// Why an event, a packet or a connection was given up.
enum class Drop : std::uint8_t {
  kMalformed,       // Cut short, nested too deeply, not UTF-8, or against its scope.
  kOversized,       // Past max_event_bytes, or past the transport's packet size.
  kUnknownType,     // In no registered schema.
  kWrongDirection,  // Its route does not lead here.
  kUnknownEntity,   // Its target, or an entity in a field, has a NetId that this bus lacks.
  kNotOwner,        // Its target is not the sender's.
  kTooFast,         // Past max_events_per_second or max_bytes_per_second.
  kNotAdmitted,     // It came from a peer that has not joined, or no longer is.
  kUnsendable,      // One of this bus's own events could not leave.
  kConnection,      // A connection was refused, lost, timed out or too far behind.
};

struct RelayStats {
  std::uint64_t events_sent = 0;  // Once for each peer that it was sent to.
  std::uint64_t events_received = 0;
  std::uint64_t packets_sent = 0;
  std::uint64_t bytes_sent = 0;  // Without the transport's own headers.
  std::array<std::uint64_t, static_cast<std::size_t>(Drop::kConnection) + 1> drops{};

  std::uint64_t dropped(Drop reason) const { return drops[static_cast<std::size_t>(reason)]; }
};

// A client that speaks the server's protocol, and asks to join.
struct Applicant {
  Peer peer{};  // Who it will be.
  std::string address{};
  std::string credentials{};  // Whatever it chose to send.
};

struct ServerOptions {
  // The game's own name and version. A client that states another is refused.
  std::string protocol{};
  // Any status but OK refuses the applicant, and is sent to it. By default everyone may join.
  std::function<absl::Status(const Applicant&)> admit{};
  std::function<void(Peer)> on_join{};
  // Called once for each peer that joined, while the relay lives. `why` is OK if it said goodbye.
  std::function<void(Peer, const absl::Status& why)> on_leave{};
  RelayLimits limits{};
};

struct ClientOptions {
  std::string protocol{};
  std::string credentials{};  // For the server's `admit`. With `protocol`, at most 16,000 bytes.
  std::function<void(Peer self)> on_join{};
  // Called once, also if the client never joined. `why` is OK if the server said goodbye.
  std::function<void(const absl::Status& why)> on_leave{};
  RelayLimits limits{};
};

namespace detail {
class ClientEndpoint;
class ServerEndpoint;
}  // namespace detail

// Its destructor sends what has gathered, and says goodbye to every client.
class RelayServer {
 public:
  EVENTBUS_WIRE_API RelayServer(Bus& bus, std::unique_ptr<Transport> transport,
                                ServerOptions options = {});

  // The entity's descendants are the peer's too, down to one that has an owner of its own. It stays
  // the owner after it has left. `std::nullopt` lets the entity follow its parent again. False if
  // the entity is dead.
  EVENTBUS_WIRE_API bool SetOwner(Entity entity, std::optional<Peer> owner);
  // kServer, the host, owns what nobody else does.
  EVENTBUS_WIRE_API Peer OwnerOf(Entity entity) const;

  // Bus::Send for a TO_CLIENTS event that one client is not to get, usually `context.peer()`.
  template <Immutable E>
  Outcome SendExcept(std::optional<Peer> skipped, const E& event) {
    static_assert(detail::CanBeGlobal<E>());
    return SendExcept(skipped, kAnywhere, BroadcastType<E>(), &event);
  }

  template <Target T, Immutable E>
  Outcome SendExcept(std::optional<Peer> skipped, T target, const E& event) {
    static_assert(detail::CanBeTargeted<E>());
    return SendExcept(skipped, Where(target), BroadcastType<E>(), &event);
  }

  // From now on the peer is neither heard nor sent events. False if it is not here.
  EVENTBUS_WIRE_API bool Kick(Peer peer, const std::string& reason);

  EVENTBUS_WIRE_API std::vector<Peer> peers() const;  // In the order in which they joined.
  EVENTBUS_WIRE_API const RelayStats& stats() const;

 private:
  template <class E>
  static const EventType& BroadcastType() {
    static_assert(E::kTraits.route == Route::kToClients,
                  "eventbus: only a TO_CLIENTS event can leave a client out");
    return E::kType;
  }

  EVENTBUS_WIRE_API Outcome SendExcept(std::optional<Peer> skipped, const Where& target,
                                       const EventType& type, const void* event);

  detail::LayerHandle<detail::ServerEndpoint> endpoint_;
};

// TO_SERVER events that are sent before the client has joined wait until it has. Its destructor
// sends what has gathered, and says goodbye.
class RelayClient {
 public:
  enum class State : std::uint8_t { kJoining, kJoined, kLeft };

  EVENTBUS_WIRE_API RelayClient(Bus& bus, std::unique_ptr<Transport> transport,
                                ClientOptions options = {});

  EVENTBUS_WIRE_API State state() const;
  EVENTBUS_WIRE_API std::optional<Peer> self() const;  // Known once it has joined.
  EVENTBUS_WIRE_API absl::Status status() const;       // What on_leave was told; until then, OK.
  EVENTBUS_WIRE_API const RelayStats& stats() const;

 private:
  detail::LayerHandle<detail::ClientEndpoint> endpoint_;
};

}  // namespace eventbus

#endif  // EVENTBUS_RELAY_H_
