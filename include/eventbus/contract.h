// What the Connect of a generated contract takes, and how it finds an object's methods by name.
#ifndef EVENTBUS_CONTRACT_H_
#define EVENTBUS_CONTRACT_H_

#include <cstddef>
#include <type_traits>
#include <utility>

#include "eventbus/detail/compiler.h"
#include "eventbus/detail/generated.h"
#include "eventbus/detail/signature.h"
#include "eventbus/options.h"
#include "eventbus/subscription.h"
#include "eventbus/target.h"

namespace eventbus {

// These apply to every listener of the contract.
struct ConnectOptions {
  Where on{};
  const void* owner = nullptr;  // For Bus::UnsubscribeOwner. The object by default.
};

namespace detail {

// A listener that calls `object`'s method `name`, which need not exist. A name cannot be passed to
// a template, so three lambdas that may each be unusable stand for it: they give the method's
// address, choose the overload of a type, and call it.
#define EVENTBUS_METHOD_NAMED(object, name)                                                  \
  ::eventbus::detail::BindByName(                                                            \
      ::eventbus::detail::AddressOfObject(object),                                           \
      []<class T>(T*) -> ::eventbus::detail::MethodConstant<&T::name> { return {}; },        \
      []<class T, class P>(T*, P) -> decltype(static_cast<P>(&T::name)) { return nullptr; }, \
      [](auto* self, auto&... given) -> decltype(self->name(given...)) {                     \
        return self->name(given...);                                                         \
      })

template <auto kAddress>
  requires std::is_member_function_pointer_v<decltype(kAddress)>
struct MethodConstant {
  static constexpr auto kMethod = kAddress;
};

// What BoundMethod is to a method with one address, this is to a template or a set of overloads.
template <class Object, class Choose, class Call>
struct BoundName {
  template <class... Args>
  EVENTBUS_ALWAYS_INLINE auto operator()(Args&... args) const
      -> decltype(Call{}(std::declval<Object*>(), args...)) {
    return Call{}(object, args...);
  }

  friend bool operator==(BoundName bound, std::nullptr_t) { return bound.object == nullptr; }

  Object* object;
};

template <class Object, class Choose, class Call, class R, class... Parameters>
constexpr bool kHasParameters<BoundName<Object, Choose, Call>, R, Parameters...> =
    std::is_invocable_v<Choose, Object*, R (Object::*)(Parameters...)> ||
    std::is_invocable_v<Choose, Object*, R (Object::*)(Parameters...) const>;

template <class Object>
auto* AddressOfObject(Object& object) {
  if constexpr (std::is_pointer_v<Object>) {
    return object;
  } else {
    return __builtin_addressof(object);
  }
}

template <class Object, class Address, class Choose, class Call>
auto BindByName(Object* object, Address /*address*/, Choose /*choose*/, Call /*call*/) {
  if constexpr (std::is_invocable_v<Address, Object*>) {
    return Bind<std::invoke_result_t<Address, Object*>::kMethod>(object);
  } else {
    return BoundName<Object, Choose, Call>{object};
  }
}

template <class F, class E, class Seen = typename TypedCaller<E, F>::Seen>
concept Hears = (Takes<F, Seen, Context<E>> || Takes<F, Seen> || Takes<F>) &&
                (!Collector<E> || !TakesByValue<std::remove_const_t<F>, E>());

// One call of Connect.
class Connection {
 public:
  template <class Object>
  Connection(Bus& bus, Object&& object, const ConnectOptions& options)
      : bus_(bus),
        on_(options.on),
        owner_(options.owner != nullptr ? options.owner : AddressOfObject(object)) {
    static_assert(std::is_lvalue_reference_v<Object> || std::is_pointer_v<Object>,
                  "eventbus: the object of a system must outlive its subscriptions");
  }

  // Where the method does not fit, the contract's own static_assert is the only error.
  template <class E, class F>
  void Add(F method, SubscribeOptions options, const CallSite& rpc) {
    options.on = on_;
    options.owner = owner_;
    if constexpr (Hears<F, E>) subscriptions_.Add(bus_.Subscribe<E>(options, method, rpc));
  }

  Subscriptions Finish() { return std::move(subscriptions_); }

 private:
  Bus& bus_;
  Where on_;
  const void* owner_;
  Subscriptions subscriptions_;
};

}  // namespace detail
}  // namespace eventbus

#endif  // EVENTBUS_CONTRACT_H_
