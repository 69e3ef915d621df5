// The rules that a schema must keep, apart from those about C++ names.
#ifndef EVENTBUS_CODEGEN_RULES_H_
#define EVENTBUS_CODEGEN_RULES_H_

#include "codegen/declarations.h"
#include "codegen/errors.h"

namespace eventbus::codegen {

// Runs after AnalyzeContainment.
void CheckRules(const Files& files, Errors& errors);

}  // namespace eventbus::codegen

#endif  // EVENTBUS_CODEGEN_RULES_H_
