// The listeners that wait for a promise.
#ifndef EVENTBUS_DETAIL_BINDINGS_H_
#define EVENTBUS_DETAIL_BINDINGS_H_

#include <memory>

#include "eventbus/detail/compiler.h"
#include "eventbus/detail/core.h"
#include "eventbus/detail/failure.h"
#include "eventbus/detail/listener.h"
#include "eventbus/subscription.h"

namespace eventbus::detail {

// One listener. Of the Listener, only `handle` and `paused` are used.
struct Binding : Listener {
  Binding() = default;
  Binding(const Binding&) = delete;
  Binding& operator=(const Binding&) = delete;
  virtual ~Binding() = default;

  virtual void Call(const void* value, Failure& failure) noexcept = 0;

  Binding* earlier = nullptr;
  Binding* later = nullptr;
};

// A queue that any binding can leave in constant time. A binding always leaves before its code or
// its destructor runs, so either may do anything to the others.
class Bindings : public ListenerHost {
 public:
  EVENTBUS_API Subscription Add(std::unique_ptr<Binding> binding);

  // Calls each binding with `value`, or if that is null only ends it. The last call that a promise
  // makes. Past a fixed nesting it returns at once, and the call that it is inside does the work.
  EVENTBUS_API static void Settle(std::shared_ptr<Bindings> bindings, const void* value,
                                  Failure& failure) noexcept;

 private:
  void EndListener(Listener& listener) noexcept override { Take(static_cast<Binding&>(listener)); }
  void SetPaused(Listener& listener, bool paused) override { listener.paused = paused; }
  void CheckThread() const override {}  // A promise belongs to whichever thread uses it.

  static std::shared_ptr<Bindings> TakePostponed() noexcept;

  // Makes its subscription inactive.
  EVENTBUS_API std::unique_ptr<Binding> Take(Binding& binding) noexcept;

  Binding* first_ = nullptr;  // Owned, as are those after it.
  Binding* last_ = nullptr;
  const void* value_ = nullptr;
  // While it is postponed it keeps itself alive, in a queue.
  std::shared_ptr<Bindings> self_;
  Bindings* next_postponed_ = nullptr;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_DETAIL_BINDINGS_H_
