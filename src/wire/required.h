// Looks for a proto2 `required` field that a message lacks.
//
// The decoder asks only when some part of a message was without one. That need not be a fault:
// another part may bring the field, or the incomplete value may be replaced.
#ifndef EVENTBUS_SRC_WIRE_REQUIRED_H_
#define EVENTBUS_SRC_WIRE_REQUIRED_H_

#include <span>
#include <string_view>

#include "eventbus/schema.h"

namespace eventbus::detail {

// `parts` are the well-formed pieces that merge into one message. Null if nothing is missing.
const FieldType* FindMissingField(const MessageType& type, std::span<const std::string_view> parts);

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_WIRE_REQUIRED_H_
