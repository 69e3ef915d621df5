// Emits the catalogue: one page of Markdown on the systems, events and models of a set of schemas.
#ifndef EVENTBUS_CODEGEN_EMIT_CATALOGUE_H_
#define EVENTBUS_CODEGEN_EMIT_CATALOGUE_H_

#include <string>

#include "codegen/flow.h"

namespace eventbus::codegen {

std::string EmitCatalogue(const Flow& flow);

}  // namespace eventbus::codegen

#endif  // EVENTBUS_CODEGEN_EMIT_CATALOGUE_H_
