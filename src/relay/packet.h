// The relay's packets. docs/networking.md describes their bytes.
#ifndef EVENTBUS_SRC_RELAY_PACKET_H_
#define EVENTBUS_SRC_RELAY_PACKET_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "eventbus/target.h"
#include "src/wire/bytes.h"

namespace eventbus::detail {

// A hello up to this number, and a goodbye, stay as they are in every version, so that two versions
// can tell each other why they cannot talk.
constexpr std::uint64_t kRelayVersion = 1;
constexpr std::string_view kRelayMagic = "EVBS";

constexpr std::size_t kMaxHelloBytes = 16'384;

// A packet's first byte.
enum class PacketKind : char { kHello = 1, kWelcome, kGoodbye, kEvents, kPart, kLastPart };

inline std::string StartPacket(PacketKind kind) { return {static_cast<char>(kind)}; }

// One event in a packet.
struct EventFrame {
  std::uint64_t type = 0;
  std::optional<NetId> target{};
  bool target_died = false;
  std::string_view payload{};
};

// A frame's first byte has two flags, and above them its type's number in this packet. The number
// 0 stands for a type whose id follows, and which takes the next number if one is left.
constexpr unsigned kHasTarget = 1;
constexpr unsigned kTargetDied = 2;
constexpr unsigned kTypeShift = 2;

constexpr std::size_t kMaxFrameHeadBytes = 1 + sizeof(std::uint64_t) + 2 * kMaxVarintBytes;

// The types that a packet has named so far.
class TypeNumbers {
 public:
  unsigned NumberOf(std::uint64_t type) const {
    for (unsigned number = count_; number > 0; --number) {
      if (types_[number - 1] == type) return number;
    }
    return 0;
  }

  bool Has(unsigned number) const { return number <= count_; }
  std::uint64_t operator[](unsigned number) const { return types_[number - 1]; }

  void Add(std::uint64_t type) {
    if (count_ < types_.size()) types_[count_++] = type;
  }
  void Clear() { count_ = 0; }

 private:
  std::array<std::uint64_t, (0xff >> kTypeShift)> types_{};
  unsigned count_ = 0;
};

// Builds one packet of events after another, in the same memory.
class EventWriter {
 public:
  bool empty() const { return size_ == 1; }
  std::string_view packet() const { return {bytes_.data(), size_}; }

  // False, adding nothing, if the packet would pass `limit`. An empty packet takes any frame.
  bool Append(const EventFrame& frame, std::size_t limit) {
    const std::size_t most = size_ + kMaxFrameHeadBytes + frame.payload.size();
    if (most > bytes_.size()) bytes_.resize(std::max(most, limit));
    const unsigned number = types_.NumberOf(frame.type);
    char* at = bytes_.data() + size_;
    *at++ = static_cast<char>(number << kTypeShift | (frame.target ? kHasTarget : 0) |
                              (frame.target_died ? kTargetDied : 0));
    if (number == 0) at = PutFixed(at, frame.type);
    if (frame.target) at = PutVarint(at, frame.target->value);
    at = PutVarint(at, frame.payload.size());
    const std::size_t size = static_cast<std::size_t>(at - bytes_.data()) + frame.payload.size();
    if (size > limit && !empty()) return false;
    frame.payload.copy(at, frame.payload.size());
    size_ = size;
    if (number == 0) types_.Add(frame.type);
    return true;
  }

  void Clear() {
    size_ = 1;
    types_.Clear();
  }

 private:
  std::string bytes_ = StartPacket(PacketKind::kEvents);
  std::size_t size_ = 1;
  TypeNumbers types_;
};

// Reads what follows a packet's kEvents.
class EventReader {
 public:
  void Start(std::string_view frames) {
    reader_ = ByteReader(frames);
    types_.Clear();
  }

  bool empty() const { return reader_.empty(); }

  // Nothing if the frame is malformed, and then the reader is empty.
  std::optional<EventFrame> Next() {
    const unsigned head = reader_.Fixed<std::uint8_t>();
    const unsigned number = head >> kTypeShift;
    EventFrame frame{.target_died = (head & kTargetDied) != 0};
    if (number == 0) {
      frame.type = reader_.Fixed<std::uint64_t>();
      types_.Add(frame.type);
    } else if (types_.Has(number)) {
      frame.type = types_[number];
    } else {
      reader_.Fail();
    }
    if ((head & kHasTarget) != 0) frame.target = NetId{reader_.Varint()};
    frame.payload = reader_.Sized();
    return reader_.ok() ? std::optional(frame) : std::nullopt;
  }

 private:
  ByteReader reader_;
  TypeNumbers types_;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_RELAY_PACKET_H_
