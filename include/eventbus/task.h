// Coroutines that wait for events and promises.
#ifndef EVENTBUS_TASK_H_
#define EVENTBUS_TASK_H_

#include <coroutine>
#include <optional>
#include <type_traits>
#include <utility>

#include "eventbus/bus.h"
#include "eventbus/detail/compiler.h"
#include "eventbus/detail/failure.h"
#include "eventbus/promise.h"
#include "eventbus/subscription.h"

namespace eventbus {

namespace detail {
class Coroutine;
}

// The return type of a coroutine, which starts at once and runs until its first wait. Destroying or
// assigning over the task ends the wait and frees the frame; done from inside the coroutine, that
// happens at its next `co_await`.
class [[nodiscard("the coroutine ends with its Task: keep it, or Detach() it")]] Task {
 public:
  using promise_type = detail::Coroutine;

  Task() = default;
  Task(Task&& other) noexcept { Swap(other); }
  Task& operator=(Task other) noexcept {
    Swap(other);
    return *this;
  }
  ~Task();

  // True once the coroutine has returned or thrown, and of a task that has none.
  bool done() const { return coroutine_ == nullptr; }

  // The coroutine lives on until it returns; this task becomes done.
  void Detach();

  // An exception from the coroutine reaches whoever sent the event or resolved the promise that
  // woke it. Before its first wait, and after an empty result, there is no such caller: the task
  // keeps the exception for Rethrow, and failing that writes it to standard error.
  bool failed() const { return static_cast<bool>(failure_); }
  void Rethrow() { failure_.Rethrow(); }

 private:
  friend class detail::Coroutine;

  explicit Task(detail::Coroutine& coroutine);
  void Swap(Task& other) noexcept;

  detail::Coroutine* coroutine_ = nullptr;
  detail::Failure failure_;
};

namespace detail {

// A place in a circular queue, which can be left without knowing whose that is.
struct Ring {
  Ring() = default;
  Ring(const Ring&) = delete;
  Ring& operator=(const Ring&) = delete;
  ~Ring() { Leave(); }

  void JoinBefore(Ring& other) noexcept {
    next = &other;
    previous = std::exchange(other.previous, this);
    previous->next = this;
  }

  void Leave() noexcept {
    previous->next = next;
    next->previous = previous;
    previous = next = this;
  }

  Ring* previous = this;
  Ring* next = this;
};

// The part of a Task that lives in the coroutine's frame. Each points at the other.
class Coroutine : private Ring {
 public:
  using Handle = std::coroutine_handle<Coroutine>;

  Coroutine() = default;
  Coroutine(const Coroutine&) = delete;
  Coroutine& operator=(const Coroutine&) = delete;
  ~Coroutine() {
    if (task_ != nullptr) task_->Detach();
  }

  Task get_return_object() { return Task(*this); }
  std::suspend_never initial_suspend() noexcept { return {}; }
  std::suspend_never final_suspend() noexcept { return {}; }
  void return_void() {}
  void unhandled_exception() noexcept {
    Failure unclaimed;
    (waker_ != nullptr ? *waker_ : task_ != nullptr ? task_->failure_ : unclaimed).KeepCurrent();
  }

  // Nothing else can be awaited, because only these can be cancelled. A Promise adapts the rest.
  template <class T>
  Wait<T> await_transform(Wait<T>&& wait) {
    return std::move(wait);
  }
  template <class T>
  Wait<T> await_transform(Promise<T>& promise) {
    return Wait<T>([&](auto listener) { return promise.Bind(std::move(listener)); });
  }

  // At each `co_await`. Returns whether the coroutine stops there; it may have been freed.
  bool Suspend(bool must_wait) noexcept {
    if (cancelled_) {
      Handle::from_promise(*this).destroy();
      return true;
    }
    running_ = !must_wait;
    return must_wait;
  }

  // An exception goes to `waker` if that is not null. The coroutine may be gone afterwards.
  void Resume(Failure* waker) noexcept {
    waker_ = waker;
    running_ = true;
    Handle::from_promise(*this).resume();
  }

