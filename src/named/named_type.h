// The one row that stands for every named event.
#ifndef EVENTBUS_SRC_NAMED_NAMED_TYPE_H_
#define EVENTBUS_SRC_NAMED_NAMED_TYPE_H_

#include "eventbus/event_type.h"

namespace eventbus::detail {

// Its events are NamedEvents. The copies that its `storage` makes own all that they show.
extern const EventType kNamedType;

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_NAMED_NAMED_TYPE_H_
