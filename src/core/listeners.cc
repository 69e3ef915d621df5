#include "src/core/listeners.h"

#include <new>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "eventbus/detail/thunk.h"
#include "eventbus/subscription.h"
#include "src/core/runs.h"

namespace eventbus::detail {

static_assert(sizeof(void*) != 8 || sizeof(Listener) == 64);
static_assert(sizeof(void*) != 8 || sizeof(Slot) == 16);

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

Listener& Listeners::Add(Channel& channel, Place place, const SubscribeOptions& options,
                         std::uint16_t filter, const ListenerOps& ops, const CallSite& site) {
  const std::uint16_t site_number = sites_.NumberOf(site);
  table_.Reserve();
  const std::uint32_t index = table_.Allocate();
  Listener& listener = table_[index];
  const bool guarded = options.once || filter != 0;
  Slot slot{.thunk = guarded ? &RunGuarded : ops.thunk, .word = {}};
  if (guarded) {
    ::new (slot.word) Guard{.listener = index, .filter = filter};
  } else {
    ::new (slot.word) Listener*(&listener);
  }
  const Rank rank{.sequence = next_sequence_, .priority = options.priority, .listener = index};
  channel.latest_sequence = std::exchange(next_sequence_, next_sequence_ + 2);

  absl::Cleanup undo = [&] {
    owners_.Remove(options.owner, place, index);
    table_.Free(index);
  };
  owners_.Add(options.owner, place, index);
  listener.slot = &lists_.Add(channel, place, slot, rank);
  std::move(undo).Cancel();

  listener.ops = &ops;
  listener.owner = options.owner;
  listener.channel = channel.number;
  listener.place = place;
  listener.link = index;
  listener.site = site_number;
  listener.guarded = guarded;
  listener.paused = listener.once = listener.immediate = listener.force = false;
  ++channel.listeners;
  ++channel.unreleased;
  if (options.once || options.immediate || options.force) [[unlikely]] {
    listener.once = options.once;
    listener.immediate = options.immediate;
    listener.force = options.force;
    channel.immediate_listeners += options.immediate ? 1 : 0;
    channel.forcing_listeners += options.force ? 1 : 0;
  }
  return listener;
}

void Listeners::SetPaused(Listener& listener, bool paused) {
  listener.paused = paused;
  listener.slot->thunk = paused ? &RunRest : listener.guarded ? &RunGuarded : listener.ops->thunk;
}

// The thunk of listeners that are `once` or filtered, so that the others test nothing.
void Listeners::RunGuarded(Slot* slot, Slot* end, void* event, Delivery& delivery) {
  Listeners& self = *delivery.dispatcher->listeners;
  do {
    const std::uint32_t entity =
        self.dispatcher_.IsAlive(delivery.current) ? delivery.current.index() : 0;
    const Filters::Sieve sieve = self.filters_.SieveFor(entity);
    while (sieve.Rejects(ObjectAt<Guard>(slot->word).filter)) {
      if (++slot == end) return;
      if (slot->thunk != &RunGuarded) return slot->thunk(slot, end, event, delivery);
    }
    const Guard guard = ObjectAt<Guard>(slot->word);
    if (sieve.Passes(guard.filter) || self.filters_.HasEach(guard.filter, entity)) {
      self.Call(self.table_[guard.listener], event, delivery);
      if (delivery.halted) return;
    }
    if (++slot == end) return;
  } while (slot->thunk == &RunGuarded);
  slot->thunk(slot, end, event, delivery);
}

inline void Listeners::Call(Listener& listener, void* event, Delivery& delivery) {
  const ListenerOps& ops = *listener.ops;
  if (listener.once && (ops.accepts == nullptr || ops.accepts(listener, event))) {
    Linger(channels_[listener.channel], Unlink(listener));
  }
  Slot pointer_to_listener;
  ::new (pointer_to_listener.word) Listener*(&listener);
  Slot* slot = ops.fits_in_slot ? reinterpret_cast<Slot*>(listener.captures) : &pointer_to_listener;
  ops.thunk(slot, slot + 1, event, delivery);
}

inline std::uint32_t Listeners::Unlink(Listener& listener) noexcept {
  const std::uint32_t index = listener.link;
  Channel& channel = channels_[listener.channel];
  if (listener.handle != nullptr) listener.handle->Detach();
  owners_.Remove(listener.owner, listener.place, index);
  lists_.Remove(channel, listener);
  --channel.listeners;
  if (listener.immediate) --channel.immediate_listeners;
  if (listener.force) --channel.forcing_listeners;
  return index;
}

void Listeners::Linger(Channel& channel, std::uint32_t index) noexcept {
  table_.Push(channel.lingering, index);
  channels_.MarkUnsettled(channel);
}

void Listeners::End(Listener& listener) noexcept { table_.Push(ended_, Unlink(listener)); }

std::size_t Listeners::EndList(SlotList& list) noexcept {
  std::size_t count = 0;
  table_.ForEachIn(list, [&](Listener& listener, const Slot&, Rank) {
    End(listener);
    ++count;
  });
  return count;
}

void Listeners::EndOnEntity(std::uint32_t index) noexcept {
  while (const std::uint32_t number = entities_[index].first_channel) {
    Channel& channel = channels_[number];
    EndList(*channel.At(index));
    lists_.Drop(channel, index);
  }
}

std::size_t Listeners::EndOnChannel(Channel& channel) noexcept {
  std::size_t count = 0;
  channel.on_entity.ForEach([&](Place, SlotList& list) { count += EndList(list); });
  for (const ListRef list : {channel.global, channel.bus_wide}) {
    if (list) count += EndList(*list);
  }
  return count;
}

std::size_t Listeners::EndOwned(const void* owner, std::optional<Place> place,
                                const Channel* channel) {
  std::size_t count = 0;
  for (const std::uint32_t index : owners_.Find(owner, place)) {
    if (channel != nullptr && table_[index].channel != channel->number) continue;
    End(table_[index]);
    ++count;
  }
  return count;
}

void Listeners::EndAll() noexcept {
  closed_ = true;
  table_.ForEachLive([&](Listener& listener) { End(listener); });
}

void Listeners::Reap() noexcept {
  Harvest harvest{.outer = harvest_, .left = std::exchange(ended_, 0)};
  harvest_ = &harvest;
  while (harvest.left != 0) {
    const std::uint32_t index = table_.Pop(harvest.left);
    Listener& listener = table_[index];
    const ListenerOps* ops = listener.running ? nullptr : std::exchange(listener.ops, nullptr);
    if (Channel& channel = channels_[listener.channel]; channels_.IsRunning(channel)) {
      Linger(channel, index);
    } else {
      --channel.unreleased;
      lists_.Bury(channel, index);
    }
    if (ops == nullptr || ops->destroy == nullptr) continue;
    ops->destroy(listener);
    if (harvest.bus_ended) return;  // NOLINT(clang-analyzer-core.StackAddressEscape)
  }
  harvest_ = harvest.outer;
}

void Listeners::ReapAll() noexcept {
  for (Harvest* each = harvest_; each != nullptr; each = each->outer) Recall(each->left);
  channels_.ForEachUnsettled([&](Channel& channel) { Recall(channel.lingering); });
  Reap();
}

// Hands a chain of ended listeners to the next Reap.
void Listeners::Recall(std::uint32_t& chain) noexcept {
  while (chain != 0) table_.Push(ended_, table_.Pop(chain));
}

void Listeners::Release(Channel& channel) noexcept {
  if (channel.retired != nullptr) lists_.Tidy(channel);
  Recall(channel.lingering);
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
    table_.ForEachIn(
        *list, [&](const Listener& listener, const Slot&, Rank) { forced |= listener.force; });
  }
  return forced;
}

}  // namespace eventbus::detail
