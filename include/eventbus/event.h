// The core of the library, as every generated header brings it.
#ifndef EVENTBUS_EVENT_H_
#define EVENTBUS_EVENT_H_

#include "eventbus/before_destroy.h"  // IWYU pragma: export
#include "eventbus/bus.h"             // IWYU pragma: export
#include "eventbus/event_base.h"      // IWYU pragma: export

#endif  // EVENTBUS_EVENT_H_
