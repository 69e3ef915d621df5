// Finds the events of models that contracts name, and refuses a listener that could not work.
#ifndef EVENTBUS_CODEGEN_SYSTEM_RULES_H_
#define EVENTBUS_CODEGEN_SYSTEM_RULES_H_

#include "codegen/declarations.h"
#include "codegen/errors.h"

namespace eventbus::codegen {

// Fills in what declarations.h marks "Systems". Runs after AssignNames, which names those events.
void CheckSystems(Files& files, Errors& errors);

}  // namespace eventbus::codegen

#endif  // EVENTBUS_CODEGEN_SYSTEM_RULES_H_
