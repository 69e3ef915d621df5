// Puts one list's slots in order: closes the gaps between them, and sorts them.
#ifndef EVENTBUS_SRC_CORE_LIST_ORDER_H_
#define EVENTBUS_SRC_CORE_LIST_ORDER_H_

#include <vector>

#include "eventbus/detail/slot_list.h"
#include "src/core/channel.h"
#include "src/core/listener_table.h"

namespace eventbus::detail {

// These three need the channel to be idle. They allocate nothing, because a send may call them.

// Replaces each stand-in, other than a live mirror, with its listener's real slot or a tombstone.
void ResolveStandIns(const ListenerTable& table, SlotList& list, Place place) noexcept;
// Fills `to` with all of `from` but its tombstones. They may be one list.
void Compact(const ListenerTable& table, SlotList& from, SlotList& to) noexcept;
// The list has just been compacted.
void Sort(const ListenerTable& table, SlotList& list) noexcept;

struct ListCopy {
  std::vector<Slot> slots;
  std::vector<Rank> ranks;
};

// The list in delivery order, for a nested send that finds it unsorted.
ListCopy SortedCopy(const ListenerTable& table, SlotList& list, Place place);

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_CORE_LIST_ORDER_H_
