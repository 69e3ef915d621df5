// The start of a listener's life. listeners.cc has the rest.

#include <cstdint>
#include <new>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "src/core/listeners.h"

namespace eventbus::detail {

EVENTBUS_ALWAYS_INLINE Listener& Listeners::Enlist(Channel& channel, Place place,
                                                   const Newcomer& newcomer, std::uint16_t filter) {
  const SubscribeOptions& options = newcomer.options;
  const std::uint16_t site = sites_.NumberOf(newcomer.site);
  const std::uint32_t index = table_.Reserve();
  Listener& listener = table_[index];
  table_.Take(listener);  // First, because making room in a list may free other Listeners.
  absl::Cleanup undo = [&] { table_.Free(listener); };
  Slot& slot =
      lists_.Add(channel, place,
                 {.sequence = next_sequence_, .priority = options.priority, .listener = index});

  std::move(undo).Cancel();  // Nothing below can fail.
  const ListenerOps& ops = *newcomer.ops;
  const bool once = newcomer.once;
  const bool immediate = options.immediate;
  const bool force = options.force;
  const bool must_destroy = ops.destroy != nullptr;
  const bool guarded = once || filter != 0;
  if (guarded) {
    slot.thunk = filter != 0 ? &RunGuarded : &RunOnce;
    ::new (slot.word) Guard{.listener = index, .filter = filter};
  } else {
    slot.thunk = ops.thunk;
    ::new (slot.word) Listener*(&listener);
  }
  listener.ops = &ops;
  listener.slot = &slot;
  listener.owner = newcomer.owner;
  listener.channel = channel.number;
  listener.place = place;
  listener.site = site;
  listener.guarded = guarded;
  listener.paused = false;
  listener.once = once;
  listener.immediate = immediate;
  listener.force = force;
  listener.boxed = false;
  listener.must_destroy = must_destroy;
  channel.latest_sequence = std::exchange(next_sequence_, next_sequence_ + 2);
  ++channel.listeners;
  ++channel.unreleased;
  if (immediate) ++channel.immediate_listeners;
  if (force) ++channel.forcing_listeners;
  return listener;
}

Listener& Listeners::AddBusWide(Channel& channel, const Newcomer& newcomer, std::uint16_t filter) {
  return Enlist(channel, kBusWidePlace, newcomer, filter);
}

EVENTBUS_NOINLINE Listener& Listeners::AddAt(Channel& channel, Place place,
                                             const Newcomer& newcomer, std::uint16_t filter) {
  return Enlist(channel, place, newcomer, filter);
}

// For a listener that needs a box, or a place in the index of owners.
Listener& Listeners::AddWithExtras(Channel& channel, Place place, const Newcomer& newcomer,
                                   std::uint16_t filter) {
  const Owners::Claim claim{newcomer.owner, place, channel.number, table_.Reserve()};
  void* const box = newcomer.ops->box_size != 0 ? ::operator new(newcomer.ops->box_size) : nullptr;
  absl::Cleanup undo = [&] {
    owners_.Remove(claim);
    ::operator delete(box);
  };
  if (owners_.Tracks(claim.owner)) owners_.Add(claim);
  Listener& listener = AddAt(channel, place, newcomer, filter);
  std::move(undo).Cancel();
  listener.boxed = box != nullptr;
  ::new (listener.captures) void*(box);
  return listener;
}

}  // namespace eventbus::detail
