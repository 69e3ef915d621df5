// What becomes of models when the module that their rows are in may unload.
#ifndef EVENTBUS_SRC_MODELS_UNLOAD_H_
#define EVENTBUS_SRC_MODELS_UNLOAD_H_

#include "eventbus/schema.h"
#include "src/core/parts.h"
#include "src/models/components.h"
#include "src/models/layouts.h"
#include "src/models/tree.h"

namespace eventbus::detail {

// For a schema that was just unregistered. Its models and their events move to the rows of a
// registration that remains. With none, they are removed and freed, and so is any model that has
// one of them as a singular child.
void Unload(const Schema& schema, Parts& core, const Layouts& layouts, Components& components,
            Tree& tree);

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_MODELS_UNLOAD_H_
