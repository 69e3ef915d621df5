// What becomes of models when the module that their rows are in may unload.
#ifndef EVENTBUS_SRC_MODELS_UNLOAD_H_
#define EVENTBUS_SRC_MODELS_UNLOAD_H_

#include <cstdint>

#include "eventbus/schema.h"
#include "src/core/parts.h"
#include "src/models/components.h"
#include "src/models/layouts.h"
#include "src/models/tree.h"

namespace eventbus::detail {

// Each module has a copy of a schema's rows. A registration that was accepted speaks for them all.
enum class Copies : std::uint8_t { kAll, kOwn };

// For a registration that has just ended. Its models and their events move to the rows of a
// registration that remains. With none, they are removed and freed, and so is any model that has
// one of them as a singular child. It can lose events for lack of memory, but cannot fail.
void Unload(const Schema& schema, Copies copies, Parts& core, const Layouts& layouts,
            Components& components, Tree& tree);

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_MODELS_UNLOAD_H_
