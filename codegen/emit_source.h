// Emits a schema's source: the constant tables of "eventbus/schema.h".
#ifndef EVENTBUS_CODEGEN_EMIT_SOURCE_H_
#define EVENTBUS_CODEGEN_EMIT_SOURCE_H_

#include <string>

#include "codegen/output.h"

namespace eventbus::codegen {

std::string EmitSource(const Output& output);

}  // namespace eventbus::codegen

#endif  // EVENTBUS_CODEGEN_EMIT_SOURCE_H_
