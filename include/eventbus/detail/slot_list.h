// How a list of slots is laid out.
//
// A send to one of many entities spends its time waiting for memory, so what it reads is kept apart
// from what only changes need. It reads a ListRef and the slots: 40 bytes for two listeners. The
// list's head and the slots' ranks are elsewhere, at addresses that follow from the slots' own:
//
//   a short list, in a slab of three planes    | slots ... | ranks ... | heads ... |
//   a long list, in an allocation of its own   | capacity | head | slots | ranks |
#ifndef EVENTBUS_DETAIL_SLOT_LIST_H_
#define EVENTBUS_DETAIL_SLOT_LIST_H_

#include <cstddef>
#include <cstdint>

#include "eventbus/detail/compiler.h"
#include "eventbus/detail/slot.h"

namespace eventbus::detail {

// Whose a slot is, and when it runs.
struct Rank {
  // Whether the slot only forwards to the listener's real one.
  bool stands_in() const { return sequence % 2 == 1; }
  Rank AsStandIn(bool yes = true) const { return {sequence / 2 * 2 + yes, priority, listener}; }

  std::uint64_t sequence;  // Counts subscriptions in twos, across the whole bus.
  std::int32_t priority;
  std::uint32_t listener;  // An index into the bus's table of Listeners.
};

struct alignas(Slot) LongPrefix {
  std::size_t capacity;
};

// The head of a list whose slots are in delivery order.
struct alignas(Slot) SlotList {
  static constexpr std::uint32_t kShortClasses = 8;
  static constexpr std::ptrdiff_t kPlaneSlots = 512;

  // A short list's class is its capacity less one. All long lists have the class after the last.
  bool is_short() const { return size_class < kShortClasses; }
  std::size_t capacity() const {
    return is_short() ? size_class + std::size_t{1} : long_capacity();
  }
  std::size_t long_capacity() const {
    return reinterpret_cast<const LongPrefix*>(this)[-1].capacity;
  }

  Slot* slots_begin() {
    return reinterpret_cast<Slot*>(is_short() ? this - 2 * kPlaneSlots : this + 1);
  }
  Rank* ranks_begin() {
    return reinterpret_cast<Rank*>(slots_begin() + (is_short() ? kPlaneSlots : long_capacity()));
  }

  std::uint32_t size = 0;
  std::uint32_t dead = 0;  // How many of `size` are tombstones.
  // The lists of one entity are chained by the numbers of their channels.
  std::uint32_t next_channel : 24 = 0;
  std::uint32_t size_class : 8 = 0;
  std::uint32_t previous_channel : 24 = 0;
  std::uint32_t unsorted : 8 = 0;
};

static_assert(sizeof(Rank) == sizeof(Slot) && sizeof(SlotList) == sizeof(Slot));

// A pointer to a list that is not empty, or null. It holds the address of the slots, and in its low
// bits the size of a short list, so it is made anew whenever the size changes.
class ListRef {
 public:
  constexpr ListRef() = default;
  explicit ListRef(SlotList& list)
      : bits_(reinterpret_cast<std::uintptr_t>(list.slots_begin()) +
              (list.is_short() ? list.size : 0)) {}

  EVENTBUS_ALWAYS_INLINE explicit operator bool() const { return bits_ != 0; }

  EVENTBUS_ALWAYS_INLINE bool is_short() const { return short_size() != 0; }
  // 0 for a long list.
  EVENTBUS_ALWAYS_INLINE std::size_t short_size() const { return bits_ % alignof(Slot); }

  EVENTBUS_INLINE_IF_OPTIMISED Slot* begin() const {
    return reinterpret_cast<Slot*>(bits_ - short_size());
  }
  EVENTBUS_INLINE_IF_OPTIMISED Slot* end() const {
    return begin() + (short_size() != 0 ? short_size() : (**this).size);
  }

  // Leaves the head of a short list out of the cache.
  EVENTBUS_ALWAYS_INLINE Rank* ranks() const {
    return reinterpret_cast<Rank*>(begin() + (short_size() != 0 ? std::size_t{SlotList::kPlaneSlots}
                                                                : (**this).long_capacity()));
  }

  EVENTBUS_ALWAYS_INLINE SlotList& operator*() const {
    return *reinterpret_cast<SlotList*>(begin() +
                                        (short_size() != 0 ? 2 * SlotList::kPlaneSlots : -1));
  }
  SlotList* get() const { return *this ? &**this : nullptr; }

 private:
  std::uintptr_t bits_ = 0;
};

EVENTBUS_ALWAYS_INLINE void RunShort(ListRef list, void* event, Delivery& delivery) {
  Slot* const begin = list.begin();
  begin->thunk(begin, begin + list.short_size(), event, delivery);
}

EVENTBUS_ALWAYS_INLINE void Run(ListRef list, void* event, Delivery& delivery) {
  if (list.is_short()) [[likely]] {
    RunShort(list, event, delivery);
  } else {
    RunInChains(list.begin(), list.end(), event, delivery);
  }
}

// How a channel's listeners on entities stand to its bus-wide ones.
enum class Precedence : std::uint8_t { kEntitiesFirst, kBusWideFirst, kInterleaved };

EVENTBUS_API void RunInterleaved(ListRef a, ListRef b, void* event, Delivery& delivery);

// Runs an entity's list and the bus-wide one as one. At least one of them is not null.
EVENTBUS_INLINE_IF_OPTIMISED void RunBoth(ListRef own, ListRef bus_wide,
                                          const Precedence& precedence, void* event,
                                          Delivery& delivery) {
  ListRef first = own ? own : bus_wide;
  ListRef second = own ? bus_wide : ListRef();
  if (second) {
    if (precedence == Precedence::kBusWideFirst) {
      first = bus_wide;
      second = own;
    }
    // A short list's ListRef says where it ends, whoever subscribes during the first.
    if (precedence == Precedence::kInterleaved || !second.is_short()) [[unlikely]] {
      return RunInterleaved(first, second, event, delivery);
    }
  }
  Run(first, event, delivery);
  if (second && !delivery.halted) RunShort(second, event, delivery);
}

}  // namespace eventbus::detail

#endif  // EVENTBUS_DETAIL_SLOT_LIST_H_
