// The steps of an event that bubbles.
#ifndef EVENTBUS_SRC_CORE_WALK_H_
#define EVENTBUS_SRC_CORE_WALK_H_

#include <cstddef>

#include "eventbus/detail/dispatcher.h"
#include "eventbus/detail/slot.h"

namespace eventbus::detail {

// Moves `next` past the next `entity_at(next)` that is still alive, and makes that one current. If
// there is none, or the event was stopped, it ends the walk: the bus-wide listeners come next.
template <class EntityAt>
EVENTBUS_INLINE_IF_OPTIMISED bool StepUp(Delivery& delivery, std::size_t& next, std::size_t end,
                                         EntityAt entity_at) {
  while (next < end && !delivery.stopped) {
    delivery.current = entity_at(next++);
    if (delivery.dispatcher->IsAlive(delivery.current)) return true;
  }
  delivery.walking = delivery.halted = false;
  delivery.current = delivery.target;
  return false;
}

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_CORE_WALK_H_
