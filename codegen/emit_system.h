// Emits a contract's class, whose Connect subscribes an object's methods.
#ifndef EVENTBUS_CODEGEN_EMIT_SYSTEM_H_
#define EVENTBUS_CODEGEN_EMIT_SYSTEM_H_

#include <string>

#include "codegen/declarations.h"

namespace eventbus::codegen {

std::string EmitSystem(const System& system);

}  // namespace eventbus::codegen

#endif  // EVENTBUS_CODEGEN_EMIT_SYSTEM_H_
