#include "src/wire/layer.h"

#include <algorithm>
#include <cstddef>
#include <new>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/escaping.h"
#include "src/wire/codec.h"
#include "src/wire/values.h"

namespace eventbus::detail {
namespace {

// Room for one object whose type is known only at run time, on the stack if it fits.
class Room {
 public:
  Room(std::size_t size, std::size_t alignment) : alignment_{alignment} {
    if (size > sizeof local_ || alignment > alignof(std::max_align_t)) {
      at_ = ::operator new(size, alignment_);
    }
  }
  Room(const Room&) = delete;
  Room& operator=(const Room&) = delete;
  ~Room() {
    if (at_ != local_) ::operator delete(at_, alignment_);
  }

  void* get() const { return at_; }

 private:
  alignas(std::max_align_t) std::byte local_[512];
  void* at_ = local_;
  std::align_val_t alignment_;
};

// A replay must find what the game found. Another machine never had the handle.
DeadEntities DeadEntitiesOf(Layer::Rank rank) {
  return rank == Layer::Rank::kRelay ? DeadEntities::kBecomeNull : DeadEntities::kStayDead;
}

// Constructs the event unless it fails.
absl::Status DecodeEvent(const Bus& bus, const EventType& type, std::string_view bytes,
                         DeadEntities dead, void* at) {
  const MessageType& message = *type.fields->message;
  const Room fields(message.size, message.alignment);
  message.construct(fields.get());
  const absl::Cleanup destroy = [&] { message.destroy(fields.get()); };
  absl::Status status = Decode(bus, message, bytes, dead, fields.get());
  if (status.ok()) type.fields->build(at, fields.get());
  return status;
}

}  // namespace

Layer::Layer(Bus& bus, Rank rank)
    : core_(DispatcherOf(bus).core->Ref()), parts_(PartsOf(core())), rank_(rank) {
  core().CheckThread();
  AddHook(parts_.hooks, *this);
  parts_.channels.UncacheAll();
}

void Layer::Detach() {
  if (attached()) std::erase(parts_.hooks, this);
  core_ = {};
}

absl::Status Layer::EncodeEvent(const Envelope& envelope, std::string& bytes) const {
  bytes.clear();
  return Encode(bus(), *envelope.type, envelope.event, DeadEntitiesOf(rank_), bytes);
}

absl::Status Layer::Bring(const EventType& type, std::string_view bytes,
                          const Destination& destination, Origin origin) {
  const Room event(type.storage.size, type.storage.alignment);
  absl::Status status = DecodeEvent(bus(), type, bytes, DeadEntitiesOf(rank_), event.get());
  if (!status.ok()) return status;
  const absl::Cleanup destroy = [&] { type.storage.destroy(event.get()); };
  Envelope envelope(type, event.get(), destination.died ? kDeadEntity : Entity{});
  envelope.origin = origin;
  envelope.origin.key = destination.key;
  envelope.origin.layer = this;
  core().Send(Envelope(envelope));
  return absl::OkStatus();
}

std::string Printable(std::string_view text) {
  constexpr std::size_t kLongest = 400;
  constexpr std::size_t kMostContinuationBytes = 3;
  const auto splits_character = [&](std::size_t at) {
    return at < text.size() && (static_cast<unsigned char>(text[at]) & 0xc0) == 0x80;
  };
  std::size_t size = kLongest;
  while (size > kLongest - kMostContinuationBytes && splits_character(size)) --size;
  const std::string kept(text.substr(0, size));
  const bool plain = IsUtf8(kept) && std::ranges::none_of(kept, [](unsigned char byte) {
                       return byte < ' ' || byte == 0x7f;
                     });
  return plain ? kept : absl::CHexEscape(kept);
}

}  // namespace eventbus::detail
