// The listeners that wait for a promise.
#ifndef EVENTBUS_DETAIL_BINDINGS_H_
#define EVENTBUS_DETAIL_BINDINGS_H_

#include <memory>

#include "eventbus/detail/compiler.h"
#include "eventbus/detail/core.h"
#include "eventbus/detail/listener.h"
#include "eventbus/subscription.h"

namespace eventbus::detail {

// One listener. Of the Listener, only `handle` and `paused` are used.
struct Binding : Listener {
  Binding() = default;
  Binding(const Binding&) = delete;
  Binding& operator=(const Binding&) = delete;
  virtual ~Binding() = default;

  virtual void Call(const void* value) = 0;

  Binding* earlier = nullptr;
  Binding* later = nullptr;
};

// A queue that any binding can leave in constant time. A binding always leaves before its code or
// its destructor runs, so either may do anything to the others.
class Bindings final : public ListenerHost {
 public:
  Bindings() = default;
  ~Bindings() override {
    while (TakeFirst() != nullptr) {
    }
  }

  EVENTBUS_API Subscription Add(std::unique_ptr<Binding> binding);
  // Makes its subscription inactive. Null if there is none.
  EVENTBUS_API std::unique_ptr<Binding> TakeFirst() noexcept;

 private:
  void EndListener(Listener& listener) noexcept override { Take(static_cast<Binding&>(listener)); }
  void SetPaused(Listener& listener, bool paused) override { listener.paused = paused; }
  void CheckThread() const override {}  // A promise belongs to whichever thread uses it.

  EVENTBUS_API std::unique_ptr<Binding> Take(Binding& binding) noexcept;

  Binding* first_ = nullptr;  // Owned, as are those after it.
  Binding* last_ = nullptr;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_DETAIL_BINDINGS_H_
