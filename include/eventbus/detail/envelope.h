// An event whose type is known only at run time, with its address on it.
#ifndef EVENTBUS_DETAIL_ENVELOPE_H_
#define EVENTBUS_DETAIL_ENVELOPE_H_

#include <cstdint>
#include <optional>
#include <string_view>

#include "eventbus/entity.h"
#include "eventbus/event_type.h"
#include "eventbus/peer.h"
#include "eventbus/target.h"

namespace eventbus::detail {

// Picks a channel, and proves that sender and listeners agree on what is in it.
struct ChannelId {
  std::uint64_t id;
  std::uint64_t layout;

  static constexpr ChannelId Of(const EventType& type) {
    return {type.traits.id, type.traits.layout};
  }
};

// What a listener listens to.
struct Topic {
  ChannelId channel;
  std::string_view name;

  static constexpr Topic Of(const EventType& type) { return {ChannelId::Of(type), type.name}; }
};

// What made a send. One that came over the network is direct, and has a peer.
enum class Source : std::uint8_t { kDirect, kQueue, kPoster, kRecording };

// How a send came about, beyond its target.
struct Origin {
  std::optional<Key> key{};  // Kept, because it need not have an entity.
  std::optional<Peer> peer{};
  const void* layer = nullptr;  // The hook that brought the event in, if one did.
  bool by_listener = false;     // A listener sent or posted it.
  bool skips_entities = false;  // In a global send, only listeners that are on no entity hear it.
  Source source = Source::kDirect;
};

struct Envelope {
  Envelope(const EventType& event_type, const void* payload, Entity to = {})
      : type(&event_type),
        channel(ChannelId::Of(event_type)),
        event(const_cast<void*>(payload)),  // Only a collector's listeners can write through it.
        target(to) {}

  // `Mask{-1}` leaves the envelope global.
  Envelope(const EventType& event_type, const void* payload, Key to)
      : Envelope(event_type, payload) {
    if (!to.is_global()) origin.key = to;
  }

  std::string_view name() const {
    return type->name_of != nullptr ? type->name_of(event) : type->name;
  }
  bool global() const { return !target && !origin.key; }

  const EventType* type;
  ChannelId channel;  // The type's own, except that named events share a type.
  void* event;
  Entity target;  // May have died since the event was accepted.
  Origin origin;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_DETAIL_ENVELOPE_H_
