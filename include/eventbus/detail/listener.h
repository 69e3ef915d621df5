// What the bus keeps for each subscription, at an address that never changes.
#ifndef EVENTBUS_DETAIL_LISTENER_H_
#define EVENTBUS_DETAIL_LISTENER_H_

#include <cstddef>
#include <cstdint>

#include "eventbus/detail/slot.h"

namespace eventbus {
class Subscription;
}

namespace eventbus::detail {

struct Listener;

// One constant for each type of callable.
struct ListenerOps {
  Thunk thunk;
  void (*destroy)(Listener& listener);  // Null where there is nothing to destroy.
  // Null unless the listener passes over some events, which then do not use up its `once`.
  bool (*accepts)(Listener& listener, const void* event);
  std::size_t box_size;  // Of the block that the bus is to allocate for the callable, or 0.
  bool fits_in_slot;
};

struct Listener {
  // The callable, unless it fits in a slot. If it does and is `guarded`, that slot is here. The
  // address of a box takes the place of such a slot's thunk, which is never read.
  alignas(Slot) std::byte captures[16];
  const ListenerOps* ops = nullptr;
  Slot* slot = nullptr;            // Null once the subscription has ended.
  Subscription* handle = nullptr;  // Null if detached.
  const void* owner = nullptr;
  std::uint32_t channel = 0;
  std::uint32_t place = 0;   // Which of the channel's lists it is in.
  std::uint32_t link = 0;    // Its own index while it lives, and afterwards the next in a chain.
  std::uint16_t site = 0;    // Its number in the bus's CallSites.
  bool running = false;      // Tracked only where there is something to destroy.
  bool guarded : 1 = false;  // Is `once` or filtered, so the slot in its list holds a guard.
  bool paused : 1 = false;
  bool once : 1 = false;
  bool immediate : 1 = false;
  bool force : 1 = false;
  bool boxed : 1 = false;
  bool must_destroy : 1 = false;  // `ops->destroy` is yet to be called.
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_DETAIL_LISTENER_H_
