// The one delivery routine: Run, over a range of slots.
#ifndef EVENTBUS_DETAIL_SLOT_H_
#define EVENTBUS_DETAIL_SLOT_H_

#include <cstddef>

#include "eventbus/detail/compiler.h"
#include "eventbus/entity.h"

namespace eventbus::detail {

struct Dispatcher;
struct Origin;
struct Slot;

// One event on its way to its listeners. A Context is a view of this.
struct Delivery {
  Dispatcher* dispatcher;
  Entity target;
  Entity current;
  const Origin* origin = nullptr;  // Null for a plain send to an entity or to everyone.
  bool halted = false;             // No further listener of this step may run.
  bool consumed = false;
  bool stopped = false;
  bool walking = false;  // This step is an entity on a bubbling event's way, where stops count.
};

// Calls the listener in `slot` and, unless it halts the delivery, hands the rest of the range to
// the next slot's thunk. With no central loop, each listener has its own predicted branch.
using Thunk = void (*)(Slot* slot, Slot* end, void* event, Delivery& delivery);

// A listener's place in a list. Slots never move while an event of their type is being delivered.
struct alignas(16) Slot {
  Thunk thunk;
  alignas(8) std::byte word[8];  // A small callable itself, or the address of its Listener.
};

// Tail calls are not guaranteed, so no thunk is given more slots than a stack can take.
constexpr std::ptrdiff_t kMaxChain = 128;
// More slots than this go through RunInChains, which also looks at how deep the stack already is.
constexpr std::ptrdiff_t kShortChain = 8;

EVENTBUS_API void RunInChains(Slot* begin, Slot* end, void* event, Delivery& delivery);

// The range is not empty.
EVENTBUS_ALWAYS_INLINE void Run(Slot* begin, Slot* end, void* event, Delivery& delivery) {
  if (end - begin > kShortChain) [[unlikely]] {
    RunInChains(begin, end, event, delivery);
  } else {
    begin->thunk(begin, end, event, delivery);
  }
}

// A thunk's last act. Where that is sure not to be a tail call, a loop keeps the stack level.
EVENTBUS_ALWAYS_INLINE void HandOn(Slot* next, Slot* end, void* event, Delivery& delivery) {
#if EVENTBUS_OPTIMISED
  next->thunk(next, end, event, delivery);
#else
  for (; next != end && !delivery.halted; ++next) next->thunk(next, next + 1, event, delivery);
#endif
}

}  // namespace eventbus::detail

#endif  // EVENTBUS_DETAIL_SLOT_H_
