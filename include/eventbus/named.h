// Events that need no schema: a name and a list of arguments.
#ifndef EVENTBUS_NAMED_H_
#define EVENTBUS_NAMED_H_

#include <cstddef>
#include <string_view>
#include <type_traits>
#include <utility>

#include "eventbus/arguments.h"  // IWYU pragma: export
#include "eventbus/bus.h"
#include "eventbus/detail/compiler.h"
#include "eventbus/detail/hashed_name.h"
#include "eventbus/detail/named_event.h"

namespace eventbus {

// A notification that is identified by any string, and follows every rule of delivery. A Named owns
// its text and belongs to no bus; two with the same text are the same event. A name of up to 64
// bytes allocates nothing, and can be `constexpr`.
class Named {
 public:
  EVENTBUS_INLINE_IF_OPTIMISED constexpr explicit Named(std::string_view name) : name_(name) {}

  constexpr std::string_view name() const { return name_.text(); }
  friend constexpr bool operator==(const Named& a, const Named& b) { return a.name() == b.name(); }

  // Sending copies nothing, unless a Hold keeps the event back.

  EVENTBUS_ALWAYS_INLINE Outcome Send(Bus& bus, Arguments arguments = {}) const {
    detail::DispatcherOf(bus).DebugCheckThread();
    return SendPlainly(bus, EventWith(arguments));
  }

  template <Target T>
  Outcome Send(Bus& bus, T target, Arguments arguments = {}) const {
    if constexpr (std::is_same_v<T, Entity>) {
      if (!bus.IsAlive(target)) return Refuse(bus, EventWith(arguments), target);
      return SendPlainly(bus, EventWith(arguments), target);
    } else {
      return SendSlowly(bus, EventWith(arguments), Key(target));
    }
  }

  // A posted event owns copies of its strings. False if refused, as for any Post.

  bool Post(Bus& bus, Arguments arguments = {}) const { return Post(bus, Mask{-1}, arguments); }

  template <Target T>
  bool Post(Bus& bus, T target, Arguments arguments = {}) const {
    detail::Core& core = CoreOf(bus);
    if constexpr (std::is_same_v<T, Entity>) {
      if (!bus.IsAlive(target)) [[unlikely]] {
        core.ReportDeadTarget(EventWith(arguments).In(core.NamedType(), target));
        return false;
      }
    }
    return core.Post(EventWith(arguments).In(core.NamedType(), target));
  }

  bool Post(Poster& poster, Arguments arguments = {}) const {
    return Post(poster, Mask{-1}, arguments);
  }

  template <Target T>
  bool Post(Poster& poster, T target, Arguments arguments = {}) const {
    if constexpr (std::is_same_v<T, Entity>) {
      if (!target) return false;
    }
    return poster.open() &&
           poster.Publish(detail::AppendEnvelope(
               *poster.lane_, EventWith(arguments).In(*poster.lane_->named_type, target)));
  }

  // A listener takes nothing, or exactly the event's arguments (see Value::Fits), or the whole
  // `Arguments`; and then, optionally, a `Context<Named>&`. One that does not fit is skipped with
  // an error, and keeps its `once`.

  template <class F>
  Subscription Subscribe(Bus& bus, const SubscribeOptions& options, F&& listener,
                         const CallSite& site = std::source_location::current()) const {
    return detail::Subscribe<detail::NamedCaller<std::decay_t<F>>>(
        CoreOf(bus), {name_.channel(), name()}, options, std::forward<F>(listener), site);
  }

  template <class F>
  Subscription Subscribe(Bus& bus, F&& listener,
                         const CallSite& site = std::source_location::current()) const {
    return Subscribe(bus, SubscribeOptions{}, std::forward<F>(listener), site);
  }

  // `object` is a reference or a pointer, and must outlive the subscription.
  template <auto kMethod, class Object>
  Subscription Subscribe(Bus& bus, const SubscribeOptions& options, Object&& object,
                         const CallSite& site = std::source_location::current()) const {
    return Subscribe(bus, options, detail::Bind<kMethod>(std::forward<Object>(object)), site);
  }

  template <auto kMethod, class Object>
  Subscription Subscribe(Bus& bus, Object&& object,
                         const CallSite& site = std::source_location::current()) const {
    return Subscribe<kMethod>(bus, SubscribeOptions{}, std::forward<Object>(object), site);
  }

  // As the methods of Bus, for the listeners of this name.

  std::size_t UnsubscribeAll(Bus& bus) const {
    return CoreOf(bus).UnsubscribeAll(name_.channel().id);
  }

  std::size_t UnsubscribeOwner(Bus& bus, const void* owner, Where on = kAnywhere) const {
    return CoreOf(bus).UnsubscribeOwner(owner, on, name_.channel().id);
  }

 private:
  static detail::Core& CoreOf(Bus& bus) { return *detail::DispatcherOf(bus).core; }

  EVENTBUS_INLINE_IF_OPTIMISED detail::NamedEvent EventWith(Arguments arguments) const {
    return {name_.channel(), name(), arguments};
  }

  template <class... T>
  EVENTBUS_ALWAYS_INLINE static Outcome SendPlainly(Bus& bus, const detail::NamedEvent& event,
                                                    T... target) {
    Outcome outcome;
    return detail::DispatcherOf(bus).TrySend(target..., event, outcome)
               ? outcome
               : SendSlowly(bus, event, target...);
  }

  template <class... T>
  EVENTBUS_NOINLINE static Outcome SendSlowly(Bus& bus, const detail::NamedEvent& event,
                                              T... target) {
    return CoreOf(bus).Send(event.In(CoreOf(bus).NamedType(), target...));
  }

  EVENTBUS_NOINLINE static Outcome Refuse(Bus& bus, const detail::NamedEvent& event, Entity dead) {
    return CoreOf(bus).Refuse(event.In(CoreOf(bus).NamedType(), dead));
  }

  detail::HashedName name_;
};

}  // namespace eventbus

#endif  // EVENTBUS_NAMED_H_
