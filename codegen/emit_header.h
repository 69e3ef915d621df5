// Emits a schema's header: its enums, structs and event classes.
#ifndef EVENTBUS_CODEGEN_EMIT_HEADER_H_
#define EVENTBUS_CODEGEN_EMIT_HEADER_H_

#include <string>

#include "codegen/output.h"

namespace eventbus::codegen {

std::string EmitHeader(const Output& output, const Parameters& parameters);

}  // namespace eventbus::codegen

#endif  // EVENTBUS_CODEGEN_EMIT_HEADER_H_
