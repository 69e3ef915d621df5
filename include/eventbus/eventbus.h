// The whole of libeventbus.
#ifndef EVENTBUS_EVENTBUS_H_
#define EVENTBUS_EVENTBUS_H_

// IWYU pragma: begin_exports
#include "eventbus/dynamic_event.h"
#include "eventbus/event.h"
#include "eventbus/hold.h"
#include "eventbus/model.h"
#include "eventbus/named.h"
#include "eventbus/print.h"
#include "eventbus/promise.h"
#include "eventbus/schema.h"
#include "eventbus/task.h"
// IWYU pragma: end_exports

#endif  // EVENTBUS_EVENTBUS_H_
