// The part of a bus that a plain send reads, and the plain send itself.
//
// A send looks its channel up in a direct-mapped table, at an offset known at compile time.
// Whatever makes a send special (an unsorted list, a runaway, a hook) empties the
// channel's cell, so the plain path tests one thing and everything else goes through the Core.
#ifndef EVENTBUS_DETAIL_DISPATCHER_H_
#define EVENTBUS_DETAIL_DISPATCHER_H_

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "eventbus/detail/compiler.h"
#include "eventbus/detail/core.h"
#include "eventbus/detail/entity_map.h"
#include "eventbus/detail/slot.h"
#include "eventbus/detail/slot_list.h"
#include "eventbus/entity.h"
#include "eventbus/event_type.h"
#include "eventbus/outcome.h"

namespace eventbus {
class Bus;
template <class E>
class Subscribable;
}  // namespace eventbus

namespace eventbus::detail {

class Listeners;
class Models;
class Queue;

// The listeners of one type of event. A list is null where nobody listens.
struct ChannelLists {
  ListRef bus_wide;
  std::uint32_t other_lists = 0;  // How many lists there are besides `bus_wide`.
  Precedence precedence = Precedence::kInterleaved;
  EntityMap<SlotList, ListRef> on_entity;
};

// A copy of what a send needs first from a channel, so that it is one load away.
struct Cell {
  std::uint64_t layout = 0;         // 0 in an empty cell.
  std::uint64_t global_layout = 0;  // The same, but also 0 if any listener is not bus-wide.
  ListRef bus_wide{};
  ChannelLists* channel = nullptr;
};

// Each part of the Core keeps its own fields here up to date.
struct Dispatcher {
  static constexpr std::size_t kCells = 1024;
  static constexpr std::uint32_t kSettled = ~std::uint32_t{0};
  EVENTBUS_ALWAYS_INLINE static constexpr std::size_t CellOf(std::uint64_t id) {
    return (id ^ (id >> 32)) % kCells;
  }

  EVENTBUS_INLINE_IF_OPTIMISED bool IsAlive(Entity entity) const {
    return entity.index() < entity_count && entities[entity.index()].bits() == entity.bits();
  }

  // The live entity with this index, or null for 0.
  Entity EntityAt(std::uint32_t index) const { return index == 0 ? Entity{} : entities[index]; }

  EVENTBUS_ALWAYS_INLINE void DebugCheckThread() const {
#ifndef NDEBUG
    core->CheckThread();
#endif
  }

  // These are true only if the channel's cell shows it, so a hook or an observer misses nothing.
  EVENTBUS_ALWAYS_INLINE bool NobodyListens(ChannelId channel) const {
    const Cell& cell = cells[CellOf(channel.id)];
    return cell.global_layout == channel.layout && !cell.bus_wide;
  }
  // Of an event that does not bubble.
  EVENTBUS_ALWAYS_INLINE bool NobodyHears(ChannelId channel, Entity target) const {
    const Cell& cell = cells[CellOf(channel.id)];
    return cell.layout == channel.layout && !cell.bus_wide &&
           !cell.channel->on_entity.Find(target.index());
  }

  // The plain sends, to everyone and to a live entity. They return false, having done nothing, if
  // the event must take the slow way.
  template <class E>
  bool TrySend(const E& event, Outcome& outcome);
  template <class E>
  bool TrySend(Entity target, const E& event, Outcome& outcome, const Origin* origin = nullptr);

  template <class E>
  EVENTBUS_ALWAYS_INLINE Outcome Send(const E& event) {
    Outcome outcome;
    return TrySend(event, outcome) ? outcome : core->SendGlobal(E::kType, &event);
  }

  template <class E>
  EVENTBUS_ALWAYS_INLINE Outcome Send(Entity target, const E& event) {
    if (IsAlive(target)) [[likely]] {
      Outcome outcome;
      if (TrySend(target, event, outcome)) return outcome;
    }
    return core->SendTo(E::kType, &event, target);
  }

  template <class E>
  EVENTBUS_ALWAYS_INLINE Outcome Send(Key target, const E& event) {
    if (!target.is_global()) [[likely]] {
      const Origin origin{.key = target};
      Outcome outcome;
      if (TrySend(core->FindEntity(target), event, outcome, &origin)) return outcome;
    }
    return core->SendToKey(E::kType, &event, target);
  }

  std::uint32_t depth = 0;  // How many deliveries are running.
  // From these depths on, sends are slow. The second is 0 while a Hold is open.
  std::uint32_t plain_depth = 0;
  std::uint32_t plain_notification_depth = 0;
  std::uint32_t settle_depth = kSettled;  // 0 if work waits for the outermost delivery to end.
  // While a change is heard, other changes wait their turn; `changes_wait` says that some do.
  bool in_change = false;
  bool changes_wait = false;
  const ChannelLists** running = nullptr;  // The channel of each running delivery, outermost first.
  const Entity* entities = nullptr;  // By index. A free entry holds a handle of another index.
  const std::uint32_t* parents = nullptr;
  std::uint32_t entity_count = 0;
  Bus* bus = nullptr;
  Core* core = nullptr;
  Models* models = nullptr;        // Null until that layer is switched on.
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
    if (depth_ == dispatcher_.settle_depth) [[unlikely]] {
      dispatcher_.core->Settle();
    }
  }

