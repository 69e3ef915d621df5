// The steps of an event that bubbles.
#ifndef EVENTBUS_SRC_CORE_WALK_H_
#define EVENTBUS_SRC_CORE_WALK_H_

#include <cstddef>

#include "eventbus/detail/dispatcher.h"
#include "eventbus/detail/slot.h"

namespace eventbus::detail {

// Calls `run_entity(i)` for each `entity_at(i)` that is still alive, until a listener stops the
// event, and then `run_bus_wide()`, unless one consumed it.
template <class EntityAt, class RunEntity, class RunBusWide>
void WalkUp(Delivery& delivery, std::size_t count, EntityAt entity_at, RunEntity run_entity,
            RunBusWide run_bus_wide) {
  delivery.walking = true;
  for (std::size_t i = 0; i < count && !delivery.stopped; ++i) {
    delivery.current = entity_at(i);
    if (delivery.dispatcher->IsAlive(delivery.current)) run_entity(i);
    if (delivery.consumed) return;
  }
  delivery.walking = delivery.halted = false;
  delivery.current = delivery.target;
  run_bus_wide();
}

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_CORE_WALK_H_
