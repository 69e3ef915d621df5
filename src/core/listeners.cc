#include "src/core/listeners.h"

#include <new>
#include <utility>
#include <vector>

#include "eventbus/detail/thunk.h"
#include "eventbus/subscription.h"
#include "src/core/runs.h"

namespace eventbus::detail {

static_assert(sizeof(void*) != 8 || sizeof(Listener) == 64);
static_assert(sizeof(void*) != 8 || sizeof(Slot) == 16);

namespace {

// After this many listeners of a channel have begun to linger, its next send declutters.
constexpr std::uint32_t kClutter = 32;

// Gives up what an ended listener had to keep while its channel was running.
EVENTBUS_ALWAYS_INLINE void Unbind(Channel& channel, Listener& listener) noexcept {
  --channel.unreleased;
  if (listener.boxed) ::operator delete(ObjectAt<void*>(listener.captures));
}

// Calls a listener whose slot holds a guard.
EVENTBUS_ALWAYS_INLINE void CallPastGuard(Listener& listener, void* event, Delivery& delivery) {
  const ListenerOps& ops = *listener.ops;
  Slot pointer_to_listener;
  ::new (pointer_to_listener.word) Listener*(&listener);
  Slot* slot = ops.fits_in_slot ? reinterpret_cast<Slot*>(listener.captures) : &pointer_to_listener;
  ops.thunk(slot, slot + 1, event, delivery);
}

}  // namespace

Listeners::Listeners(Dispatcher& dispatcher, Channels& channels, Entities& entities, Keys& keys,
                     const Filters& filters)
    : dispatcher_(dispatcher),
      channels_(channels),
      entities_(entities),
      filters_(filters),
      lists_(channels, entities, keys, table_),
      owners_(table_),
      sites_(table_) {
  dispatcher.listeners = this;
}

Listeners::~Listeners() {
  for (Harvest* each = harvest_; each != nullptr; each = each->outer) each->bus_ended = true;
}

void Listeners::SetPaused(Listener& listener, bool paused) {
  listener.paused = paused;
  listener.slot->thunk = paused ? &RunRest : listener.guarded ? &RunGuarded : listener.ops->thunk;
}

// The thunk of listeners that are `once` or filtered, so that the others test nothing.
EVENTBUS_HOT_LOOP void Listeners::RunGuarded(Slot* slot, Slot* end, void* event,
                                             Delivery& delivery) {
  Listeners& self = *delivery.dispatcher->listeners;
  do {
    const std::uint32_t entity =
        self.dispatcher_.IsAlive(delivery.current) ? delivery.current.index() : 0;
    const Filters::Sieve sieve = self.filters_.SieveFor(entity);
    while (sieve.Rejects(ObjectAt<Guard>(slot->word).filter)) {
      if (++slot == end) return;
      if (slot->thunk != &RunGuarded) return slot->thunk(slot, end, event, delivery);
    }
    const Guard& guard = ObjectAt<Guard>(slot->word);
    if (sieve.Passes(guard.filter) || self.filters_.HasEach(guard.filter, entity)) {
      Call(self.table_[guard.listener], event, delivery);
      if (delivery.halted) return;
    }
    if (++slot == end) return;
  } while (slot->thunk == &RunGuarded);
  slot->thunk(slot, end, event, delivery);
}

// Takes the listener from everything but its list.
EVENTBUS_ALWAYS_INLINE void Listeners::Disown(Channel& channel, Listener& listener) noexcept {
  if (listener.handle != nullptr) listener.handle->Detach();
  if (owners_.Tracks(listener.owner)) owners_.Remove(Owners::Claim::Of(listener));
  --channel.listeners;
  if (listener.immediate) --channel.immediate_listeners;
  if (listener.force) --channel.forcing_listeners;
}

EVENTBUS_ALWAYS_INLINE Channel& Listeners::Unlink(Listener& listener) noexcept {
  Channel& channel = channels_[listener.channel];
  Lists::Remove(channel, listener);
  Disown(channel, listener);
  return channel;
}

EVENTBUS_ALWAYS_INLINE void Listeners::Linger(Channel& channel, Listener& listener) noexcept {
  ListenerTable::Push(channel.lingering, listener);
  channels_.MarkUnsettled(channel);
  if (++channel.newly_lingering >= kClutter) channels_.Uncache(channel.id.id);
}

// Frees an unlinked listener as soon as its channel allows. Leaves its captures alone.
EVENTBUS_ALWAYS_INLINE void Listeners::Dismiss(Channel& channel, Listener& listener) noexcept {
  if (channels_.IsRunning(channel)) return Linger(channel, listener);
  Unbind(channel, listener);
  lists_.Bury(channel, listener);
}

// The thunk of a `once` listener that has no filter, or has passed it.
EVENTBUS_NOINLINE void Listeners::RunOnce(Slot* slot, Slot* end, void* event, Delivery& delivery) {
  Listeners& self = *delivery.dispatcher->listeners;
  Listener& listener = self.table_[ObjectAt<Guard>(slot->word).listener];
  if (listener.ops->accepts == nullptr || listener.ops->accepts(listener, event)) {
    self.Linger(self.Unlink(listener), listener);
  }
  CallPastGuard(listener, event, delivery);
  if (!delivery.halted && ++slot != end) slot->thunk(slot, end, event, delivery);
}

inline void Listeners::Call(Listener& listener, void* event, Delivery& delivery) {
  if (listener.once) return RunOnce(listener.slot, listener.slot + 1, event, delivery);
  CallPastGuard(listener, event, delivery);
}

void Listeners::End(Listener& listener) noexcept {
  Unlink(listener);
  ListenerTable::Push(ended_, listener);
}

void Listeners::Unsubscribe(Listener& listener) noexcept {
  Channel& channel = Unlink(listener);
  if (!listener.must_destroy) return Dismiss(channel, listener);
  ListenerTable::Push(ended_, listener);
  ReapEnded();
}

std::size_t Listeners::EndList(SlotList& list) noexcept {
  std::size_t count = 0;
  table_.ForEachIn(list, [&](Listener& listener, Rank) {
    End(listener);
    ++count;
  });
  return count;
}

void Listeners::EndOnEntity(std::uint32_t index) noexcept {
  while (const std::uint32_t number = entities_[index].first_channel) {
    Channel& channel = channels_[number];
    SlotList& list = *channel.on_entity.Find(index);
    if (channel.may_stand_in_for(index) || channels_.IsRunning(channel)) {
      EndList(list);
    } else {
      // Nothing can reach these slots again, so they need no tombstones.
      table_.ForEachIn(list, [&](Listener& listener, Rank) {
        Disown(channel, listener);
        listener.slot = nullptr;
        if (listener.must_destroy) return ListenerTable::Push(ended_, listener);
        Unbind(channel, listener);
        table_.Free(listener);
      });
    }
    lists_.Drop(channel, index, list);
  }
}

std::size_t Listeners::EndOnChannel(Channel& channel) noexcept {
  std::size_t count = 0;
  channel.ForEachList([&](Place, SlotList& list) { count += EndList(list); });
  return count;
}

std::size_t Listeners::EndOwned(const void* owner, std::optional<Place> place,
                                const Channel* channel) {
  const std::vector<std::uint32_t> owned = owners_.Find(
      owner, place, channel != nullptr ? std::optional(channel->number) : std::nullopt);
  for (const std::uint32_t index : owned) End(table_[index]);
  return owned.size();
}

void Listeners::EndAll() noexcept {
  closed_ = true;
  table_.ForEachLive([&](Listener& listener) { End(listener); });
}

EVENTBUS_NOINLINE void Listeners::ReapEnded() noexcept {
  Harvest harvest{.outer = harvest_, .left = std::exchange(ended_, 0)};
  harvest_ = &harvest;
  while (harvest.left != 0) {
    Listener& listener = table_.Pop(harvest.left);
    const bool destroy = listener.must_destroy && !listener.running;
    if (destroy) listener.must_destroy = false;
    Dismiss(channels_[listener.channel], listener);
    if (!destroy) continue;
    listener.ops->destroy(listener);
    if (harvest.bus_ended) return;  // NOLINT(clang-analyzer-core.StackAddressEscape)
  }
  harvest_ = harvest.outer;
}

void Listeners::ReapAll() noexcept {
  for (Harvest* each = harvest_; each != nullptr; each = each->outer) Recall(each->left);
  channels_.ForEachUnsettled([&](Channel& channel) {
    channel.newly_lingering = 0;
    Recall(channel.lingering);
  });
  Reap();
}

// Hands a chain of ended listeners to the next Reap.
void Listeners::Recall(std::uint32_t& chain) noexcept {
  while (chain != 0) ListenerTable::Push(ended_, table_.Pop(chain));
}

// The channel is idle. Those that have captures to destroy are left for Reap.
EVENTBUS_ALWAYS_INLINE void Listeners::DismissLingering(Channel& channel) noexcept {
  if (channel.retired != nullptr) lists_.Tidy(channel);
  channel.newly_lingering = 0;
  while (channel.lingering != 0) {
    Listener& listener = table_.Pop(channel.lingering);
    if (listener.must_destroy) {
      ListenerTable::Push(ended_, listener);
    } else {
      Dismiss(channel, listener);
    }
  }
}

void Listeners::Settle() noexcept {
  while (Channel* channel = channels_.TakeUnsettled()) {
    channel->refused = false;
    DismissLingering(*channel);
  }
  Reap();
}

void Listeners::Release(Channel& channel) noexcept {
  DismissLingering(channel);
  Reap();
}

void Listeners::Declutter(Channel& channel) {
  std::uint32_t index = channel.lingering;
  for (std::uint32_t i = 0; i < channel.newly_lingering; ++i, index = table_[index].link) {
    lists_.Declutter(channel, table_[index].place);
  }
  if (std::exchange(channel.newly_lingering, 0) > 0) lists_.Declutter(channel, kGlobalPlace);
}

ListenerView Listeners::View(const Listener& listener, Rank rank, Entity target) const {
  const Entity on = IsEntity(listener.place) ? dispatcher_.EntityAt(listener.place) : Entity{};
  const Entity current = on ? on : target;
  const std::uint32_t entity = dispatcher_.IsAlive(current) ? current.index() : 0;
  const std::uint16_t filter = listener.guarded ? ObjectAt<Guard>(listener.slot->word).filter : 0;
  return {.site = sites_[listener.site],
          .priority = rank.priority,
          .on = on,
          .global_only = listener.place == kGlobalPlace,
          .once = listener.once,
          .immediate = listener.immediate,
          .paused = listener.paused,
          .filtered_out = filter != 0 && !filters_.HasEach(filter, entity)};
}

bool Listeners::IsForced(const Channel& channel, std::uint32_t entity) const {
  bool forced = false;
  if (SlotList* list = channel.forcing_listeners == 0 ? nullptr : channel.At(entity)) {
    table_.ForEachIn(*list, [&](const Listener& listener, Rank) { forced |= listener.force; });
  }
  return forced;
}

}  // namespace eventbus::detail
