// Cuts several lists into runs, so that they are heard as one.
#ifndef EVENTBUS_SRC_CORE_RUNS_H_
#define EVENTBUS_SRC_CORE_RUNS_H_

#include <span>
#include <utility>

#include "eventbus/detail/slot.h"
#include "eventbus/detail/slot_list.h"

namespace eventbus::detail {

// The order of delivery: higher priority first, then subscription order.
inline bool Precedes(const Rank& a, const Rank& b) {
  return a.priority != b.priority ? a.priority > b.priority : a.sequence < b.sequence;
}

// What is left of one list. Never empty.
struct Cursor {
  static Cursor Of(ListRef list, void* event) {
    return {list.begin(), list.ranks(), static_cast<std::size_t>(list.end() - list.begin()), event};
  }

  // Splits off the slots that precede `rival`. The first one does.
  Cursor TakeRunBefore(const Rank& rival) {
    Cursor run = *this;
    if (!Precedes(ranks[size - 1], rival)) {
      for (run.size = 1; Precedes(ranks[run.size], rival);) ++run.size;
    }
    *this = {slots + run.size, ranks + run.size, size - run.size, event};
    return run;
  }

  Slot* slots;
  const Rank* ranks;
  std::size_t size;
  void* event;  // As this list's listeners see it.
};

// Splits off the earliest run of these, which are not empty, and drops a cursor that it uses up.
EVENTBUS_INLINE_IF_OPTIMISED Cursor TakeRun(std::span<Cursor>& cursors) {
  if (cursors.size() == 1) return std::exchange(cursors, {})[0];
  Cursor* earliest = &cursors[0];
  Cursor* rival = &cursors[1];
  for (Cursor& cursor : cursors.subspan(1)) {
    if (Precedes(*cursor.ranks, *earliest->ranks)) {
      rival = std::exchange(earliest, &cursor);
    } else if (Precedes(*cursor.ranks, *rival->ranks)) {
      rival = &cursor;
    }
  }
  const Cursor run = earliest->TakeRunBefore(*rival->ranks);
  if (earliest->size == 0) {
    if (earliest != cursors.data()) *earliest = cursors[0];
    cursors = cursors.subspan(1);
  }
  return run;
}

EVENTBUS_INLINE_IF_OPTIMISED void Run(const Cursor& run, Delivery& delivery) {
  Run(run.slots, run.slots + run.size, run.event, delivery);
}

// The thunk of a tombstone, and of a paused listener.
inline void RunRest(Slot* slot, Slot* end, void* event, Delivery& delivery) {
  if (++slot != end) HandOn(slot, end, event, delivery);
}

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_CORE_RUNS_H_
