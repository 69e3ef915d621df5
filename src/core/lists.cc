#include "src/core/lists.h"

#include <algorithm>
#include <limits>
#include <new>
#include <utility>

#include "eventbus/detail/thunk.h"
#include "src/core/runs.h"

namespace eventbus::detail {
namespace {

constexpr std::uint32_t kChannelMask = (1 << 24) - 1;

// The thunk of a slot that stands in for a listener's real one. A mirror, in the global list, also
// makes the listener's entity the current one.
template <bool kMirror>
void RunStandIns(Slot* slot, Slot* end, void* event, Delivery& delivery) {
  do {
    const Listener& listener = *ObjectAt<Listener*>(slot->word);
    if (Slot* real = listener.slot; real != nullptr) {
      if constexpr (kMirror) delivery.current = delivery.dispatcher->entities[listener.place];
      real->thunk(real, real + 1, event, delivery);
      if (delivery.halted) return;
    }
  } while (++slot != end && slot->thunk == &RunStandIns<kMirror>);
  if constexpr (kMirror) delivery.current = {};
  if (slot != end) slot->thunk(slot, end, event, delivery);
}

Slot StandInFor(Listener& listener, bool mirror) {
  Slot slot{.thunk = mirror ? &RunStandIns<true> : &RunStandIns<false>, .word = {}};
  ::new (slot.word) Listener*(&listener);
  return slot;
}

inline Slot& Push(SlotList& list, Slot slot, Rank rank) {
  ::new (list.ranks_begin() + list.size) Rank(rank);
  return *::new (list.slots_begin() + list.size++) Slot(slot);
}

void SortRanks(Rank* begin, Rank* end) {
  // A few newcomers are slid into place, so that a send after each costs no more than a pass.
  constexpr std::ptrdiff_t kFew = 8;
  Rank* newcomer = std::is_sorted_until(begin, end, Precedes);
  if (end - newcomer > kFew) {
    std::sort(begin, end, Precedes);
    return;
  }
  for (; newcomer != end; ++newcomer) {
    std::rotate(std::upper_bound(begin, newcomer, *newcomer, Precedes), newcomer, newcomer + 1);
  }
}

// The newcomer has the latest sequence, so it ranks after all others of its priority.
void NoteRank(Channel& channel, bool on_entity, Rank rank) {
  RankRange& range = on_entity ? channel.entity_ranks : channel.bus_wide_ranks;
  const bool is_first = on_entity ? !channel.has_entity_lists() : !channel.bus_wide;
  if (is_first || rank.priority > range.first.priority) range.first = rank;
  if (is_first || rank.priority <= range.last.priority) range.last = rank;
  if (on_entity ? !channel.bus_wide : channel.other_lists == 0) return;
  if (Precedes(channel.entity_ranks.last, channel.bus_wide_ranks.first)) {
    channel.precedence = Precedence::kEntitiesFirst;
  } else if (Precedes(channel.bus_wide_ranks.last, channel.entity_ranks.first)) {
    channel.precedence = Precedence::kBusWideFirst;
  } else {
    channel.precedence = Precedence::kInterleaved;
  }
}

}  // namespace

Lists::~Lists() {
  channels_.ForEach([&](Channel& channel) {
    const auto retire = [&](Place, SlotList& list) { ListPool::Retire(list, channel.retired); };
    channel.on_entity.ForEach(retire);
    if (channel.global) retire(kGlobalPlace, *channel.global);
    if (channel.bus_wide) retire(kBusWidePlace, *channel.bus_wide);
    pool_.Free(channel.retired);
  });
}

Slot& Lists::Add(Channel& channel, Place place, Slot slot, Rank rank) {
  if (place != kGlobalPlace) NoteRank(channel, IsEntity(place), rank);
  SlotList* global = nullptr;
  if (channel.mirrored && IsEntity(place)) {
    global = &Reserve(channel, kGlobalPlace, 1);
    CheckOrder(channel, kGlobalPlace, *global, rank);
  }
  SlotList& list = Reserve(channel, place, 1);
  CheckOrder(channel, place, list, rank);

  if (global != nullptr) {
    Push(*global, StandInFor(table_[rank.listener], /*mirror=*/true), rank.AsStandIn());
    Publish(channel, kGlobalPlace, global);
  }
  Slot& added = Push(list, slot, rank);
  if (list.is_short()) Publish(channel, place, &list);  // A long list's ListRef has no size in it.
  return added;
}

// A new list is empty, and is not published until the caller has filled it.
inline SlotList& Lists::Reserve(Channel& channel, Place place, std::size_t more) {
  SlotList* list = channel.At(place);
  if (list == nullptr) return Create(channel, place, more);
  if (list->size + more <= list->capacity()) return *list;
  const std::size_t live = std::max<std::size_t>(list->size - list->dead, 1);
  return Grow(channel, place, live + live / 8 + more);
}

inline void Lists::CheckOrder(Channel& channel, Place place, SlotList& list, Rank rank) {
  if (list.size == 0 || list.unsorted ||
      rank.priority <= list.ranks_begin()[list.size - 1].priority)
    return;
  // The global list is as long as all the others together, so only a global send has it sorted.
  if (place != kGlobalPlace) MarkUntidy(channel, place);
  list.unsorted = true;
}

SlotList& Lists::Create(Channel& channel, Place place, std::size_t capacity) {
  if (IsEntity(place)) channel.on_entity.Reserve(place);
  SlotList& list = pool_.Allocate(capacity);
  if (place != kBusWidePlace) ++channel.other_lists;
  if (IsEntity(place)) {
    const std::uint32_t next = std::exchange(entities_[place].first_channel, channel.number);
    list.next_channel = next & kChannelMask;
    if (next != 0) channels_[next].At(place)->previous_channel = channel.number & kChannelMask;
  }
  return list;
}

SlotList& Lists::Grow(Channel& channel, Place place, std::size_t capacity) {
  SlotList& old = *channel.At(place);
  const bool running = channels_.IsRunning(channel);
  if (!running && capacity <= old.capacity()) {
    MoveLive(channel, place, old, old);
    return old;
  }
  if (running) MarkUntidy(channel, place);
  SlotList& list = pool_.Allocate(capacity);
  list.next_channel = old.next_channel;
  list.previous_channel = old.previous_channel;
  list.unsorted = old.unsorted;
  if (running) {
    table_.ForEachIn(old, [&](Listener& listener, const Slot&, Rank rank) {
      Push(list, StandInFor(listener, listener.place != place), rank.AsStandIn());
    });
    Publish(channel, place, &list);
  } else {
    MoveLive(channel, place, old, list);
  }
  Retire(channel, old);
  return list;
}

// Shows sends the list as it now is. One that has lost all its slots keeps a tombstone until it is
// pruned, because no send tests for an empty range.
void Lists::Publish(Channel& channel, Place place, SlotList* list) noexcept {
  if (list != nullptr && list->size == 0) {
    Push(*list, {.thunk = &RunRest, .word = {}},
         {.sequence = 0, .priority = std::numeric_limits<int>::max(), .listener = 0});
    list->dead = 1;
  }
  const ListRef ref = list != nullptr ? ListRef(*list) : ListRef();
  if (!IsEntity(place)) {
    (place == kGlobalPlace ? channel.global : channel.bus_wide) = ref;
  } else if (ref) {
    channel.on_entity.Set(place, ref);
  } else {
    channel.on_entity.Erase(place);
  }
  channels_.Recache(channel);
}

void Lists::MarkUntidy(Channel& channel, Place place) {
  channel.untidy.insert(place);
  channels_.Uncache(channel.id.id);
}

// Leaves out tombstones, and brings forwarded slots home. `from` and `to` may be one list.
void Lists::MoveLive(Channel& channel, Place place, SlotList& from, SlotList& to) noexcept {
  Slot* slots = to.slots_begin();
  Rank* ranks = to.ranks_begin();
  std::uint32_t size = 0;
  table_.ForEachIn(from, [&](Listener& listener, Slot slot, Rank rank) {
    const bool mirror = listener.place != place;
    slots[size] = mirror ? slot : *listener.slot;
    ranks[size] = rank.AsStandIn(mirror);
    if (!mirror) listener.slot = &slots[size];
    ++size;
  });
  to.size = size;
  to.dead = 0;
  Publish(channel, place, &to);
  if (place == kGlobalPlace) FreeMirrored(channel);
}

void Lists::Remove(Channel& channel, Listener& listener) noexcept {
  Slot* const slot = std::exchange(listener.slot, nullptr);
  slot->thunk = &RunRest;
  SlotList& list = *channel.At(listener.place);
  ++list.dead;
  if (channel.retired == nullptr) {  // Otherwise the slot may be in a retired list.
    list.ranks_begin()[slot - list.slots_begin()].listener = 0;
  }
  if (channel.mirrored && IsEntity(listener.place)) ++(*channel.global).dead;
}

void Lists::Bury(Channel& channel, std::uint32_t index) noexcept {
  if (channel.retired != nullptr) Tidy(channel);
  const Place place = table_[index].place;
  const bool mirrored = channel.mirrored && IsEntity(place);
  if (mirrored) {
    table_.Push(channel.mirrored_ended, index);
  } else {
    table_.Free(index);
  }
  Prune(channel, place);
  if (mirrored) Prune(channel, kGlobalPlace);
}

void Lists::FreeMirrored(Channel& channel) noexcept {
  while (channel.mirrored_ended != 0) table_.Free(table_.Pop(channel.mirrored_ended));
}

// Compacts the list if it is half tombstones, or drops it if it is nothing else.
inline void Lists::Prune(Channel& channel, Place place) noexcept {
  SlotList* list = channel.At(place);
  if (list == nullptr) return;
  if (list->dead == list->size) {
    Drop(channel, place);
    if (IsEntity(place)) keys_.FreeIfUnused(place);
  } else if (list->dead > list->size / 2) {
    MoveLive(channel, place, *list, *list);
  }
}

void Lists::Drop(Channel& channel, Place place) noexcept {
  SlotList& list = *channel.At(place);
  if (IsEntity(place)) {
    const std::uint32_t next = list.next_channel;
    const std::uint32_t previous = list.previous_channel;
    if (next != 0) channels_[next].At(place)->previous_channel = previous & kChannelMask;
    if (previous != 0) {
      channels_[previous].At(place)->next_channel = next & kChannelMask;
    } else {
      entities_[place].first_channel = next;
    }
  } else if (place == kGlobalPlace) {
    channel.mirrored = false;
    FreeMirrored(channel);
  }
  if (place != kBusWidePlace) --channel.other_lists;
  Publish(channel, place, nullptr);
  if (!channel.untidy.empty()) channel.untidy.erase(place);
  Retire(channel, list);
}

void Lists::Retire(Channel& channel, SlotList& list) noexcept {
  if (channels_.IsRunning(channel)) {
    ListPool::Retire(list, channel.retired);
    channels_.MarkUnsettled(channel);
  } else {
    RetiredList* alone = nullptr;
    ListPool::Retire(list, alone);
    pool_.Free(alone);
  }
}

void Lists::Tidy(Channel& channel) noexcept {
  for (const Place place : channel.untidy) {
    SlotList* list = channel.At(place);
    if (list == nullptr) continue;
    MoveLive(channel, place, *list, *list);
    if (list->unsorted && list->dead == 0) Sort(*list);
    list->unsorted = false;
  }
  channel.untidy.clear();
  pool_.Free(channel.retired);
}

// Sorts the ranks, and then moves each slot to where its rank went. It allocates nothing, because a
// send may be what calls it. The list has just been compacted.
void Lists::Sort(SlotList& list) const noexcept {
  Slot* const slots = list.slots_begin();
  Rank* const ranks = list.ranks_begin();
  for (std::uint32_t i = 0; i < list.size; ++i) {
    if (ranks[i].stands_in()) slots[i].thunk = nullptr;  // A hole: mirrors are made afresh.
  }
  SortRanks(ranks, ranks + list.size);
  // Fills `hole` with the slot that belongs there, which leaves a hole where that one was, and so
  // on until a mirror belongs there, or the slot at `start`, which was set aside.
  const auto fill = [&](Slot* hole, const Slot* start, Slot aside) {
    for (Slot* from = nullptr; !ranks[hole - slots].stands_in(); hole = from) {
      from = std::exchange(table_[ranks[hole - slots].listener].slot, hole);
      *hole = from == start ? aside : *from;
      if (from == start) return;
    }
    *hole = StandInFor(table_[ranks[hole - slots].listener], /*mirror=*/true);
  };
  for (Slot* slot = slots; slot != slots + list.size; ++slot) {
    if (slot->thunk == nullptr) fill(slot, nullptr, {});
  }
  for (Slot* slot = slots; slot != slots + list.size; ++slot) {
    const Rank rank = ranks[slot - slots];
    if (!rank.stands_in() && table_[rank.listener].slot != slot) fill(slot, slot, *slot);
  }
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
  SlotList& global = Reserve(channel, kGlobalPlace, count);
  channel.on_entity.ForEach([&](Place, SlotList& list) {
    table_.ForEachIn(list, [&](Listener& listener, const Slot&, Rank rank) {
      Push(global, StandInFor(listener, /*mirror=*/true), rank.AsStandIn());
    });
  });
  global.unsorted = true;
  channel.mirrored = true;
  Publish(channel, kGlobalPlace, &global);
}

ListCopy Lists::SortedCopy(SlotList& list, Place place) const {
  ListCopy copy;
  table_.ForEachIn(
      list, [&](Listener&, const Slot&, Rank rank) { copy.ranks.push_back(rank.AsStandIn()); });
  std::ranges::sort(copy.ranks, Precedes);
  for (const Rank rank : copy.ranks) {
    Listener& listener = table_[rank.listener];
    copy.slots.push_back(StandInFor(listener, listener.place != place));
  }
  return copy;
}

}  // namespace eventbus::detail
