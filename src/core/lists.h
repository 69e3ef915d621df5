// Keeps each channel's slot lists, without ever moving a slot under a delivery.
//
// While a channel is being delivered its lists only grow at the end, or get tombstones. A list that
// outgrows its memory then is retired, and its successor forwards to it. Sorting, compacting and
// freeing wait until the channel is idle.
//
// What every subscription goes through is inline here, so that Listeners does it in one function.
#ifndef EVENTBUS_SRC_CORE_LISTS_H_
#define EVENTBUS_SRC_CORE_LISTS_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <new>
#include <utility>

#include "eventbus/detail/compiler.h"
#include "eventbus/detail/listener.h"
#include "eventbus/detail/slot_list.h"
#include "src/core/channel.h"
#include "src/core/channels.h"
#include "src/core/entities.h"
#include "src/core/keys.h"
#include "src/core/list_pool.h"
#include "src/core/listener_table.h"
#include "src/core/precedence.h"
#include "src/core/runs.h"

namespace eventbus::detail {

class Lists {
 public:
  Lists(Channels& channels, Entities& entities, Keys& keys, ListenerTable& table)
      : channels_(channels), entities_(entities), keys_(keys), table_(table) {}
  Lists(const Lists&) = delete;
  Lists& operator=(const Lists&) = delete;
  ~Lists();

  // Adds a slot to a list, for the caller to fill. If this throws, no listener has changed.
  Slot& Add(Channel& channel, Place place, Rank rank);

  // Leaves a tombstone where the listener was, and clears `listener.slot`.
  static void Remove(Channel& channel, Listener& listener) noexcept;

  // Takes away a list whose listeners have all gone.
  void Drop(Channel& channel, Place place, SlotList& list) noexcept;

  // Spares later sends the list's tombstones, if they are most of it, even during a delivery.
  void Declutter(Channel& channel, Place place);

  // Does what only a global send needs, short of the sorting, which it leaves for Tidy.
  void PrepareGlobal(Channel& channel);

  // These need the channel to be idle.

  // Frees a Listener that was removed, once nothing stands in for it, and prunes its list.
  void Bury(Channel& channel, Listener& listener) noexcept;
  // Does what had to wait.
  void Tidy(Channel& channel) noexcept;
  // Moves every channel's lists to memory that just fits them.
  void ShrinkToFit();

 private:
  static constexpr std::uint32_t kChannelMask = (1 << 24) - 1;

  static Slot& Push(SlotList& list, Rank rank);
  static std::size_t FirstCapacity(Channel& channel, Place place);

  SlotList& MakeRoom(Channel& channel, Place place, int priority);
  SlotList& Create(Channel& channel, Place place, std::size_t capacity);
  void Publish(Channel& channel, Place place, SlotList& list) noexcept;
  void Prune(Channel& channel, Place place, SlotList& list) noexcept;
  void Discard(Channel& channel, SlotList& list) noexcept;

  SlotList& Succeed(const SlotList& old, std::size_t capacity);
  SlotList& Grow(Channel& channel, Place place, std::size_t more);
  void MoveLive(Channel& channel, Place place, SlotList& from, SlotList& to) noexcept;
  void Republish(Channel& channel, Place place, SlotList& list) noexcept;
  void MarkUnsorted(Channel& channel, Place place, SlotList& list);
  void MarkUntidy(Channel& channel, Place place);
  static void MarkTidy(Channel& channel, Place place) noexcept;
  void Retire(Channel& channel, SlotList& list) noexcept;
  void Mirror(Channel& channel);
  void MakeRoomForMirror(Channel& channel, int priority);
  void AddMirror(Channel& channel, Rank rank) noexcept;
  void BuryMirrored(Channel& channel, Listener& listener) noexcept;
  void FreeMirrored(Channel& channel) noexcept;