 private:
  Dispatcher& dispatcher_;
  std::uint32_t depth_;
};

// What the plain send needs to know of an event. For a typed send, all but `event` is constant.
struct Letter {
  ChannelId channel;
  bool can_be_held;
  bool bubbles;
  const void* event;
  const Origin* origin = nullptr;
};

enum class Attempt : std::uint8_t { kDelivered, kConsumed, kNotPlain };

EVENTBUS_ALWAYS_INLINE Attempt AttemptOf(const Delivery& delivery) {
  return delivery.consumed ? Attempt::kConsumed : Attempt::kDelivered;
}

EVENTBUS_ALWAYS_INLINE bool MayNest(const Dispatcher& dispatcher, bool can_be_held) {
  return dispatcher.depth <
         (can_be_held ? dispatcher.plain_notification_depth : dispatcher.plain_depth);
}

// Up the hierarchy. It is not plain if many ancestors listen.
EVENTBUS_API Attempt DeliverUpwards(const Cell& cell, void* event, Delivery& delivery);

// To everyone.
EVENTBUS_INLINE_IF_OPTIMISED Attempt SendPlainly(Dispatcher& dispatcher, const Letter& letter) {
  const Cell& cell = dispatcher.cells[Dispatcher::CellOf(letter.channel.id)];
  if (cell.global_layout != letter.channel.layout) [[unlikely]] {
    return Attempt::kNotPlain;
  }
  const ListRef list = cell.bus_wide;
  if (!list) return Attempt::kDelivered;
  if (!MayNest(dispatcher, letter.can_be_held)) [[unlikely]] {
    return Attempt::kNotPlain;
  }
  Delivery delivery{&dispatcher, /*target=*/{}, /*current=*/{}, letter.origin};
  const Frame frame(dispatcher, *cell.channel);
  Run(list, const_cast<void*>(letter.event), delivery);
  return AttemptOf(delivery);
}

// To a live entity, or to the null one of a key that has none.
EVENTBUS_INLINE_IF_OPTIMISED Attempt SendPlainly(Dispatcher& dispatcher, Entity target,
                                                 const Letter& letter) {
  const Cell& cell = dispatcher.cells[Dispatcher::CellOf(letter.channel.id)];
  if (cell.layout != letter.channel.layout) [[unlikely]] {
    return Attempt::kNotPlain;
  }
  const ChannelLists& channel = *cell.channel;
  const ListRef bus_wide = cell.bus_wide;
  const ListRef own = letter.bubbles ? ListRef() : channel.on_entity.Find(target.index());
  const bool walks = letter.bubbles && cell.global_layout == 0;
  if (!own && !bus_wide && !walks) [[unlikely]] {
    return Attempt::kDelivered;
  }
  if (!MayNest(dispatcher, letter.can_be_held)) [[unlikely]] {
    return Attempt::kNotPlain;
  }
  Delivery delivery{&dispatcher, target, /*current=*/target, letter.origin};
  if (walks) return DeliverUpwards(cell, const_cast<void*>(letter.event), delivery);
  const Frame frame(dispatcher, channel);
  RunBoth(own, bus_wide, channel.precedence, const_cast<void*>(letter.event), delivery);
  return AttemptOf(delivery);
}

// An event with a `base` is Subscribable twice over, so that B cannot be deduced.
template <class B>
void TakeBaseless(const Subscribable<B>* event);
template <class E>
concept HasBase = std::is_base_of_v<Subscribable<E>, E> && !requires(E* e) { TakeBaseless(e); };

// An event's traits as constants that need no storage, even in a debug build.
template <class E>
struct Plain {
  static constexpr bool kConsumable = E::kTraits.consumable;
  static constexpr bool kCanBeHeld = E::kTraits.kind == Kind::kNotification;
  static constexpr bool kBubbles = E::kTraits.bubbles;

  EVENTBUS_ALWAYS_INLINE static ChannelId ChannelOf(const E& /*event*/) {
    constexpr ChannelId kChannel{E::kTraits.id, E::kTraits.layout};
    return kChannel;
  }

  EVENTBUS_INLINE_IF_OPTIMISED static Letter LetterOf(const E& event,
                                                      const Origin* origin = nullptr) {
    return {ChannelOf(event), kCanBeHeld, kBubbles, &event, origin};
  }

  EVENTBUS_ALWAYS_INLINE static bool Finish(Attempt attempt, Outcome& outcome) {
    if (kConsumable && attempt == Attempt::kConsumed) outcome = Outcome::Consumed();
    return attempt != Attempt::kNotPlain;
  }
};

template <class E>
EVENTBUS_INLINE_IF_OPTIMISED bool Dispatcher::TrySend(const E& event, Outcome& outcome) {
  if constexpr (HasBase<E>) return false;
  return Plain<E>::Finish(SendPlainly(*this, Plain<E>::LetterOf(event)), outcome);
}

template <class E>
EVENTBUS_INLINE_IF_OPTIMISED bool Dispatcher::TrySend(Entity target, const E& event,
                                                      Outcome& outcome, const Origin* origin) {
  if constexpr (HasBase<E>) return false;
  return Plain<E>::Finish(SendPlainly(*this, target, Plain<E>::LetterOf(event, origin)), outcome);
}

}  // namespace eventbus::detail

#endif  // EVENTBUS_DETAIL_DISPATCHER_H_
