// The rules that only models can break.
#ifndef EVENTBUS_CODEGEN_MODEL_RULES_H_
#define EVENTBUS_CODEGEN_MODEL_RULES_H_

#include "codegen/declarations.h"
#include "codegen/errors.h"

namespace eventbus::codegen {

// Runs after AnalyzeContainment.
void CheckModel(const Message& model, Errors& errors);

}  // namespace eventbus::codegen

#endif  // EVENTBUS_CODEGEN_MODEL_RULES_H_
