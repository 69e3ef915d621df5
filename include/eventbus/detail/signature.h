// Which callables are listeners of an event, and how each is called.
#ifndef EVENTBUS_DETAIL_SIGNATURE_H_
#define EVENTBUS_DETAIL_SIGNATURE_H_

#include <concepts>
#include <type_traits>
#include <utility>

#include "eventbus/context.h"
#include "eventbus/detail/compiler.h"
#include "eventbus/detail/slot.h"
#include "eventbus/event_type.h"

namespace eventbus::detail {

template <class F, class... Args>
concept Takes = requires(F& callable, Args&... args) { callable(args...); };

// A method and its object, as one callable the size of a pointer.
template <auto kMethod, class Object>
struct BoundMethod {
  template <class... Args>
  EVENTBUS_ALWAYS_INLINE auto operator()(Args&&... args) const
      -> decltype((std::declval<Object&>().*kMethod)(static_cast<Args&&>(args)...)) {
    return (object->*kMethod)(static_cast<Args&&>(args)...);
  }

  friend bool operator==(BoundMethod bound, std::nullptr_t) { return bound.object == nullptr; }

  Object* object;
};

template <class F>
constexpr bool kIsBoundMethod = false;
template <auto kMethod, class Object>
constexpr bool kIsBoundMethod<BoundMethod<kMethod, Object>> = true;

template <auto kMethod, class Object>
auto Bind(Object&& object) {
  static_assert(std::is_member_function_pointer_v<decltype(kMethod)>,
                "eventbus: expected a method, as in Subscribe<&Hud::OnDamaged>");
  if constexpr (std::is_pointer_v<std::remove_cvref_t<Object>>) {
    return BoundMethod<kMethod, std::remove_reference_t<decltype(*object)>>{object};
  } else {
    static_assert(std::is_lvalue_reference_v<Object>,
                  "eventbus: the object of a method must outlive the subscription");
    return BoundMethod<kMethod, std::remove_reference_t<Object>>{__builtin_addressof(object)};
  }
}

// A null function pointer, an empty std::function, or a method of no object.
template <class F>
bool IsNull(const F& callable) {
  if constexpr (!std::is_empty_v<F> && requires { bool{callable == nullptr}; }) {
    return callable == nullptr;
  } else {
    return false;
  }
}

// Whether F has an overload, or can instantiate one, with exactly these parameters.
template <class F, class R, class... Parameters>
constexpr bool kHasParameters = std::is_convertible_v<F, R (*)(Parameters...)> || requires {
  static_cast<R (F::*)(Parameters...)>(&F::operator());
} || requires { static_cast<R (F::*)(Parameters...) const>(&F::operator()); };

template <class F, class R, class... Parameters>
  requires std::is_pointer_v<F>
constexpr bool kHasParameters<F, R, Parameters...> = std::is_convertible_v<F, R (*)(Parameters...)>;

template <auto kMethod, class Object, class R, class... Parameters>
constexpr bool kHasParameters<BoundMethod<kMethod, Object>, R, Parameters...> =
    std::is_convertible_v<decltype(kMethod), R (Object::*)(Parameters...)> ||
    std::is_convertible_v<decltype(kMethod), R (Object::*)(Parameters...) const>;

template <class F, class E>
consteval bool TakesByValue() {
  if constexpr (Takes<F, E, Context<E>>) {
    using R = std::invoke_result_t<F&, E&, Context<E>&>;
    // A generic listener is never tried with a const context, which could break its body.
    if constexpr (!std::is_class_v<F> || kIsBoundMethod<F> || requires { &F::operator(); }) {
      if (kHasParameters<F, R, E, const Context<E>&>) return true;
    }
    return kHasParameters<F, R, E, Context<E>&>;
  } else if constexpr (Takes<F, E>) {
    return kHasParameters<F, std::invoke_result_t<F&, E&>, E>;
  } else {
    return false;
  }
}

// The Caller (see thunk.h) of a typed listener.
template <class E, class F>
struct TypedCaller {
  static constexpr bool kCollector = E::kTraits.kind == Kind::kCollector;
  using Seen = std::conditional_t<kCollector, E, const E>;

  static constexpr bool kTakesContext = Takes<F, Seen, Context<E>>;
  static constexpr bool kMayHalt = kTakesContext && (E::kTraits.consumable || E::kTraits.bubbles);

  EVENTBUS_ALWAYS_INLINE static void Call(F& listener, void* event, Delivery& delivery) {
    if constexpr (kCollector) {
      static_assert(!TakesByValue<F, E>(),
                    "eventbus: take a collector by reference, or your changes are lost");
    }
    if constexpr (kTakesContext) {
      Context<E> context(delivery);
      static_cast<void>(listener(*static_cast<Seen*>(event), context));
    } else if constexpr (Takes<F, Seen>) {
      static_cast<void>(listener(*static_cast<Seen*>(event)));
    } else if constexpr (Takes<F>) {
      static_cast<void>(listener());
    } else if constexpr (Takes<F, E> || Takes<F, E, Context<E>>) {
      static_assert(kCollector,
                    "eventbus: triggers and notifications are immutable; take const E&");
    } else {
      static_assert(Takes<F>, "eventbus: a listener takes (), (event) or (event, Context<E>&)");
    }
  }
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_DETAIL_SIGNATURE_H_