  Channels& channels_;
  Entities& entities_;
  Keys& keys_;
  ListenerTable& table_;
  ListPool pool_;
};

EVENTBUS_ALWAYS_INLINE Slot& Lists::Add(Channel& channel, Place place, Rank rank) {
  if (place != kGlobalPlace) NoteRank(channel, IsEntity(place), rank);
  const bool mirrored = channel.mirrors(place);
  if (mirrored) MakeRoomForMirror(channel, rank.priority);
  SlotList& list = MakeRoom(channel, place, rank.priority);
  if (mirrored) AddMirror(channel, rank);
  if (IsEntity(place) && list.size == 1) channel.pairs |= 1;
  Slot& slot = Push(list, rank);
  if (list.is_short()) Publish(channel, place, list);  // A long list's ListRef has no size in it.
  return slot;
}

EVENTBUS_ALWAYS_INLINE Slot& Lists::Push(SlotList& list, Rank rank) {
  Slot* const slot = list.slots_begin() + list.size;
  ::new (list.ranks_begin() + list.size) Rank{rank.sequence, rank.priority, rank.listener};
  ++list.size;
  return *::new (slot) Slot;
}

// A new list is empty, and is not published until the caller has filled it.
EVENTBUS_ALWAYS_INLINE SlotList& Lists::MakeRoom(Channel& channel, Place place, int priority) {
  const ListRef ref = channel.RefAt(place);
  if (!ref) return Create(channel, place, FirstCapacity(channel, place));
  SlotList& list = (*ref).size < (*ref).capacity() ? *ref : Grow(channel, place, 1);
  if (priority > list.ranks_begin()[list.size - 1].priority) [[unlikely]] {
    MarkUnsorted(channel, place, list);
  }
  return list;
}

// Entities are made alike, so one is expected to get a second listener if the last two did.
inline std::size_t Lists::FirstCapacity(Channel& channel, Place place) {
  if (!IsEntity(place)) return 4;
  const bool expects_pair = (channel.pairs & 3) == 3;
  channel.pairs = static_cast<std::uint8_t>(channel.pairs << 1);
  return expects_pair ? 2 : 1;
}

EVENTBUS_ALWAYS_INLINE SlotList& Lists::Create(Channel& channel, Place place,
                                               std::size_t capacity) {
  if (IsEntity(place)) channel.on_entity.Reserve(place);
  SlotList& list = pool_.Allocate(capacity);
  if (place == kBusWidePlace) return list;
  if (channel.other_lists++ == 0) channels_.Recache(channel);
  if (place == kGlobalPlace) return list;
  if (const std::uint32_t next = std::exchange(entities_[place].first_channel, channel.number)) {
    list.next_channel = next & kChannelMask;
    channels_[next].At(place)->previous_channel = channel.number & kChannelMask;
  }
  return list;
}

// Shows sends the list as it now is.
EVENTBUS_ALWAYS_INLINE void Lists::Publish(Channel& channel, Place place, SlotList& list) noexcept {
  if (IsEntity(place)) {
    channel.on_entity.Set(place, ListRef(list));
  } else {
    (place == kGlobalPlace ? channel.global : channel.bus_wide) = ListRef(list);
    channels_.Recache(channel);
  }
}

EVENTBUS_ALWAYS_INLINE void Lists::Remove(Channel& channel, Listener& listener) noexcept {
  Slot* const slot = listener.slot;
  const ListRef list = channel.RefAt(listener.place);
  // Otherwise the slot is in a retired list, and this one has a stand-in.
  if (!std::less()(slot, list.begin()) && std::less()(slot, list.end())) {
    list.ranks()[slot - list.begin()].listener = 0;
  }
  ++(*list).dead;
  slot->thunk = &RunRest;
  listener.slot = nullptr;
  if (channel.mirrors(listener.place)) ++(*channel.global).dead;
}

EVENTBUS_ALWAYS_INLINE void Lists::Bury(Channel& channel, Listener& listener) noexcept {
  const Place place = listener.place;
  if (channel.retired != nullptr) Tidy(channel);
  if (channel.mirrors(place)) return BuryMirrored(channel, listener);
  table_.Free(listener);
  if (const ListRef list = channel.RefAt(place)) Prune(channel, place, *list);
}

// Compacts the list if it is half tombstones, or drops it if it is nothing else.
EVENTBUS_ALWAYS_INLINE void Lists::Prune(Channel& channel, Place place, SlotList& list) noexcept {
  if (list.dead < list.size - list.dead) return;
  if (list.dead < list.size) return MoveLive(channel, place, list, list);
  Drop(channel, place, list);
  if (IsEntity(place) && entities_[place].transient) keys_.FreeIfUnused(place);
}

EVENTBUS_ALWAYS_INLINE void Lists::Drop(Channel& channel, Place place, SlotList& list) noexcept {
  if (place == kBusWidePlace) {
    channel.bus_wide = {};
  } else if (place == kGlobalPlace) {
    channel.global = {};
    channel.mirrored = false;
    FreeMirrored(channel);
  } else {
    const std::uint32_t next = list.next_channel;
    const std::uint32_t previous = list.previous_channel;
    if (next != 0) channels_[next].At(place)->previous_channel = previous & kChannelMask;
    if (previous != 0) {
      channels_[previous].At(place)->next_channel = next & kChannelMask;
    } else {
      entities_[place].first_channel = next;
    }
    channel.on_entity.Erase(place);
  }
  if (place == kBusWidePlace || --channel.other_lists == 0) channels_.Recache(channel);
  if (!channel.untidy.empty()) MarkTidy(channel, place);
  Discard(channel, list);
}

EVENTBUS_ALWAYS_INLINE void Lists::Discard(Channel& channel, SlotList& list) noexcept {
  if (channels_.IsRunning(channel)) return Retire(channel, list);
  pool_.Free(list);
}

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_CORE_LISTS_H_
