// Slots that only forward to a listener's real one.
#ifndef EVENTBUS_SRC_CORE_STAND_INS_H_
#define EVENTBUS_SRC_CORE_STAND_INS_H_

#include "eventbus/detail/listener.h"
#include "eventbus/detail/slot.h"

namespace eventbus::detail {

// A mirror, in the global list, also makes the listener's entity the current one.
Slot StandInFor(Listener& listener, bool mirror);

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_CORE_STAND_INS_H_
