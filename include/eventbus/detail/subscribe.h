// Turns a callable into a subscription, for every kind of listener.
#ifndef EVENTBUS_DETAIL_SUBSCRIBE_H_
#define EVENTBUS_DETAIL_SUBSCRIBE_H_

#include <type_traits>
#include <utility>

#include "eventbus/call_site.h"
#include "eventbus/detail/core.h"
#include "eventbus/detail/envelope.h"
#include "eventbus/detail/signature.h"
#include "eventbus/detail/thunk.h"
#include "eventbus/options.h"
#include "eventbus/subscription.h"

namespace eventbus::detail {

template <class Caller, class Given>
Subscription Subscribe(Core& core, const Topic& topic, const SubscribeOptions& options,
                       Given&& callable, const CallSite& site) {
  using F = std::decay_t<Given>;
  const ListenerOps* ops = IsNull<F>(callable) ? nullptr : &kListenerOps<F, Caller>;
  Kept<F> kept = Keep<F>(std::forward<Given>(callable));
  Listener* listener = core.AddListener(topic, options, ops, site);
  if (listener == nullptr) return {};
  Install(kept, *listener);
  return {core, *listener};
}

// A method's object is its owner, unless the options name another.
inline SubscribeOptions OwnedBy(const void* object, SubscribeOptions options) {
  if (options.owner == nullptr) options.owner = object;
  return options;
}

}  // namespace eventbus::detail

#endif  // EVENTBUS_DETAIL_SUBSCRIBE_H_
