// The parts of one bus, each built on those before it.
#ifndef EVENTBUS_SRC_CORE_PARTS_H_
#define EVENTBUS_SRC_CORE_PARTS_H_

#include <utility>
#include <vector>

#include "eventbus/detail/dispatcher.h"
#include "eventbus/detail/lane.h"
#include "eventbus/options.h"
#include "src/core/channels.h"
#include "src/core/entities.h"
#include "src/core/errors.h"
#include "src/core/filters.h"
#include "src/core/hierarchy.h"
#include "src/core/holds.h"
#include "src/core/hook.h"
#include "src/core/keys.h"
#include "src/core/listeners.h"
#include "src/core/observers.h"
#include "src/core/queue.h"
#include "src/core/registry.h"
#include "src/core/router.h"
#include "src/core/runaways.h"

namespace eventbus::detail {

// For the Core's implementation and for the layers. No part includes this.
struct Parts {
  Parts(Dispatcher& hot, Lane& lane, BusOptions options)
      : dispatcher(hot),
        errors(std::move(options.on_error)),
        entities(hot),
        keys(entities),
        channels(hot, errors),
        listeners(hot, channels, entities, keys, filters),
        runaways(hot, channels, errors, options.max_depth),
        router(hot, channels, listeners, runaways, hooks, observers),
        holds(hot, router, listeners, runaways, errors, options.max_cascade),
        queue(hot, errors, lane, options.max_queued_bytes),
        hierarchy(hot, entities, keys, listeners, holds, hooks),
        registry(channels, listeners, holds, queue, hooks) {}

  Dispatcher& dispatcher;
  std::vector<Hook*> hooks;
  Observers observers;
  Errors errors;
  Entities entities;
  Keys keys;
  Filters filters;
  Channels channels;
  Listeners listeners;
  Runaways runaways;
  Router router;
  Holds holds;
  Queue queue;
  Hierarchy hierarchy;
  Registry registry;
};

// For a layer that is a library of its own. Aborts with a message if that library brought another
// copy of libeventbus than the one that made the bus.
EVENTBUS_API Parts& PartsOf(Core& core);

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_CORE_PARTS_H_
