// Emits the class of an event.
#ifndef EVENTBUS_CODEGEN_EMIT_EVENT_H_
#define EVENTBUS_CODEGEN_EMIT_EVENT_H_

#include <string>

#include "codegen/declarations.h"
#include "codegen/output.h"

namespace eventbus::codegen {

// Stands after the event's Fields and after its base's class.
std::string EmitEvent(const Message& event, const Parameters& parameters);

}  // namespace eventbus::codegen

#endif  // EVENTBUS_CODEGEN_EMIT_EVENT_H_
