// Cuts several lists into runs, so that they are heard as one.
#ifndef EVENTBUS_SRC_CORE_RUNS_H_
#define EVENTBUS_SRC_CORE_RUNS_H_

#include <span>
#include <utility>

#include "eventbus/detail/slot.h"

namespace eventbus::detail {

// What is left of one list. Never empty.
struct Cursor {
  Slot* begin;
  Slot* end;
  void* event;  // As this list's listeners see it.
};

// Where the slots of `cursor` stop preceding `rival`. Its first one does.
inline Slot* EndOfRun(const Cursor& cursor, const Slot& rival) {
  if (Precedes(cursor.end[-1], rival)) return cursor.end;
  Slot* end = cursor.begin + 1;
  while (Precedes(*end, rival)) ++end;
  return end;
}

// Calls `run(begin, end, event)` for each run in order, until the delivery halts.
template <class Runner>
void ForEachRun(std::span<Cursor> cursors, const Delivery& delivery, Runner run) {
  while (cursors.size() > 1) {
    // Bring the two earliest to the front.
    for (std::size_t i = 1; i < cursors.size(); ++i) {
      if (i > 1 && Precedes(*cursors[i].begin, *cursors[1].begin))
        std::swap(cursors[i], cursors[1]);
      if (Precedes(*cursors[1].begin, *cursors[0].begin)) std::swap(cursors[1], cursors[0]);
    }
    Cursor& first = cursors[0];
    Slot* end = EndOfRun(first, *cursors[1].begin);
    run(first.begin, end, first.event);
    if (delivery.halted) return;
    first.begin = end;
    if (end == first.end) cursors = cursors.subspan(1);
  }
  if (!cursors.empty()) run(cursors[0].begin, cursors[0].end, cursors[0].event);
}

// The thunk of a tombstone, and the last step of every thunk that the library provides.
inline void RunRest(Slot* slot, Slot* end, void* event, Delivery& delivery) {
  if (++slot != end) slot->thunk(slot, end, event, delivery);
}

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_CORE_RUNS_H_
