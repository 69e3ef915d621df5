// The one delivery routine: Run, over a range of slots.
#ifndef EVENTBUS_DETAIL_SLOT_H_
#define EVENTBUS_DETAIL_SLOT_H_

#include <cstddef>
#include <cstdint>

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
struct Slot {
  Thunk thunk;
  alignas(8) std::byte word[8];  // A small callable itself, or the address of its Listener.
  std::uint64_t sequence;        // Counts subscriptions, across the whole bus.
  std::int32_t priority;
  std::uint32_t listener;  // An index into the bus's table of Listeners.
};

// The head of one allocation whose remainder is its slots, in delivery order.
struct alignas(Slot) SlotList {
  EVENTBUS_ALWAYS_INLINE Slot* begin() { return reinterpret_cast<Slot*>(this + 1); }
  EVENTBUS_ALWAYS_INLINE Slot* end() { return begin() + size; }

  std::uint32_t size = 0;
  std::uint32_t dead = 0;  // How many of `size` are tombstones.
  // The lists of one entity are chained by the numbers of their channels.
  std::uint32_t next_channel : 24 = 0;
  std::uint32_t size_class : 8 = 0;
  std::uint32_t previous_channel : 24 = 0;
  std::uint32_t unsorted : 1 = 0;
};

// Tail calls are not guaranteed, so no thunk is given more slots than a stack can take.
constexpr std::ptrdiff_t kMaxChain = 32;

EVENTBUS_API void RunInChains(Slot* begin, Slot* end, void* event, Delivery& delivery);

// The range is not empty.
EVENTBUS_ALWAYS_INLINE void Run(Slot* begin, Slot* end, void* event, Delivery& delivery) {
  if (end - begin > kMaxChain) [[unlikely]] {
    RunInChains(begin, end, event, delivery);
  } else {
    begin->thunk(begin, end, event, delivery);
  }
}

// The order of delivery: higher priority first, then subscription order.
EVENTBUS_ALWAYS_INLINE bool Precedes(const Slot& a, const Slot& b) {
  return a.priority != b.priority ? a.priority > b.priority : a.sequence < b.sequence;
}

EVENTBUS_API void RunInterleaved(SlotList& a, SlotList& b, void* event, Delivery& delivery);

EVENTBUS_ALWAYS_INLINE void RunInTurn(SlotList& first, SlotList& second, void* event,
                                      Delivery& delivery) {
  Slot* const second_end = second.end();  // Before anyone can subscribe.
  Run(first.begin(), first.end(), event, delivery);
  if (!delivery.halted) Run(second.begin(), second_end, event, delivery);
}

// Runs two lists as one. Usually all of one comes before all of the other.
EVENTBUS_ALWAYS_INLINE void RunBoth(SlotList& a, SlotList& b, void* event, Delivery& delivery) {
  if (Precedes(a.end()[-1], *b.begin())) {
    RunInTurn(a, b, event, delivery);
  } else if (Precedes(b.end()[-1], *a.begin())) {
    RunInTurn(b, a, event, delivery);
  } else {
    RunInterleaved(a, b, event, delivery);
  }
}

}  // namespace eventbus::detail

#endif  // EVENTBUS_DETAIL_SLOT_H_
