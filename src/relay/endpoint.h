// What the two ends of a relay do alike: take packets from the transport, check them, and turn them
// into events; and turn events into frames.
#ifndef EVENTBUS_SRC_RELAY_ENDPOINT_H_
#define EVENTBUS_SRC_RELAY_ENDPOINT_H_

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "eventbus/relay.h"
#include "src/relay/drop_log.h"
#include "src/relay/link.h"
#include "src/relay/packet.h"
#include "src/wire/layer.h"

namespace eventbus::detail {

struct Objection {
  Drop reason;
  const char* why;  // Completes "dropped E from peer 1: ".
};

class Endpoint : public Layer {
 public:
  void BeforeFlush() final;
  void AfterFlush() override;

  // Says goodbye, and lets go of the transport and the bus.
  void Close();

  const RelayStats& stats() const { return stats_; }

 protected:
  Endpoint(Bus& bus, std::unique_ptr<Transport> transport, RelayLimits limits);

  // Each of these may run the game's code.
  virtual void BeforeClose() {}
  virtual void OnConnected(Link& /*link*/) {}
  // A packet other than a goodbye, on a link that has not joined. False if it is no handshake.
  virtual bool OnHandshake(Link& link, PacketKind kind, ByteReader body) = 0;
  // The link is no longer among this endpoint's, and is about to be destroyed.
  virtual void OnEnded(const Link& link) = 0;

  // These run none.
  virtual bool Afford(Allowance& /*allowance*/, std::size_t /*amount*/) { return true; }
  // `target` is null unless the frame names an entity that this bus has.
  virtual std::optional<Objection> Vet(const Link& from, const EventType& type,
                                       const EventFrame& frame, Entity target) const = 0;
  virtual std::string NameOf(const Link& link) const = 0;

  // Finds or makes the link.
  Link& LinkOf(Connection connection);

  // Nothing, after a drop, if the event cannot travel. Valid until the next call.
  std::optional<EventFrame> FrameOf(const Envelope& envelope);

  // Counts, and may report. These run the game's code.
  void Dropped(Drop reason, absl::FunctionRef<std::string()> describe);
  void NotSent(const EventType& type, const std::string& why);

  const RelayLimits& limits() const { return limits_; }

 private:
  void Handle(const Arrival& arrival);
  void Receive(Link& link, std::string_view packet);
  void Assemble(Link& link, PacketKind kind, std::string_view part);
  void Open(Link& link, std::string_view packet);
  void DeliverInbox();
  void Deliver(Link& from, const EventFrame& frame);
  std::optional<Objection> Check(const Link& from, const EventType& type,
                                 const EventFrame& frame) const;
  void DroppedPacket(const Link& from, Drop reason, const char* why);
  void Sweep();
  void CountIfLost(const Link& link);
  void SendGathered();
  void ReportOverdue(Time now);

  std::unique_ptr<Transport> transport_;
  RelayLimits limits_;
  RelayStats stats_;
  DropLog drops_;
  std::map<Connection, Link> links_;
  std::string payload_;
  bool flush_began_ =
      false;  // Still set after a Flush that threw, whose packets have yet to leave.

  // The packet being delivered. If a listener throws, the next Flush goes on from there.
  std::string inbox_;
  EventReader unread_;
  Link* sender_ = nullptr;
};

inline Reliability ReliabilityOf(const EventType& type) {
  return type.traits.unreliable ? Reliability::kUnreliable : Reliability::kReliable;
}

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_RELAY_ENDPOINT_H_
