// The base of every event class, with its Send, Post and Subscribe helpers.
#ifndef EVENTBUS_EVENT_BASE_H_
#define EVENTBUS_EVENT_BASE_H_

#include <type_traits>
#include <utility>

#include "eventbus/bus.h"
#include "eventbus/detail/compiler.h"
#include "eventbus/options.h"
#include "eventbus/subscription.h"
#include "eventbus/target.h"

namespace eventbus {

// For events that only the library sends.
template <class E>
class Subscribable {
 public:
  template <class F>
  static Subscription Subscribe(Bus& bus, const SubscribeOptions& options, F&& listener,
                                const CallSite& site = std::source_location::current()) {
    return bus.Subscribe<E>(options, std::forward<F>(listener), site);
  }

  template <class F>
  static Subscription Subscribe(Bus& bus, F&& listener,
                                const CallSite& site = std::source_location::current()) {
    return bus.Subscribe<E>(SubscribeOptions{}, std::forward<F>(listener), site);
  }

  template <auto kMethod, class Object>
  static Subscription Subscribe(Bus& bus, const SubscribeOptions& options, Object&& object,
                                const CallSite& site = std::source_location::current()) {
    return bus.Subscribe<E, kMethod>(options, std::forward<Object>(object), site);
  }

  template <auto kMethod, class Object>
  static Subscription Subscribe(Bus& bus, Object&& object,
                                const CallSite& site = std::source_location::current()) {
    return bus.Subscribe<E, kMethod>(SubscribeOptions{}, std::forward<Object>(object), site);
  }
};

// Each helper builds an E from its fields and calls the Bus method of the same name.
template <class E, class EventFieldsT>
class Event : public Subscribable<E> {
  // A compiler does not always elide the copy into a parameter, which a large event would feel.
  using Given = std::conditional_t<std::is_trivially_copyable_v<EventFieldsT>, const EventFieldsT&,
                                   EventFieldsT>;

 public:
  using Fields = EventFieldsT;

  // Returns the answer if E is a collector, and otherwise an Outcome.
  EVENTBUS_ALWAYS_INLINE static auto Send(Bus& bus, Given fields = {}) {
    if constexpr (Collector<E>) {
      return bus.Ask<E>(static_cast<Given&&>(fields));
    } else {
      return bus.Send(E(static_cast<Given&&>(fields)));
    }
  }

  template <Target T>
  EVENTBUS_ALWAYS_INLINE static auto Send(Bus& bus, T target, Given fields = {}) {
    if constexpr (Collector<E>) {
      return bus.Ask<E>(static_cast<Given&&>(fields), target);
    } else {
      return bus.Send(target, E(static_cast<Given&&>(fields)));
    }
  }

  EVENTBUS_ALWAYS_INLINE static bool Post(Bus& bus, Given fields = {}) {
    return bus.Enqueue<E>(static_cast<Given&&>(fields));
  }

  template <Target T>
  EVENTBUS_ALWAYS_INLINE static bool Post(Bus& bus, T target, Given fields = {}) {
    return bus.Enqueue<E>(static_cast<Given&&>(fields), target);
  }

  // The same, from another thread.
  static bool Post(Poster& poster, Given fields = {}) {
    return poster.Post(E(static_cast<Given&&>(fields)));
  }

  template <Target T>
  static bool Post(Poster& poster, T target, Given fields = {}) {
    return poster.Post(target, E(static_cast<Given&&>(fields)));
  }
};

}  // namespace eventbus

#endif  // EVENTBUS_EVENT_BASE_H_
