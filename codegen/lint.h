// Points out what is allowed, but is likely a mistake or goes against the conventions.
#ifndef EVENTBUS_CODEGEN_LINT_H_
#define EVENTBUS_CODEGEN_LINT_H_

#include <vector>

#include "codegen/declarations.h"
#include "codegen/errors.h"

namespace eventbus::codegen {

// Judges the events of `files`, which have passed every check, by the contracts of `files`.
void Lint(const std::vector<const File*>& files, Errors& findings);

}  // namespace eventbus::codegen

#endif  // EVENTBUS_CODEGEN_LINT_H_
