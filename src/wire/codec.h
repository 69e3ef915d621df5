// The codec as the relay and recordings use it.
#ifndef EVENTBUS_SRC_WIRE_CODEC_H_
#define EVENTBUS_SRC_WIRE_CODEC_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "eventbus/bus.h"
#include "eventbus/schema.h"

namespace eventbus::detail {

// Not null, and never alive: a live entity's generation is odd.
constexpr Entity kDeadEntity = Entity::FromBits(std::uint64_t{2} << 32);

// What becomes of a dead entity in a field, which has no NetId any more.
enum class DeadEntities : bool {
  kBecomeNull,
  kStayDead,  // It is marked by a field that other readers skip, and decodes as kDeadEntity.
};

absl::Status Encode(const Bus& bus, const EventType& type, const void* event, DeadEntities dead,
                    std::string& out);
absl::Status Decode(const Bus& bus, const MessageType& type, std::string_view bytes,
                    DeadEntities dead, void* message);

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_WIRE_CODEC_H_
