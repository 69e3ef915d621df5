// The part of a bus that a plain send reads, and the plain send itself.
//
// A send looks its channel up in a direct-mapped table, at an offset known at compile time.
// Whatever makes a send special (an unsorted list, a runaway, a hook, a base class) empties the
// channel's cell, so the plain path tests one thing and everything else goes through Core::Send.
#ifndef EVENTBUS_DETAIL_DISPATCHER_H_
#define EVENTBUS_DETAIL_DISPATCHER_H_

#include <cstddef>
#include <cstdint>

#include "eventbus/detail/compiler.h"
#include "eventbus/detail/core.h"
#include "eventbus/detail/entity_map.h"
#include "eventbus/detail/slot.h"
#include "eventbus/entity.h"
#include "eventbus/event_type.h"
#include "eventbus/outcome.h"

namespace eventbus {
class Bus;
}

namespace eventbus::detail {

class Listeners;
class Queue;

// The listeners of one type of event. A list is null where nobody listens.
struct ChannelLists {
  SlotList* bus_wide = nullptr;
  std::uint32_t other_lists = 0;  // How many lists there are besides `bus_wide`.
  EntityMap<SlotList> on_entity;
};

struct Cell {
  std::uint64_t layout = 0;  // 0 in an empty cell.
  ChannelLists* channel = nullptr;
};

struct EntityNode {
  std::uint32_t generation = 0;  // Odd while alive.
  std::uint32_t parent = 0;
};

// Each part of the Core keeps its own fields here up to date.
struct Dispatcher {
  static constexpr std::size_t kCells = 1024;
  static constexpr std::size_t CellOf(std::uint64_t id) { return (id ^ (id >> 32)) % kCells; }

  EVENTBUS_ALWAYS_INLINE bool IsAlive(Entity entity) const {
    return entity.index() < entity_count && entity.generation() % 2 == 1 &&
           entities[entity.index()].generation == entity.generation();
  }

  // The live entity with this index, or null for 0.
  Entity EntityAt(std::uint32_t index) const {
    return Entity::FromBits(std::uint64_t{entities[index].generation} << 32 | index);
  }

  EVENTBUS_ALWAYS_INLINE void DebugCheckThread() const {
#ifndef NDEBUG
    core->CheckThread();
#endif
  }

  // The plain sends, to everyone and to a live entity. They return false, having done nothing, if
  // the event must take the slow way.
  template <class E>
  bool TrySend(const E& event, Outcome& outcome);
  template <class E>
  bool TrySend(Entity target, const E& event, Outcome& outcome);

  template <class E>
  EVENTBUS_ALWAYS_INLINE Outcome Send(const E& event) {
    Outcome outcome;
    return TrySend(event, outcome) ? outcome : core->Send(E::kType, &event, {}, false);
  }

  template <class E>
  EVENTBUS_ALWAYS_INLINE Outcome Send(Entity target, const E& event) {
    Outcome outcome;
    return TrySend(target, event, outcome) ? outcome : core->Send(E::kType, &event, target, false);
  }

  std::uint32_t depth = 0;  // How many deliveries are running.
  // From these depths on, sends are slow. The second is 0 while a Hold is open.
  std::uint32_t plain_depth = 0;
  std::uint32_t plain_notification_depth = 0;
  bool unsettled = false;
  // While a change is heard, other changes wait their turn; `changes_wait` says that some do.
  bool in_change = false;
  bool changes_wait = false;
  const ChannelLists** running = nullptr;  // The channel of each running delivery, outermost first.
  const EntityNode* entities = nullptr;
  std::uint32_t entity_count = 0;
  Bus* bus = nullptr;
  Core* core = nullptr;
  Listeners* listeners = nullptr;  // These two are for the library's own thunks.
  Queue* queue = nullptr;
  Cell cells[kCells] = {};
};

// Marks a channel as being delivered, for as long as it lives.
class Frame {
 public:
  EVENTBUS_ALWAYS_INLINE Frame(Dispatcher& dispatcher, const ChannelLists& channel)
      : dispatcher_(dispatcher), depth_(dispatcher.depth) {
    dispatcher.running[depth_] = &channel;
    dispatcher.depth = depth_ + 1;
  }
  Frame(const Frame&) = delete;
  Frame& operator=(const Frame&) = delete;
  EVENTBUS_ALWAYS_INLINE ~Frame() {
    dispatcher_.depth = depth_;
    if (dispatcher_.unsettled && depth_ == 0) [[unlikely]] {
      dispatcher_.core->Settle();
    }
  }

