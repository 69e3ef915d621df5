// The base of every event class.
#ifndef EVENTBUS_EVENT_H_
#define EVENTBUS_EVENT_H_

#include "eventbus/entity.h"
#include "eventbus/event_type.h"
#include "eventbus/outcome.h"

namespace eventbus {

template <class E, class EventFieldsT>
class Event {
 public:
  using Fields = EventFieldsT;
};

}  // namespace eventbus

#endif  // EVENTBUS_EVENT_H_