  // For a wait that ended with nothing. Past a fixed nesting it returns at once, and the call that
  // it is inside does the work.
  EVENTBUS_API void ResumeEmpty() noexcept;

 private:
  friend class eventbus::Task;

  Task* task_ = nullptr;
  Failure* waker_ = nullptr;
  bool running_ = true;
  bool cancelled_ = false;
};

}  // namespace detail

// A T that is yet to come. It listens from the moment it is made, so a reply is not missed between
// `auto reply = bus.Next<Reply>()` and `co_await std::move(reply)`. The result is empty if the
// listener ended first, as it does with its entity, its bus or its promise.
template <class T>
class [[nodiscard("nothing waits until this is given to co_await")]] Wait {
 public:
  Wait(Wait&& other) noexcept(std::is_nothrow_move_constructible_v<T>)
      : result_(std::move(other.result_)), subscription_(std::move(other.subscription_)) {
    Link(this, std::exchange(other.listener_, nullptr));
  }
  ~Wait() { Link(nullptr, listener_); }

  bool await_ready() const noexcept { return false; }  // A cancelled task must stop here too.
  bool await_suspend(detail::Coroutine::Handle handle) noexcept {
    if (listener_ != nullptr) coroutine_ = &handle.promise();
    return handle.promise().Suspend(listener_ != nullptr);
  }
  std::optional<T> await_resume() { return std::move(result_); }

 private:
  friend class Bus;
  friend class detail::Coroutine;

  // Wakes the coroutine when it is called, or else when it is destroyed.
  class Listener : public detail::HearsOnce {
   public:
    explicit Listener(Wait& wait) { Link(&wait, this); }
    Listener(Listener&& other) noexcept { Link(std::exchange(other.wait_, nullptr), this); }
    ~Listener() {
      if (detail::Coroutine* coroutine = Release()) coroutine->ResumeEmpty();
    }

    void operator()(const T& value) {
      if (wait_ == nullptr) return;
      wait_->result_.emplace(value);
      detail::Failure failure;
      if (detail::Coroutine* coroutine = Release()) coroutine->Resume(&failure);
      failure.Rethrow();
    }

   private:
    friend class Wait;

    // Ends the wait, and gives the coroutine that is to be woken, if any.
    detail::Coroutine* Release() noexcept {
      Wait* wait = std::exchange(wait_, nullptr);
      Link(wait, nullptr);
      return wait != nullptr ? wait->coroutine_ : nullptr;
    }

    mutable Wait* wait_ = nullptr;  // The bus destroys captures as const objects.
  };

  template <class Subscribe>
  explicit Wait(Subscribe subscribe) : subscription_(subscribe(Listener(*this))) {}

  static void Link(Wait* wait, Listener* listener) noexcept {
    if (wait != nullptr) wait->listener_ = listener;
    if (listener != nullptr) listener->wait_ = wait;
  }

  std::optional<T> result_;
  Listener* listener_ = nullptr;  // Null once there is nothing more to wait for.
  detail::Coroutine* coroutine_ = nullptr;
  Subscription subscription_;
};

template <AnyEvent E>
Wait<E> Bus::Next(const SubscribeOptions& options, const CallSite& site) {
  return Wait<E>([&](auto listener) { return Subscribe<E>(options, std::move(listener), site); });
}

inline Task::Task(detail::Coroutine& coroutine) : coroutine_(&coroutine) { coroutine.task_ = this; }

inline Task::~Task() {
  detail::Coroutine* coroutine = coroutine_;
  if (coroutine == nullptr) return;
  Detach();
  coroutine->cancelled_ = true;
  if (!coroutine->running_) detail::Coroutine::Handle::from_promise(*coroutine).destroy();
}

inline void Task::Detach() {
  if (!done()) std::exchange(coroutine_, nullptr)->task_ = nullptr;
}

inline void Task::Swap(Task& other) noexcept {
  std::swap(coroutine_, other.coroutine_);
  std::swap(failure_, other.failure_);
  if (!done()) coroutine_->task_ = this;
  if (!other.done()) other.coroutine_->task_ = &other;
}

}  // namespace eventbus

#endif  // EVENTBUS_TASK_H_
