#include "src/relay/link.h"

#include <utility>

#include "absl/strings/str_cat.h"

namespace eventbus::detail {

bool Assembly::Add(std::string_view part, std::size_t limit) {
  if (spoilt_) return true;
  if (bytes_.size() + part.size() > limit) {
    Spoil();
    return false;
  }
  bytes_ += part;
  return true;
}

void Assembly::Spoil() {
  spoilt_ = true;
  bytes_.clear();
}

std::optional<std::string> Assembly::Finish() {
  if (std::exchange(spoilt_, false)) return std::nullopt;
  return std::exchange(bytes_, {});
}

Link::Link(Transport& transport, Connection connection, const RelayLimits& limits,
           RelayStats& stats)
    : event_allowance(limits.max_events_per_second, limits.clock()),
      byte_allowance(limits.max_bytes_per_second, limits.clock()),
      transport_(transport),
      connection_(connection),
      packet_bytes_(transport.max_packet_bytes()),
      max_backlog_bytes_(limits.max_backlog_bytes),
      stats_(stats) {}

void Link::Add(const EventFrame& frame, Reliability reliability) {
  // One packet never mixes the two, and both keep one order.
  if (reliability != batch_reliability_ || !batch_.Append(frame, packet_bytes_)) {
    SendBatch();
    batch_reliability_ = reliability;
    batch_.Append(frame, packet_bytes_);
  }
  ++stats_.events_sent;
}

void Link::SendBatch() {
  if (batch_.empty()) return;
  Send(batch_.packet(), batch_reliability_);
  batch_.Clear();
  EndIfBehind();
}

void Link::Send(std::string_view packet, Reliability reliability) {
  if (!open()) return;
  if (packet.size() <= packet_bytes_) return Transmit(packet, reliability);
  std::string part;
  while (!packet.empty()) {
    const std::string_view piece = packet.substr(0, packet_bytes_ - 1);
    packet.remove_prefix(piece.size());
    part.assign(1, static_cast<char>(packet.empty() ? PacketKind::kLastPart : PacketKind::kPart));
    Transmit(part += piece, Reliability::kReliable);
  }
}

void Link::Transmit(std::string_view packet, Reliability reliability) {
  transport_.Send(connection_, packet, reliability);
  ++stats_.packets_sent;
  stats_.bytes_sent += packet.size();
}

void Link::EndIfBehind() {
  if (!open() || transport_.Backlog(connection_) <= max_backlog_bytes_) return;
  End(absl::ResourceExhaustedError(absl::StrCat("the receiver fell more than max_backlog_bytes (",
                                                max_backlog_bytes_, ") behind")));
}

void Link::End(const absl::Status& why) {
  constexpr std::size_t kLongestReason = 1000;
  if (!batch_.empty()) Send(batch_.packet(), batch_reliability_);
  std::string goodbye = StartPacket(PacketKind::kGoodbye);
  AppendVarint(goodbye, static_cast<std::uint64_t>(why.code()));
  Send(goodbye + std::string(why.message().substr(0, kLongestReason)));
  Abandon(why);
}

void Link::Abandon(const absl::Status& why) {
  if (!open()) return;
  ending_ = why;
  batch_.Clear();
  transport_.Close(connection_);
}

}  // namespace eventbus::detail