 private:
  Dispatcher& dispatcher_;
  std::uint32_t depth_;
};

// The plain delivery, to one list or to two. Returns whether the event was consumed.
inline bool Deliver(Dispatcher& dispatcher, const ChannelLists& channel, SlotList& list,
                    SlotList* second_list, Entity target, const void* event) {
  Delivery delivery{.dispatcher = &dispatcher, .target = target, .current = target};
  const Frame frame(dispatcher, channel);
  if (second_list == nullptr) {
    Run(list.begin(), list.end(), const_cast<void*>(event), delivery);
  } else {
    RunBoth(list, *second_list, const_cast<void*>(event), delivery);
  }
  return delivery.consumed;
}

// What the plain path needs of an event's traits, as constants that need no storage.
template <class E>
struct Plain {
  EVENTBUS_ALWAYS_INLINE static const ChannelLists* Channel(const Dispatcher& dispatcher,
                                                            const E& /*event*/) {
    constexpr std::size_t kCell = Dispatcher::CellOf(E::kTraits.id);
    constexpr std::uint64_t kLayout = E::kTraits.layout;
    const Cell& cell = dispatcher.cells[kCell];
    if (cell.layout != kLayout) [[unlikely]] {
      return nullptr;
    }
    EVENTBUS_ASSUME(cell.channel != nullptr);
    return cell.channel;
  }

  EVENTBUS_ALWAYS_INLINE static bool MayNest(const Dispatcher& dispatcher) {
    constexpr bool kCanBeHeld = E::kTraits.kind == Kind::kNotification;
    return dispatcher.depth <
           (kCanBeHeld ? dispatcher.plain_notification_depth : dispatcher.plain_depth);
  }

  EVENTBUS_ALWAYS_INLINE static Outcome OutcomeOf(bool consumed) {
    constexpr bool kConsumable = E::kTraits.consumable;
    return kConsumable && consumed ? Outcome::Consumed() : Outcome();
  }
};

template <class E>
EVENTBUS_ALWAYS_INLINE bool Dispatcher::TrySend(const E& event, Outcome& outcome) {
  const ChannelLists* channel = Plain<E>::Channel(*this, event);
  if (channel == nullptr || channel->other_lists != 0) [[unlikely]] {
    return false;
  }
  if (channel->bus_wide == nullptr) return true;
  if (!Plain<E>::MayNest(*this)) [[unlikely]] {
    return false;
  }
  outcome = Plain<E>::OutcomeOf(Deliver(*this, *channel, *channel->bus_wide, nullptr, {}, &event));
  return true;
}

template <class E>
EVENTBUS_ALWAYS_INLINE bool Dispatcher::TrySend(Entity target, const E& event, Outcome& outcome) {
  constexpr bool kBubbles = E::kTraits.bubbles;
  const ChannelLists* channel = Plain<E>::Channel(*this, event);
  if (channel == nullptr) [[unlikely]] {
    return false;
  }
  if (kBubbles && channel->other_lists != 0) return false;
  SlotList* own = channel->on_entity.Find(target.index());
  SlotList* first = own != nullptr ? own : channel->bus_wide;
  if (first == nullptr) return true;
  if (!Plain<E>::MayNest(*this)) [[unlikely]] {
    return false;
  }
  SlotList* second = own != nullptr ? channel->bus_wide : nullptr;
  outcome = Plain<E>::OutcomeOf(Deliver(*this, *channel, *first, second, target, &event));
  return true;
}

}  // namespace eventbus::detail

#endif  // EVENTBUS_DETAIL_DISPATCHER_H_
