// A named event as the bus carries it, and how its arguments become a listener's parameters.
#ifndef EVENTBUS_DETAIL_NAMED_EVENT_H_
#define EVENTBUS_DETAIL_NAMED_EVENT_H_

#include <cstddef>
#include <initializer_list>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include "eventbus/arguments.h"
#include "eventbus/context.h"
#include "eventbus/detail/compiler.h"
#include "eventbus/detail/dispatcher.h"
#include "eventbus/detail/envelope.h"
#include "eventbus/detail/signature.h"
#include "eventbus/event_type.h"
#include "eventbus/value.h"

namespace eventbus {

class Named;

// A named event is a notification that does not bubble: there is nothing to consume or stop.
template <>
class Context<Named> : public BasicContext {
 public:
  using BasicContext::BasicContext;
};

namespace detail {

// Views of the sender's memory. Core::NamedType copies what they show when the event must wait.
struct NamedEvent {
  static constexpr std::string_view kName = "eventbus.Named";
  static constexpr EventTraits kTraits{.id = IdOf(kName), .layout = ~IdOf(kName)};

  Envelope In(const EventType& type, auto... target) const {
    Envelope envelope(type, this, target...);
    envelope.channel = channel;
    return envelope;
  }

  ChannelId channel;
  std::string_view name;
  Arguments arguments;
};

// The plain send is the typed one, except that the event says which channel it is for.
template <>
EVENTBUS_ALWAYS_INLINE ChannelId Plain<NamedEvent>::ChannelOf(const NamedEvent& event) {
  return event.channel;
}

EVENTBUS_API void ReportMisfit(Core& core, const NamedEvent& event,
                               std::initializer_list<std::string_view> parameters);

// The parameters of a function or a method, without their references, as a std::tuple.
template <class R, class... P>
std::tuple<std::remove_cvref_t<P>...>* ParametersIn(R (*)(P...));
template <class R, class C, class... P>
std::tuple<std::remove_cvref_t<P>...>* ParametersIn(R (C::*)(P...));
template <class R, class C, class... P>
std::tuple<std::remove_cvref_t<P>...>* ParametersIn(R (C::*)(P...) const);
template <class R, class C, class... P>
std::tuple<std::remove_cvref_t<P>...>* ParametersIn(R (C::*)(P...) &);
template <class R, class C, class... P>
std::tuple<std::remove_cvref_t<P>...>* ParametersIn(R (C::*)(P...) const&);

template <auto kMethod, class Object>
auto FunctionOf(const BoundMethod<kMethod, Object>& /*listener*/) {
  return kMethod;
}

template <class F>
auto FunctionOf(const F& listener) {
  if constexpr (std::is_pointer_v<F>) {
    return listener;
  } else if constexpr (requires { &F::operator(); }) {
    return &F::operator();
  } else if constexpr (requires { &F::template operator()<Context<Named>>; }) {
    return &F::template operator()<Context<Named>>;
  } else {
    static_assert(Takes<F>,
                  "eventbus: spell out the parameters of a named event's listener; only the "
                  "context may be `auto&`");
    return static_cast<void (*)()>(nullptr);
  }
}

template <class... P>
constexpr bool EndsWithContext(std::tuple<P...>* /*parameters*/) {
  bool last = false;
  ((last = std::is_base_of_v<BasicContext, P>), ...);
  return last;
}

// The Caller (see thunk.h) of a named event's listener.
template <class F>
class NamedCaller {
  using Parameters =
      std::remove_pointer_t<decltype(ParametersIn(FunctionOf(std::declval<const F&>())))>;
  template <std::size_t kIndex>
  using Parameter = std::tuple_element_t<kIndex, Parameters>;

  static constexpr bool kTakesContext = EndsWithContext(static_cast<Parameters*>(nullptr));
  static constexpr std::size_t kCount = std::tuple_size_v<Parameters> - (kTakesContext ? 1 : 0);
  using Indices = std::make_index_sequence<kCount>;

 public:
  static constexpr bool kMayHalt = false;

  static bool Accepts(const F& /*listener*/, const void* event) {
    return Fit(static_cast<const NamedEvent*>(event)->arguments, Indices{});
  }

  EVENTBUS_ALWAYS_INLINE static void Call(F& listener, void* event, Delivery& delivery) {
    Unpack(listener, *static_cast<const NamedEvent*>(event), delivery, Indices{});
  }

 private:
  template <std::size_t... kIndex>
  static constexpr bool kTakesList =
      kCount == 1 && (std::is_same_v<Parameter<kIndex>, Arguments> && ...);

  template <std::size_t... kIndex>
  static bool Fit([[maybe_unused]] Arguments arguments, std::index_sequence<kIndex...>) {
    if constexpr (kCount == 0 || kTakesList<kIndex...>) {
      return true;
    } else {
      static_assert((ValueLike<Parameter<kIndex>> && ...),
                    "eventbus: a named event's listener takes bools, integers, reals, "
                    "std::string_view, std::string and Entity, or the whole Arguments");
      return arguments.size() == kCount && (arguments[kIndex].Fits<Parameter<kIndex>>() && ...);
    }
  }

  template <std::size_t... kIndex>
  EVENTBUS_ALWAYS_INLINE static void Unpack(F& listener, const NamedEvent& event,
                                            Delivery& delivery, std::index_sequence<kIndex...>) {
    if constexpr (kTakesList<kIndex...>) {
      Invoke(listener, delivery, event.arguments);
    } else if (Fit(event.arguments, Indices{})) {
      Invoke(listener, delivery, *event.arguments[kIndex].As<Parameter<kIndex>>()...);
    } else {
      ReportMisfit(*delivery.dispatcher->core, event, {NameOfType<Parameter<kIndex>>()...});
    }
  }

  template <class... Given>
  EVENTBUS_ALWAYS_INLINE static void Invoke(F& listener, Delivery& delivery, Given&&... given) {
    if constexpr (kTakesContext) {
      Context<Named> context(delivery);
      static_cast<void>(listener(std::forward<Given>(given)..., context));
    } else {
      static_cast<void>(listener(std::forward<Given>(given)...));
    }
  }
};

}  // namespace detail

}  // namespace eventbus

#endif  // EVENTBUS_DETAIL_NAMED_EVENT_H_
