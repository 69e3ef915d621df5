#include "src/core/lists.h"

#include <algorithm>
#include <limits>

#include "src/core/list_order.h"
#include "src/core/stand_ins.h"
#include "src/core/table_room.h"

namespace eventbus::detail {

Lists::~Lists() {
  channels_.ForEach([&](Channel& channel) {
    channel.ForEachList([&](Place, SlotList& list) { ListPool::Retire(list, channel.retired); });
    pool_.Free(channel.retired);
  });
}

void Lists::ShrinkToFit() {
  const std::size_t old_slabs = pool_.CloseSlabs();
  channels_.ForEach([&](Channel& channel) {
    channel.ForEachList([&](Place place, SlotList& old) {
      MoveLive(channel, place, old, Succeed(old, std::max(old.size - old.dead, 1U)));
      if (!old.is_short()) pool_.Free(old);
    });
  });
  pool_.FreeSlabs(old_slabs);
}

// An empty list to take the place of `old`.
inline SlotList& Lists::Succeed(const SlotList& old, std::size_t capacity) {
  SlotList& list = pool_.Allocate(capacity);
  list.next_channel = old.next_channel;
  list.previous_channel = old.previous_channel;
  list.unsorted = old.unsorted;
  return list;
}

// Makes room for `more` slots, and leaves out the tombstones.
EVENTBUS_NOINLINE SlotList& Lists::Grow(Channel& channel, Place place, std::size_t more) {
  SlotList& old = *channel.RefAt(place);
  const bool running = channels_.IsRunning(channel);
  const std::size_t live = std::max<std::size_t>(old.size - old.dead, 1);
  // Listeners that end and return during a delivery, as coroutines do, need two slots each.
  const std::size_t capacity = live + (running && old.dead > 0 ? live + 1 : live / 8) + more;
  if (!running && capacity <= old.capacity()) {
    MoveLive(channel, place, old, old);
    return old;
  }
  if (running) MarkUntidy(channel, place);
  SlotList& list = Succeed(old, capacity);
  if (running) {
    table_.ForEachIn(old, [&](Listener& listener, Rank rank) {
      Push(list, rank.AsStandIn()) = StandInFor(listener, /*mirror=*/listener.place != place);
    });
    Republish(channel, place, list);
  } else {
    MoveLive(channel, place, old, list);
  }
  Discard(channel, old);
  return list;
}

void Lists::Declutter(Channel& channel, Place place) {
  constexpr std::uint32_t kHarmless = 16;
  const SlotList* list = channel.At(place);
  if (list != nullptr && list->dead > kHarmless && list->dead > list->size / 2) {
    Grow(channel, place, 0);
  }
}

// Leaves out tombstones, and brings forwarded slots home. `from` and `to` may be one list.
EVENTBUS_NOINLINE void Lists::MoveLive(Channel& channel, Place place, SlotList& from,
                                       SlotList& to) noexcept {
  if (place == kGlobalPlace || channel.retired != nullptr) ResolveStandIns(table_, from, place);
  Compact(table_, from, to);
  Republish(channel, place, to);
  if (place == kGlobalPlace) FreeMirrored(channel);
}

// A list that has lost all its slots keeps a tombstone until it is pruned, because no send tests
// for an empty range.
inline void Lists::Republish(Channel& channel, Place place, SlotList& list) noexcept {
  if (list.size == 0) {
    const Rank nobody{.sequence = 0, .priority = std::numeric_limits<int>::max(), .listener = 0};
    Push(list, nobody) = {.thunk = &RunRest, .word = {}};
    list.dead = 1;
  }
  Publish(channel, place, list);
}

EVENTBUS_NOINLINE void Lists::MarkUnsorted(Channel& channel, Place place, SlotList& list) {
  if (list.unsorted) return;
  // The global list is as long as all the others together, so only a global send has it sorted.
  if (place != kGlobalPlace) MarkUntidy(channel, place);
  list.unsorted = true;
}

void Lists::MarkUntidy(Channel& channel, Place place) {
  WithRoom(channel.untidy).insert(place);
  channels_.Uncache(channel.id.id);
}

EVENTBUS_NOINLINE void Lists::MarkTidy(Channel& channel, Place place) noexcept {
  channel.untidy.erase(place);
}

EVENTBUS_NOINLINE void Lists::Retire(Channel& channel, SlotList& list) noexcept {
  ListPool::Retire(list, channel.retired);
  channels_.MarkUnsettled(channel);
}

EVENTBUS_NOINLINE void Lists::Tidy(Channel& channel) noexcept {
  for (const Place place : channel.untidy) {
    SlotList* list = channel.At(place);
    if (list == nullptr) continue;
    MoveLive(channel, place, *list, *list);
    if (list->unsorted && list->dead == 0) Sort(table_, *list);
    list->unsorted = false;
  }
  channel.untidy.clear();
  pool_.Free(channel.retired);
}

void Lists::PrepareGlobal(Channel& channel) {
  if (!channel.mirrored && channel.has_entity_lists()) Mirror(channel);
  if (channel.global && (*channel.global).unsorted) MarkUntidy(channel, kGlobalPlace);
}

// Gives each listener on an entity a stand-in in the global list, from now on.
void Lists::Mirror(Channel& channel) {
  std::size_t count = 0;
  channel.on_entity.ForEach([&](Place, const SlotList& list) { count += list.size - list.dead; });
  if (count == 0) return;
  SlotList* global = channel.global ? &*channel.global : &Create(channel, kGlobalPlace, count);
  if (global->size + count > global->capacity()) global = &Grow(channel, kGlobalPlace, count);
  channel.on_entity.ForEach([&](Place, SlotList& list) {
    table_.ForEachIn(list, [&](Listener& listener, Rank rank) {
      Push(*global, rank.AsStandIn()) = StandInFor(listener, /*mirror=*/true);
    });
  });
  global->unsorted = true;
  channel.mirrored = true;
  Publish(channel, kGlobalPlace, *global);
}

EVENTBUS_NOINLINE void Lists::MakeRoomForMirror(Channel& channel, int priority) {
  MakeRoom(channel, kGlobalPlace, priority);
}

EVENTBUS_NOINLINE void Lists::AddMirror(Channel& channel, Rank rank) noexcept {
  SlotList& global = *channel.global;
  Push(global, rank.AsStandIn()) = StandInFor(table_[rank.listener], /*mirror=*/true);
  Publish(channel, kGlobalPlace, global);
}

EVENTBUS_NOINLINE void Lists::BuryMirrored(Channel& channel, Listener& listener) noexcept {
  const Place own = listener.place;
  ListenerTable::Push(channel.mirrored_ended, listener);
  for (const Place place : {own, kGlobalPlace}) {
    if (SlotList* list = channel.At(place)) Prune(channel, place, *list);
  }
}

EVENTBUS_NOINLINE void Lists::FreeMirrored(Channel& channel) noexcept {
  while (channel.mirrored_ended != 0) table_.Free(table_.Pop(channel.mirrored_ended));
}

}  // namespace eventbus::detail
