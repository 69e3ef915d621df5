// One connection of a relay: batches what leaves, and pieces together what was too large to.
#ifndef EVENTBUS_SRC_RELAY_LINK_H_
#define EVENTBUS_SRC_RELAY_LINK_H_

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "eventbus/relay.h"
#include "src/relay/packet.h"

namespace eventbus::detail {

using Time = std::chrono::steady_clock::time_point;

// A token bucket that holds one second's worth, and starts full.
class Allowance {
 public:
  Allowance(std::size_t per_second, Time now)
      : per_second_(static_cast<double>(per_second)), left_(per_second_), filled_(now) {}

  void Refill(Time now) {
    const std::chrono::duration<double> passed = now - std::exchange(filled_, now);
    left_ = std::min(per_second_, left_ + passed.count() * per_second_);
  }

  bool Spend(std::size_t amount) {
    if (left_ < static_cast<double>(amount)) return false;
    left_ -= static_cast<double>(amount);
    return true;
  }

 private:
  double per_second_;
  double left_;
  Time filled_;
};

// Joins the parts of one packet after another.
class Assembly {
 public:
  // False if this part takes the packet past `limit`, which spoils it.
  bool Add(std::string_view part, std::size_t limit);
  // The packet's remaining parts are skipped.
  void Spoil();
  // After the last part: the packet, unless it was spoilt.
  std::optional<std::string> Finish();

 private:
  std::string bytes_;
  bool spoilt_ = false;
};

// Runs none of the game's code. A link that has ended sends nothing, and stays until a sweep.
class Link {
 public:
  Link(Transport& transport, Connection connection, const RelayLimits& limits, RelayStats& stats);

  // Adds to the batch, which leaves when it is full.
  void Add(const EventFrame& frame, Reliability reliability);
  void SendBatch();
  // In parts, and reliably, if it is larger than the transport's packets.
  void Send(std::string_view packet, Reliability reliability = Reliability::kReliable);

  // Sends the batch and a goodbye that gives `why`, and closes the connection.
  void End(const absl::Status& why);
  // For a connection that the other side has ended.
  void Abandon(const absl::Status& why);

  bool open() const { return !ending_; }
  bool joined() const { return open() && peer.has_value(); }
  const absl::Status& why_ended() const { return *ending_; }

  std::optional<Peer> peer;  // Who is at the other end, once the handshake is done.
  std::string address;
  std::optional<Time> connected;
  bool kicked = false;  // The game ended it, and needs no report.
  Assembly assembly;
  Allowance event_allowance;
  Allowance byte_allowance;

 private:
  void Transmit(std::string_view packet, Reliability reliability);
  void EndIfBehind();

  Transport& transport_;
  Connection connection_;
  std::size_t packet_bytes_;
  std::size_t max_backlog_bytes_;
  RelayStats& stats_;
  EventWriter batch_;
  Reliability batch_reliability_ = Reliability::kReliable;
  std::optional<absl::Status> ending_;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_RELAY_LINK_H_
