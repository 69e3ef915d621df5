// The handles that keep listeners subscribed.
#ifndef EVENTBUS_SUBSCRIPTION_H_
#define EVENTBUS_SUBSCRIPTION_H_

#include <cstddef>
#include <utility>
#include <vector>

#include "eventbus/detail/compiler.h"
#include "eventbus/detail/core.h"
#include "eventbus/detail/listener.h"

namespace eventbus {

// Unsubscribes when destroyed or assigned over. It may outlive its entity and its bus, and every
// operation on an inactive one does nothing. It belongs to the bus's thread.
class [[nodiscard(
    "the listener ends with its Subscription: keep it, or Detach() it")]] Subscription {
 public:
  constexpr Subscription() = default;
  Subscription(detail::ListenerHost& host, detail::Listener& listener)
      : host_(&host), listener_(&listener) {
    listener.handle = this;
  }
  Subscription(Subscription&& other) noexcept { TakeOver(other); }
  Subscription& operator=(Subscription&& other) noexcept {
    if (this == &other) return *this;
    const Subscription previous(
        std::move(*this));  // Ends last: its captures may own either handle.
    TakeOver(other);
    return *this;
  }
  ~Subscription() {
    if (active()) host_->EndListener(*listener_);
  }

  // True until the listener ends, also while it is paused.
  bool active() const { return listener_ != nullptr; }
  bool paused() const { return active() && listener_->paused; }

  // The listener is never called again, even by a delivery that is running. Its captures are
  // destroyed at once or, if it is itself running, by the end of the outermost delivery.
  void Unsubscribe() noexcept {
    if (!active()) return;
#ifndef NDEBUG
    host_->CheckThread();
#endif
    host_->EndListener(*listener_);
  }

  // A paused listener misses events, and keeps its place in the order.
  void Pause() {
    if (active()) host_->SetPaused(*listener_, true);
  }
  void Resume() {
    if (active()) host_->SetPaused(*listener_, false);
  }

  // The listener lives on until its entity or the bus ends; this handle becomes inactive.
  void Detach() {
    if (active()) std::exchange(listener_, nullptr)->handle = nullptr;
  }

 private:
  void TakeOver(Subscription& other) {
    host_ = other.host_;
    listener_ = std::exchange(other.listener_, nullptr);
    if (active()) listener_->handle = this;
  }

  detail::ListenerHost* host_ = nullptr;
  detail::Listener* listener_ = nullptr;
};

// Subscriptions that end together.
class [[nodiscard("the listeners end with their Subscriptions: keep it")]] Subscriptions {
 public:
  Subscriptions() = default;
  Subscriptions(Subscriptions&&) noexcept = default;
  Subscriptions& operator=(Subscriptions&& other) noexcept {
    const std::vector<Subscription> previous = std::exchange(all_, std::exchange(other.all_, {}));
    return *this;
  }
  ~Subscriptions() { Clear(); }

  // Those that have ended are forgotten along the way, so a long-lived set does not grow.
  EVENTBUS_API void Add(Subscription subscription);
  EVENTBUS_API void Add(Subscriptions subscriptions);
  EVENTBUS_API void Clear() noexcept;

 private:
  std::vector<Subscription> all_;
};

}  // namespace eventbus

#endif  // EVENTBUS_SUBSCRIPTION_H_
