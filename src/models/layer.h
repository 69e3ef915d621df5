// Switches the models layer on.
#ifndef EVENTBUS_SRC_MODELS_LAYER_H_
#define EVENTBUS_SRC_MODELS_LAYER_H_

#include <memory>

#include "eventbus/detail/models.h"
#include "src/core/parts.h"

namespace eventbus::detail {

// Adds the layer to the core's hooks. It must last as long as the core is used.
std::unique_ptr<Models> AttachModels(Parts& core);

// For the end of a Registration that was refused, of which no hook hears.
void UnloadRefused(Models& models, const Schema& schema) noexcept;

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_MODELS_LAYER_H_
