// What a relay needs from a network.
#ifndef EVENTBUS_TRANSPORT_H_
#define EVENTBUS_TRANSPORT_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace eventbus {

// A server's transport numbers its connections as it likes, but never uses a number twice.
enum class Connection : std::uint64_t {
  kToServer = 0,  // The one connection of a client's transport.
};

enum class Reliability : std::uint8_t { kReliable, kUnreliable };

struct Arrival {
  enum class Kind : std::uint8_t {
    kConnected,
    kPacket,
    kDisconnected,  // Follows the connection's last packet. Also: it could not be made.
  };

  Kind kind = Kind::kPacket;
  Connection connection{};
  // The packet, or the address of whoever connected. Valid until the next Poll.
  std::string_view bytes{};
};

// Carries whole packets. Those that arrive do so once, and in the order in which they were sent.
// A reliable one arrives unless the connection ends. No method waits, or calls into the game.
class Transport {
 public:
  Transport() = default;
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;
  virtual ~Transport() = default;

  // No larger packet is sent or accepted. At least 64, and the same at both ends.
  virtual std::size_t max_packet_bytes() const = 0;

  // The next thing that has happened, if anything has.
  virtual std::optional<Arrival> Poll() = 0;

  // Copies the packet. Does nothing on a connection that has ended.
  virtual void Send(Connection connection, std::string_view packet, Reliability reliability) = 0;

  // Puts on the wire whatever Send has only queued.
  virtual void Flush() {}

  // The memory taken by packets that the other end has yet to receive.
  virtual std::size_t Backlog(Connection connection) const = 0;

  // Ends the connection after what was sent on it. Poll says no more about it.
  virtual void Close(Connection connection) = 0;
};

}  // namespace eventbus

#endif  // EVENTBUS_TRANSPORT_H_
