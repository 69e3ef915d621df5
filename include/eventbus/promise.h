// A one-shot signal that a listener cannot be too late for.
#ifndef EVENTBUS_PROMISE_H_
#define EVENTBUS_PROMISE_H_

#include <concepts>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>
#include <variant>

#include "eventbus/detail/bindings.h"
#include "eventbus/detail/failure.h"
#include "eventbus/detail/signature.h"
#include "eventbus/subscription.h"

namespace eventbus {

// Needs no bus, and is for one thread at a time. Its listeners may do anything, even destroy it.
// When it ends unresolved, so do they; a promise that was moved from has ended.
template <class T = std::monostate>
class Promise {
 public:
  Promise() = default;
  Promise(Promise&&) noexcept = default;
  Promise& operator=(Promise other) noexcept {
    state_.swap(other.state_);
    return *this;
  }
  // Whoever is woken by the end finds a promise that has ended.
  ~Promise() {
    if (state_ == nullptr) return;
    const std::shared_ptr<State> ending = std::move(state_);
    detail::Failure none;
    if (!ending->value) State::Settle(ending, nullptr, none);
  }

  bool resolved() const { return value() != nullptr; }
  // Null until it is resolved.
  const T* value() const { return state_ != nullptr && state_->value ? &*state_->value : nullptr; }

  // Calls the listeners in the order they were bound; false, doing nothing, after the first time.
  // There is no second chance, so all of them run even if one throws, and then the first exception
  // reaches the caller. Inside 64 other promises' listeners it returns first, and its listeners run
  // when those of the innermost have, so a chain of any length fits the stack.
  bool Resolve(T value) {
    if (state_ == nullptr || resolved()) return false;
    const T& kept = state_->value.emplace(std::move(value));
    detail::Failure failure;
    State::Settle(state_, std::addressof(kept), failure);
    failure.Rethrow();
    return true;
  }

  bool Resolve()
    requires std::same_as<T, std::monostate>
  {
    return Resolve({});
  }

  // A listener takes () or (const T&). If the promise is resolved already it runs now, and the
  // subscription is inactive. So is that of a null listener.
  template <class F>
  Subscription Bind(F&& listener) {
    using Kept = std::decay_t<F>;
    if (state_ == nullptr || detail::IsNull<Kept>(listener)) return {};
    if (!resolved()) {
      return state_->Add(std::make_unique<Bound<Kept>>(std::forward<F>(listener)));
    }
    const std::shared_ptr<State> state = state_;
    Bound<Kept>(std::forward<F>(listener)).Invoke(*state->value);
    return {};
  }

  // `object` is a reference or a pointer, and must outlive the subscription.
  template <auto kMethod, class Object>
  Subscription Bind(Object&& object) {
    return Bind(detail::Bind<kMethod>(std::forward<Object>(object)));
  }

 private:
  struct State final : detail::Bindings {
    std::optional<T> value;
  };

  template <class F>
  struct Bound final : detail::Binding {
    explicit Bound(F given) : listener(std::move(given)) {}

    void Call(const void* value, detail::Failure& failure) noexcept override {
      failure.Catch([&] { Invoke(*static_cast<const T*>(value)); });
    }

    void Invoke([[maybe_unused]] const T& value) {
      if constexpr (detail::Takes<F, const T>) {
        static_cast<void>(listener(value));
      } else {
        static_assert(detail::Takes<F>, "eventbus: a promise's listener takes () or (const T&)");
        static_cast<void>(listener());
      }
    }

    F listener;
  };

  // Shared only with a running call, which a listener may leave as its last owner.
  std::shared_ptr<State> state_ = std::make_shared<State>();
};

}  // namespace eventbus

#endif  // EVENTBUS_PROMISE_H_
