// Events and messages as standard protobuf bytes. Link eventbus::wire.
#ifndef EVENTBUS_WIRE_H_
#define EVENTBUS_WIRE_H_

#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "eventbus/bus.h"
#include "eventbus/detail/wire_api.h"
#include "eventbus/event_type.h"
#include "eventbus/schema.h"

namespace eventbus {

// A plain message, the Fields of an event or a model, or an event that a schema declares.
template <class T>
concept Encodable = AnyMessage<T> || (AnyEvent<T> && AnyMessage<typename T::Fields>);

// How many messages may lie one inside another, below the outermost. Protobuf's own limit.
constexpr int kMaxNesting = 100;

namespace detail {

// Without a bus, these check nothing and always succeed.
EVENTBUS_WIRE_API absl::Status Encode(const Bus* bus, const MessageType& type, const void* message,
                                      std::string& out);
EVENTBUS_WIRE_API absl::Status Encode(const Bus* bus, const EventType& type, const void* event,
                                      std::string& out);

// `message` is newly constructed.
EVENTBUS_WIRE_API absl::Status Decode(const Bus* bus, const MessageType& type,
                                      std::string_view bytes, void* message);

template <class T>
struct DecodedAs {
  using Type = T;
};

template <AnyEvent E>
struct DecodedAs<E> {
  using Type = typename E::Fields;
};

template <class T>
absl::StatusOr<T> Decode(const Bus* bus, std::string_view bytes) {
  typename DecodedAs<T>::Type fields{};
  absl::Status status = detail::Decode(bus, fields.kType, bytes, &fields);
  if (!status.ok()) return status;
  return absl::StatusOr<T>(absl::in_place, std::move(fields));
}

}  // namespace detail

// Appends to `buffer`, and allocates nothing while that has room. A collector's number is written
// as its base(). Only a bus knows an entity's NetId, so these two abort, with a message, on an
// entity that is not null.
template <Encodable T>
void EncodeTo(const T& value, std::string& buffer) {
  detail::Encode(nullptr, T::kType, &value, buffer).IgnoreError();
}

template <Encodable T>
std::string Encode(const T& value) {
  std::string bytes;
  eventbus::EncodeTo(value, bytes);
  return bytes;
}

// Skips unknown fields and keeps unknown enum numbers. Fails on malformed bytes, a string that is
// not UTF-8, a missing required field, nesting past kMaxNesting, and an entity that is not null.
template <Encodable T>
absl::StatusOr<T> Decode(std::string_view bytes) {
  return detail::Decode<T>(nullptr, bytes);
}

// With a bus, an entity travels as its NetId, and a dead one as null.

// Fails, leaving `buffer` as it was, on a live entity that has no NetId and on whatever Decode
// would refuse.
template <Encodable T>
absl::Status EncodeTo(const Bus& bus, const T& value, std::string& buffer) {
  return detail::Encode(&bus, T::kType, &value, buffer);
}

template <Encodable T>
absl::StatusOr<std::string> Encode(const Bus& bus, const T& value) {
  std::string bytes;
  absl::Status status = eventbus::EncodeTo(bus, value, bytes);
  if (!status.ok()) return status;
  return bytes;
}

// Creates no entity: a NetId that the bus does not know is a NotFound error.
template <Encodable T>
absl::StatusOr<T> Decode(const Bus& bus, std::string_view bytes) {
  return detail::Decode<T>(&bus, bytes);
}

}  // namespace eventbus

#endif  // EVENTBUS_WIRE_H_
