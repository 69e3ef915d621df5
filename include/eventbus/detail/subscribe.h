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

// The base of a callable that is `once`, whatever the options say.
struct HearsOnce {};

// A method's object is its owner, unless the options name another.
template <class F>
const void* OwnerOf(const SubscribeOptions& options, [[maybe_unused]] const F& callable) {
  if constexpr (kIsBoundMethod<F>) {
    if (options.owner == nullptr) return callable.object;
  }
  return options.owner;
}

template <class Caller, class Given>
Subscription Subscribe(Core& core, const Topic& topic, const SubscribeOptions& options,
                       Given&& callable, const CallSite& site) {
  using F = std::decay_t<Given>;
#ifndef NDEBUG
  core.CheckThread();
#endif
  const Newcomer newcomer{.topic = topic,
                          .options = options,
                          .ops = IsNull<F>(callable) ? nullptr : &kListenerOps<F, Caller>,
                          .site = site,
                          .owner = OwnerOf<F>(options, callable),
                          .once = options.once || std::is_base_of_v<HearsOnce, F>};
  Kept<F> kept = Keep<F>(std::forward<Given>(callable));
  Listener* listener = core.AddListener(newcomer);
  if (listener == nullptr) return {};
  Install<F>(kept, *listener);
  return {core, *listener};
}

}  // namespace eventbus::detail

#endif  // EVENTBUS_DETAIL_SUBSCRIBE_H_
