// Emits the class of a model, and its row.
#ifndef EVENTBUS_CODEGEN_EMIT_MODEL_H_
#define EVENTBUS_CODEGEN_EMIT_MODEL_H_

#include <string>

#include "codegen/declarations.h"
#include "codegen/output.h"

namespace eventbus::codegen {

// Stands after the Fields of the model's whole cluster.
std::string EmitModel(const Message& model, const Parameters& parameters);

// For the model's own namespace in the source, after its `kFields`: the `kModelFields` and the
// `Table` that its row is made from.
std::string EmitModelRows(const Message& model);

}  // namespace eventbus::codegen

#endif  // EVENTBUS_CODEGEN_EMIT_MODEL_H_
