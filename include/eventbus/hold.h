// Holds notifications back, so that several changes are heard as one step.
#ifndef EVENTBUS_HOLD_H_
#define EVENTBUS_HOLD_H_

#include <exception>

#include "eventbus/bus.h"
#include "eventbus/detail/core.h"

namespace eventbus {

// While any Hold on a bus is open, notifications wait, except for `immediate` listeners. When the
// last one ends they are delivered in order. Triggers and collectors are never held. A Hold may
// outlive its bus.
class [[nodiscard("a Hold lasts until the end of its scope, so it needs a name")]] Hold {
 public:
  explicit Hold(Bus& bus) : core_(detail::DispatcherOf(bus).core->Ref()) {
    if (detail::Core* core = core_.get()) core->OpenHold();
  }
  Hold(const Hold&) = delete;
  Hold& operator=(const Hold&) = delete;

  // Passes on a listener's exception. During unwinding it delivers nothing: the events are kept for
  // the next Flush.
  ~Hold() noexcept(false) {
    if (detail::Core* core = core_.get())
      core->CloseHold(std::uncaught_exceptions() <= exceptions_);
  }

 private:
  detail::CoreRef core_;
  int exceptions_ = std::uncaught_exceptions();
};

}  // namespace eventbus

#endif  // EVENTBUS_HOLD_H_
