#include "src/core/lists.h"

#include <algorithm>
#include <new>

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
    if (Slot* real = listener.slot; real != nullptr && real->sequence == slot->sequence) {
      if constexpr (kMirror) delivery.current = delivery.dispatcher->EntityAt(listener.place);
      real->thunk(real, real + 1, event, delivery);
      if constexpr (kMirror) delivery.current = {};
      if (delivery.halted) return;
    }
    if (++slot == end) return;
  } while (slot->thunk == &RunStandIns<kMirror>);
  slot->thunk(slot, end, event, delivery);
}

Slot StandIn(Slot slot, Listener& listener, bool mirror) {
  slot.thunk = mirror ? &RunStandIns<true> : &RunStandIns<false>;
  ::new (slot.word) Listener*(&listener);
  return slot;
}

Slot& Push(SlotList& list, const Slot& slot) {
  return *::new (list.begin() + list.size++) Slot(slot);
}

}  // namespace

Lists::~Lists() {
  channels_.ForEach([&](Channel& channel) {
    const auto retire = [&](Place, SlotList& list) { ListPool::Retire(list, channel.retired); };
    channel.on_entity.ForEach(retire);
    if (channel.global != nullptr) retire(kGlobalPlace, *channel.global);
    if (channel.bus_wide != nullptr) retire(kBusWidePlace, *channel.bus_wide);
    pool_.Free(channel.retired);
  });
}

Slot& Lists::Add(Channel& channel, Place place, const Slot& slot) {
  if (!channel.mirrored || !IsEntity(place)) return Push(ReserveOne(channel, place, slot), slot);
  SlotList& global = ReserveOne(channel, kGlobalPlace, slot);
  Push(global, StandIn(slot, table_[slot.listener], /*mirror=*/true));
  ++global.dead;  // Until the real slot exists.
  Slot& added = Push(ReserveOne(channel, place, slot), slot);
  --global.dead;
  return added;
}

SlotList& Lists::ReserveOne(Channel& channel, Place place, const Slot& slot) {
  SlotList* list = channel.At(place);
  if (list == nullptr) return Create(channel, place, 1);
  if (list->size == ListPool::CapacityOf(list->size_class)) {
    const std::size_t live = list->size - list->dead;
    list = &Grow(channel, place, live + live / 8 + 1);
  }
  if (list->size > 0 && !list->unsorted && Precedes(slot, list->end()[-1])) {
    MarkUntidy(channel, place);
    list->unsorted = true;
  }
  return *list;
}

SlotList& Lists::Create(Channel& channel, Place place, std::size_t capacity) {
  if (IsEntity(place)) channel.on_entity.Reserve(place);
  SlotList& list = pool_.Allocate(capacity);
  SetList(channel, place, &list);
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
  if (!running && capacity <= ListPool::CapacityOf(old.size_class)) {
    MoveLive(old, old, place);
    return old;
  }
  if (running) MarkUntidy(channel, place);
  SlotList& list = pool_.Allocate(capacity);
  list.next_channel = old.next_channel;
  list.previous_channel = old.previous_channel;
  list.unsorted = old.unsorted;
  if (running) {
    for (const Slot& slot : old) {
      Listener* listener = table_.Of(slot);
      if (listener != nullptr) Push(list, StandIn(slot, *listener, listener->place != place));
    }
  } else {
    MoveLive(old, list, place);
  }
  SetList(channel, place, &list);
  Retire(channel, old);
  return list;
}

void Lists::SetList(Channel& channel, Place place, SlotList* list) {
  const bool had_other_lists = channel.other_lists > 0;
  if (place != kBusWidePlace) {
    channel.other_lists += (list != nullptr ? 1 : 0) - (channel.At(place) != nullptr ? 1 : 0);
  }
  if (!IsEntity(place)) {
    (place == kGlobalPlace ? channel.global : channel.bus_wide) = list;
  } else if (list != nullptr) {
    channel.on_entity.Set(place, list);
  } else {
    channel.on_entity.Erase(place);
  }
  if (place == kBusWidePlace || had_other_lists != (channel.other_lists > 0)) {
    channels_.Uncache(channel.id.id);
  }
}

