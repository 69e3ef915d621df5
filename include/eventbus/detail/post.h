// Writes an event into a lane, and delivers it from there.
#ifndef EVENTBUS_DETAIL_POST_H_
#define EVENTBUS_DETAIL_POST_H_

#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>
#include <utility>

#include "eventbus/detail/compiler.h"
#include "eventbus/detail/dispatcher.h"
#include "eventbus/detail/envelope.h"
#include "eventbus/detail/lane.h"
#include "eventbus/event_type.h"

namespace eventbus::detail {

template <class E>
consteval bool CanBeGlobal() {
  static_assert(E::kTraits.scope != Scope::kTargeted,
                "eventbus: this event's scope is TARGETED, so it needs a target");
  return true;
}

template <class E>
consteval bool CanBeTargeted() {
  static_assert(E::kTraits.scope != Scope::kGlobal,
                "eventbus: this event's scope is GLOBAL, so it takes no target");
  return true;
}

template <class E>
consteval bool CanBePosted() {
  static_assert(E::kTraits.kind != Kind::kCollector,
                "eventbus: a collector cannot be posted, because its sender needs the answer");
  return true;
}

// Destroys a taken event, also when a listener throws.
template <class E>
struct TakenEvent {
  EVENTBUS_ALWAYS_INLINE ~TakenEvent() { event.~E(); }
  E& event;
};

template <class E, bool kTargeted>
EVENTBUS_LOCAL EVENTBUS_HOT_LOOP void DeliverRecords(Dispatcher& dispatcher, Lane& lane,
                                                     Record* record, std::uint64_t count, int hops);

// Takes `record`, sends its event, and returns the next record.
template <class E, bool kTargeted>
EVENTBUS_ALWAYS_INLINE Record* DeliverRecord(Dispatcher& dispatcher, Lane& lane, Record* record) {
  const TakenEvent<E> taken{*std::launder(reinterpret_cast<E*>(record + 1))};
  Record* next = lane.Take(record, Record::SizeFor(sizeof(E)),
                           std::is_trivially_copyable_v<E> ? 0 : record->heap_bytes);
  EVENTBUS_ASSUME(dispatcher.depth == 0);  // No listener can flush.
  Outcome outcome;
  const bool sent = kTargeted ? dispatcher.IsAlive(record->target) &&
                                    dispatcher.TrySend(record->target, taken.event, outcome)
                              : dispatcher.TrySend(taken.event, outcome);
  if (!sent) [[unlikely]] {
    dispatcher.core->SendPosted(E::kType, &taken.event, record->target, record->by_listener);
  }
  return next;
}

// Global events of one type come in bursts, which share one Frame for as long as each would be a
// plain send that leaves nothing to settle. Returns whether it took any.
template <class E>
EVENTBUS_ALWAYS_INLINE bool DeliverBurst(Dispatcher& dispatcher, Lane& lane, Record*& record,
                                         std::uint64_t& count) {
  const auto event = [&] { return std::launder(reinterpret_cast<E*>(record + 1)); };
  const ChannelId channel = Plain<E>::ChannelOf(*event());
  const Cell& cell = dispatcher.cells[Dispatcher::CellOf(channel.id)];
  const auto plain = [&] {
    return cell.global_layout == channel.layout && dispatcher.plain_notification_depth != 0;
  };
  if (!plain() || !cell.bus_wide) return false;
  Delivery delivery{.dispatcher = &dispatcher, .target = {}, .current = {}};
  const Frame frame(dispatcher, *cell.channel);
  do {
    E* const taken = event();
    record = lane.Take(record, Record::SizeFor(sizeof(E)), 0);
    if constexpr (Plain<E>::kConsumable) delivery.halted = false;
    Run(cell.bus_wide, taken, delivery);
  } while (--count != 0 && record->deliver == &DeliverRecords<E, false> && plain() &&
           dispatcher.settle_depth != 0);
  return true;
}

template <class E, bool kTargeted>
EVENTBUS_LOCAL EVENTBUS_HOT_LOOP void DeliverRecords(Dispatcher& dispatcher, Lane& lane,
                                                     Record* record, std::uint64_t count,
                                                     int hops) {
  constexpr bool kBursts = !kTargeted && std::is_trivially_copyable_v<E> && !HasBase<E>;
  do {
    bool taken = false;
    if constexpr (kBursts) taken = DeliverBurst<E>(dispatcher, lane, record, count);
    if (!taken) {
      record = DeliverRecord<E, kTargeted>(dispatcher, lane, record);
      --count;
    }
    if (count == 0) return;
  } while (record->deliver == &DeliverRecords<E, kTargeted>);
  if (hops > 0) record->deliver(dispatcher, lane, record, count, hops - 1);
}

// As much of what the event owns as a Record can count.
inline std::uint32_t HeapBytesOf(const EventType& type, const void* event) {
  const std::size_t bytes = type.heap_bytes == nullptr ? 0 : type.heap_bytes(event);
  return bytes < Record::kMostHeapBytes ? static_cast<std::uint32_t>(bytes)
                                        : Record::kMostHeapBytes;
}

// These return false if the lane is full.

// Moves the envelope's event into the lane.
EVENTBUS_API bool AppendEnvelope(Lane& lane, const Envelope& envelope);

// Builds an E from `source`, which is one or its fields.
template <class E, bool kTargeted, class Source>
EVENTBUS_ALWAYS_INLINE bool Append(Lane& lane, Entity target, Source&& source, bool by_listener) {
  constexpr bool kIsEvent = std::is_same_v<std::remove_cvref_t<Source>, E>;
  if constexpr (!kIsEvent && !std::is_trivially_copyable_v<E>) {  // Only an E can be weighed.
    return Append<E, kTargeted>(lane, target, E(std::forward<Source>(source)), by_listener);
  } else if constexpr (alignof(E) > alignof(Record)) {
    E aligned(std::forward<Source>(source));
    Envelope envelope(E::kType, &aligned, target);
    envelope.origin.by_listener = by_listener;
    return AppendEnvelope(lane, envelope);
  } else {
    constexpr auto kSize = static_cast<std::uint32_t>(Record::SizeFor(sizeof(E)));
    std::uint32_t heap_bytes = 0;
    if constexpr (!std::is_trivially_copyable_v<E>) heap_bytes = HeapBytesOf(E::kType, &source);
    std::byte* room = lane.Reserve(kSize, heap_bytes);
    if (room == nullptr) return false;
    ::new (room + sizeof(Record)) E(std::forward<Source>(source));
    ::new (room) Record{&DeliverRecords<E, kTargeted>,       &E::kType,  target, kSize,
                        heap_bytes & Record::kMostHeapBytes, by_listener};
    lane.Commit(room, kSize, heap_bytes);
    return true;
  }
}

}  // namespace eventbus::detail

#endif  // EVENTBUS_DETAIL_POST_H_
