// The text format, for a tool that has a word of its own for an entity.
#ifndef EVENTBUS_SRC_REFLECT_PRINT_H_
#define EVENTBUS_SRC_REFLECT_PRINT_H_

#include <string>

#include "eventbus/detail/compiler.h"
#include "eventbus/entity.h"
#include "eventbus/event_type.h"
#include "eventbus/schema.h"

namespace eventbus::detail {

// Gives what follows a field's name and colon. Null for the format's own `{ index: 3 ... }`.
using SpellEntity = std::string (*)(Entity entity);

EVENTBUS_API std::string PrintEvent(const EventType& type, const void* event, SpellEntity spell);

// One field of `message`, even if it is zero: `amount: 0`. Empty if it is absent or has no
// elements.
EVENTBUS_API std::string PrintMember(FieldType field, const void* message, SpellEntity spell);

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_REFLECT_PRINT_H_
