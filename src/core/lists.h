// Keeps each channel's slot lists in order, without ever moving a slot under a delivery.
//
// While a channel is being delivered its lists only grow at the end, or get tombstones. A list that
// outgrows its memory then is retired, and its successor forwards to it. Sorting, compacting and
// freeing wait until the channel is idle.
#ifndef EVENTBUS_SRC_CORE_LISTS_H_
#define EVENTBUS_SRC_CORE_LISTS_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "eventbus/detail/listener.h"
#include "eventbus/detail/slot_list.h"
#include "src/core/channel.h"
#include "src/core/channels.h"
#include "src/core/entities.h"
#include "src/core/keys.h"
#include "src/core/list_pool.h"
#include "src/core/listener_table.h"

namespace eventbus::detail {

struct ListCopy {
  std::vector<Slot> slots;
  std::vector<Rank> ranks;
};

class Lists {
 public:
  Lists(Channels& channels, Entities& entities, Keys& keys, ListenerTable& table)
      : channels_(channels), entities_(entities), keys_(keys), table_(table) {}
  Lists(const Lists&) = delete;
  Lists& operator=(const Lists&) = delete;
  ~Lists();

  // Adds `slot` to a list, and returns where it now is. If this throws, no listener has changed.
  Slot& Add(Channel& channel, Place place, Slot slot, Rank rank);

  // Leaves a tombstone where the listener was, and clears `listener.slot`.
  void Remove(Channel& channel, Listener& listener) noexcept;

  // Takes away an entity's list, whose listeners have all been removed.
  void Drop(Channel& channel, Place place) noexcept;

  // Does what only a global send needs, short of the sorting, which it leaves for Tidy.
  void PrepareGlobal(Channel& channel);

  // The list in delivery order, for a nested send that finds it unsorted.
  ListCopy SortedCopy(SlotList& list, Place place) const;

  // These need the channel to be idle.

  // Frees a Listener that was removed, once nothing stands in for it, and prunes its list.
  void Bury(Channel& channel, std::uint32_t index) noexcept;
  // Does what had to wait.
  void Tidy(Channel& channel) noexcept;

 private:
  SlotList& Reserve(Channel& channel, Place place, std::size_t more);
  SlotList& Create(Channel& channel, Place place, std::size_t capacity);
  SlotList& Grow(Channel& channel, Place place, std::size_t capacity);
  void Mirror(Channel& channel);
  void CheckOrder(Channel& channel, Place place, SlotList& list, Rank rank);
  void Publish(Channel& channel, Place place, SlotList* list) noexcept;
  void MarkUntidy(Channel& channel, Place place);
  void Prune(Channel& channel, Place place) noexcept;
  void MoveLive(Channel& channel, Place place, SlotList& from, SlotList& to) noexcept;
  void Sort(SlotList& list) const noexcept;
  void FreeMirrored(Channel& channel) noexcept;
  void Retire(Channel& channel, SlotList& list) noexcept;

  Channels& channels_;
  Entities& entities_;
  Keys& keys_;
  ListenerTable& table_;
  ListPool pool_;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_CORE_LISTS_H_
