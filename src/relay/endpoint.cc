#include "src/relay/endpoint.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "src/core/errors.h"

namespace eventbus::detail {
namespace {

// Tiny packets cost about as much to handle as this many bytes.
constexpr std::size_t kLeastPacketCost = 64;
constexpr std::size_t kLeastPacketCapacity = 64;  // As Transport::max_packet_bytes promises.

absl::Status ReadGoodbye(ByteReader body) {
  constexpr auto kLastCode = static_cast<std::uint64_t>(absl::StatusCode::kUnauthenticated);
  const std::uint64_t code = body.Varint();
  return {body.ok() && code <= kLastCode ? static_cast<absl::StatusCode>(code)
                                         : absl::StatusCode::kUnknown,
          Printable(body.Rest())};
}

}  // namespace

Endpoint::Endpoint(Bus& bus, std::unique_ptr<Transport> transport, RelayLimits limits)
    : Layer(bus, Rank::kRelay),
      transport_(std::move(transport)),
      limits_(std::move(limits)),
      drops_(limits_, stats_) {
  if (transport_ == nullptr || transport_->max_packet_bytes() < kLeastPacketCapacity) {
    Abort("a relay needs a transport that carries packets of at least 64 bytes");
  }
}

void Endpoint::Close() {
  BeforeClose();
  for (const auto& [connection, link] : links_) CountIfLost(link);
  ReportOverdue(limits_.clock() + limits_.report_interval);  // Nothing goes untold.
  Detach();
  for (auto& [connection, link] : links_) link.End(absl::OkStatus());
  transport_->Flush();
  transport_.reset();
}

Link& Endpoint::LinkOf(Connection connection) {
  return links_.try_emplace(connection, *transport_, connection, limits_, stats_).first->second;
}

void Endpoint::BeforeFlush() {
  const auto keep = shared_from_this();
  if (std::exchange(flush_began_, true)) SendGathered();
  const Time now = limits_.clock();
  for (auto& [connection, link] : links_) {
    link.event_allowance.Refill(now);
    link.byte_allowance.Refill(now);
  }
  DeliverInbox();
  for (std::size_t count = 0; count < limits_.max_packets_per_flush && attached(); ++count) {
    const std::optional<Arrival> arrival = transport_->Poll();
    if (!arrival) break;
    Handle(*arrival);
  }
  for (auto& [connection, link] : links_) {
    if (!link.peer && link.connected && now - *link.connected > limits_.handshake_timeout) {
      link.End(absl::DeadlineExceededError("the handshake took longer than handshake_timeout"));
    }
  }
  Sweep();
}

void Endpoint::AfterFlush() {
  const auto keep = shared_from_this();
  flush_began_ = false;
  SendGathered();
}

void Endpoint::SendGathered() {
  for (auto& [connection, link] : links_) link.SendBatch();
  transport_->Flush();
  ReportOverdue(limits_.clock());
}

void Endpoint::ReportOverdue(Time now) {
  while (attached()) {
    std::optional<std::string> report = drops_.TakeOverdue(now);
    if (!report) break;
    parts().errors.Report(Error::Code::kNetwork, *std::move(report));
  }
}

// The only place where a link is destroyed. It comes before the queue, where a recording can put
// back an input that on_leave sends.
void Endpoint::Sweep() {
  for (auto next = links_.begin(); next != links_.end() && attached();) {
    const auto current = next++;
    if (current->second.open()) continue;
    const auto node = links_.extract(current);
    CountIfLost(node.mapped());  // First, because on_leave may throw or destroy the relay.
    OnEnded(node.mapped());
  }
}

// The end of the flush reports it, or else Close.
void Endpoint::CountIfLost(const Link& link) {
  if (link.open() || link.why_ended().ok() || link.kicked) return;
  drops_.Count(Drop::kConnection, [&] {
    return absl::StrCat("the connection with ", NameOf(link),
                        " ended: ", link.why_ended().message());
  });
}

void Endpoint::Handle(const Arrival& arrival) {
  if (arrival.kind == Arrival::Kind::kConnected) {
    Link& link = LinkOf(arrival.connection);
    link.address = Printable(arrival.bytes);
    link.connected = limits_.clock();
    return OnConnected(link);
  }
  const auto found = links_.find(arrival.connection);
  if (found == links_.end()) return;
  Link& link = found->second;
  if (arrival.kind == Arrival::Kind::kPacket) return Receive(link, arrival.bytes);
  link.Abandon(absl::UnavailableError(
      link.connected ? "it was lost, with any events that were under way" : "nobody answered"));
}

void Endpoint::Receive(Link& link, std::string_view packet) {
  if (packet.size() > transport_->max_packet_bytes()) {
    return DroppedPacket(link, Drop::kOversized, "it is larger than the transport's packets");
  }
  const auto kind = static_cast<PacketKind>(packet.empty() ? '\0' : packet.front());
  const bool is_part = kind == PacketKind::kPart || kind == PacketKind::kLastPart;
  if (!Afford(link.byte_allowance, std::max(packet.size(), kLeastPacketCost))) {
    if (is_part) link.assembly.Spoil();
    if (kind == PacketKind::kLastPart) link.assembly.Finish();
    return DroppedPacket(link, Drop::kTooFast, "the sender is past max_bytes_per_second");
  }
  is_part ? Assemble(link, kind, packet.substr(1)) : Open(link, packet);
}

void Endpoint::Assemble(Link& link, PacketKind kind, std::string_view part) {
  const bool fits = link.assembly.Add(
      part, link.peer ? std::max(kMaxHelloBytes, 1 + kMaxFrameHeadBytes + limits_.max_event_bytes)
                      : kMaxHelloBytes);
  if (kind == PacketKind::kLastPart) {
    if (const std::optional<std::string> whole = link.assembly.Finish()) Open(link, *whole);
  }
  if (!fits) {
    DroppedPacket(link, Drop::kOversized,
                  link.peer ? "it is past max_event_bytes" : "it is too large for a handshake");
  }
}

void Endpoint::Open(Link& link, std::string_view packet) {
  ByteReader body(packet);
  const auto kind = body.Fixed<PacketKind>();
  if (kind == PacketKind::kGoodbye) {
    link.Abandon(ReadGoodbye(body));
  } else if (!link.joined()) {
    if (link.open() && OnHandshake(link, kind, body)) return;
    DroppedPacket(link, Drop::kNotAdmitted, "the sender has not joined");
  } else if (kind != PacketKind::kEvents || body.empty()) {
    DroppedPacket(link, Drop::kMalformed, "it holds no events");
  } else {
    inbox_ = body.Rest();
    unread_.Start(inbox_);
    sender_ = &link;
    DeliverInbox();
  }
}

void Endpoint::DeliverInbox() {
  while (!unread_.empty() && attached()) {
    if (!sender_->open()) {
      unread_.Start({});
      DroppedPacket(*sender_, Drop::kNotAdmitted, "the sender is no longer here");
    } else if (const std::optional<EventFrame> frame = unread_.Next()) {
      Deliver(*sender_, *frame);
    } else {
      DroppedPacket(*sender_, Drop::kMalformed, "it is cut short or malformed");
    }
  }
}

void Endpoint::Deliver(Link& from, const EventFrame& frame) {
  const EventType* type = parts().registry.Find(frame.type);
  const auto drop = [&](Drop reason, absl::string_view why) {
    Dropped(reason, [&] {
      const std::string name =
          type != nullptr ? std::string(type->name)
                          : absl::StrCat("event ", absl::Hex(frame.type, absl::kZeroPad16));
      return absl::StrCat("dropped ", name, " from ", NameOf(from), ": ", why);
    });
  };
  if (!Afford(from.event_allowance, 1)) {
    return drop(Drop::kTooFast, "the sender is past max_events_per_second");
  }
  if (type == nullptr) {
    return drop(Drop::kUnknownType, "no schema that was given to Bus::Register has it");
  }
  if (const std::optional<Objection> objection = Check(from, *type, frame)) {
    return drop(objection->reason, objection->why);
  }
  Destination destination{.died = frame.target_died};
  if (frame.target) destination.key = *frame.target;
  // Without a target, a client could reach the listeners on everyone's entities.
  const bool skips_entities = from.peer != kServer && !frame.target;
  ++stats_.events_received;  // First, because a listener may throw.
  const absl::Status status = Bring(*type, frame.payload, destination,
                                    {.peer = from.peer, .skips_entities = skips_entities});
  if (status.ok()) return;
  --stats_.events_received;
  drop(absl::IsNotFound(status) ? Drop::kUnknownEntity : Drop::kMalformed, status.message());
}

std::optional<Objection> Endpoint::Check(const Link& from, const EventType& type,
                                         const EventFrame& frame) const {
  const Entity target = frame.target ? parts().keys.Find(*frame.target) : Entity{};
  if (std::optional<Objection> objection = Vet(from, type, frame, target)) return objection;
  if (frame.payload.size() > limits_.max_event_bytes) {
    return Objection{Drop::kOversized, "it is past max_event_bytes"};
  }
  const bool targeted = frame.target || frame.target_died;
  if (type.traits.scope == (targeted ? Scope::kGlobal : Scope::kTargeted)) {
    return Objection{Drop::kMalformed, "its scope does not allow this form of send"};
  }
  if (frame.target && !target && !frame.target_died) {
    return Objection{Drop::kUnknownEntity, "its target's NetId has no entity here"};
  }
  return std::nullopt;
}

std::optional<EventFrame> Endpoint::FrameOf(const Envelope& envelope) {
  EventFrame frame{.type = envelope.type->traits.id, .target_died = TargetDied(envelope)};
  if (envelope.origin.key) frame.target = envelope.origin.key->As<NetId>();
  if (!frame.target && envelope.target) frame.target = bus().KeyOf<NetId>(envelope.target);
  if (!frame.target && !frame.target_died && !envelope.global()) {
    NotSent(*envelope.type, "its target has no NetId; give it one with SetKey");
  } else if (const absl::Status status = EncodeEvent(envelope, payload_); !status.ok()) {
    NotSent(*envelope.type, std::string(status.message()));
  } else if (payload_.size() > limits_.max_event_bytes) {
    NotSent(*envelope.type, absl::StrCat("its ", payload_.size(), " bytes are past ",
                                         "max_event_bytes (", limits_.max_event_bytes, ")"));
  } else {
    frame.payload = payload_;
    return frame;
  }
  return std::nullopt;
}

void Endpoint::Dropped(Drop reason, absl::FunctionRef<std::string()> describe) {
  const auto keep = shared_from_this();
  drops_.Count(reason, describe);
  std::optional<std::string> report = drops_.TakeIfDue(reason);
  if (report && attached()) parts().errors.Report(Error::Code::kNetwork, *std::move(report));
}

void Endpoint::DroppedPacket(const Link& from, Drop reason, const char* why) {
  Dropped(reason, [&] { return absl::StrCat("dropped a packet from ", NameOf(from), ": ", why); });
}

void Endpoint::NotSent(const EventType& type, const std::string& why) {
  Dropped(Drop::kUnsendable,
          [&] { return absl::StrCat(std::string(type.name), " was not relayed: ", why); });
}

}  // namespace eventbus::detail