void Lists::MarkUntidy(Channel& channel, Place place) {
  channel.untidy.insert(place);
  channels_.Uncache(channel.id.id);
}

// Leaves out tombstones, and brings forwarded slots home. `from` and `to` may be one list.
void Lists::MoveLive(SlotList& from, SlotList& to, Place place) const noexcept {
  const std::span<Slot> slots(from.begin(), from.end());
  to.size = to.dead = 0;
  for (const Slot& slot : slots) {
    Listener* listener = table_.Of(slot);
    if (listener == nullptr) continue;
    if (listener->place == place) {
      listener->slot = &Push(to, Slot(*listener->slot));
    } else {
      Push(to, Slot(slot));
    }
  }
}

void Lists::Sort(SlotList& list, Place place) const noexcept {
  // A few newcomers are slid into place, so that a send after each costs no more than a pass.
  constexpr std::ptrdiff_t kFew = 8;
  Slot* newcomer = std::is_sorted_until(list.begin(), list.end(), Precedes);
  if (list.end() - newcomer > kFew) {
    std::sort(list.begin(), list.end(), Precedes);
  } else {
    for (; newcomer != list.end(); ++newcomer) {
      std::rotate(std::upper_bound(list.begin(), newcomer, *newcomer, Precedes), newcomer,
                  newcomer + 1);
    }
  }
  for (Slot& slot : list) {
    if (Listener& listener = table_[slot.listener]; listener.place == place) listener.slot = &slot;
  }
  list.unsorted = false;
}

void Lists::Remove(Channel& channel, Listener& listener) noexcept {
  Slot& slot = *std::exchange(listener.slot, nullptr);
  slot.thunk = &RunRest;
  slot.listener = 0;
  ++channel.At(listener.place)->dead;
  if (channel.mirrored && IsEntity(listener.place)) ++channel.global->dead;
}

void Lists::Prune(Channel& channel, Place place) noexcept {
  if (SlotList* list = channel.At(place); list != nullptr) {
    if (list->dead == list->size) {
      Drop(channel, place);
      if (IsEntity(place)) keys_.FreeIfUnused(place);
    } else if (list->dead > list->size / 2) {
      MoveLive(*list, *list, place);
    }
  }
  if (IsEntity(place) && channel.global != nullptr) Prune(channel, kGlobalPlace);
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
  }
  SetList(channel, place, nullptr);
  if (place == kGlobalPlace) channel.mirrored = false;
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
    MoveLive(*list, *list, place);
    if (list->unsorted) Sort(*list, place);
    if (list->size == 0) {  // It is about to be pruned, and must not be empty until then.
      Push(*list, {.thunk = &RunRest, .word = {}, .sequence = 0, .priority = 0, .listener = 0});
      list->dead = 1;
    }
  }
  channel.untidy.clear();
  pool_.Free(channel.retired);
}

void Lists::Mirror(Channel& channel) {
  if (channel.listeners == 0) return;
  MarkUntidy(channel, kGlobalPlace);
  std::vector<Slot> mirrors;
  channel.on_entity.ForEach([&](Place, SlotList& list) {
    for (const Slot& slot : list) {
      Listener* listener = table_.Of(slot);
      if (listener != nullptr) mirrors.push_back(StandIn(slot, *listener, /*mirror=*/true));
    }
  });
  if (mirrors.empty()) return;
  SlotList& global = channel.global == nullptr
                         ? Create(channel, kGlobalPlace, mirrors.size())
                         : Grow(channel, kGlobalPlace, channel.global->size + mirrors.size());
  for (const Slot& mirror : mirrors) Push(global, mirror);
  global.unsorted = true;
  channel.mirrored = true;
}

std::vector<Slot> Lists::SortedCopy(SlotList& list, Place place) const {
  std::vector<Slot> copy;
  copy.reserve(list.size - list.dead);
  for (const Slot& slot : list) {
    Listener* listener = table_.Of(slot);
    if (listener != nullptr) copy.push_back(StandIn(slot, *listener, listener->place != place));
  }
  std::ranges::sort(copy, Precedes);
  return copy;
}

}  // namespace eventbus::detail
