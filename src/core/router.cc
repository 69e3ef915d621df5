#include "src/core/router.h"

#include <algorithm>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "src/core/runs.h"
#include "src/core/shrink.h"
#include "src/core/walk.h"

namespace eventbus::detail {
namespace {

// Calls `visit(type, channel id, event)` for the event as itself and as each of its bases, for as
// long as that is true.
template <class Visitor>
EVENTBUS_INLINE_IF_OPTIMISED bool AllLevels(const Envelope& envelope, Visitor visit) {
  const EventType* type = envelope.type;
  ChannelId id = envelope.channel;
  for (void* event = envelope.event; visit(*type, id, event); type = type->base) {
    if (type->base == nullptr) return true;
    event = type->to_base(event);
    id = ChannelId::Of(*type->base);
  }
  return false;
}

// Marks the channels of an event's bases as being delivered, as a Frame does its own.
class Pins {
 public:
  explicit Pins(std::span<const Hearing> bases) : bases_(bases) {
    for (const Hearing& base : bases_) ++base.channel->pins;
  }
  Pins(const Pins&) = delete;
  Pins& operator=(const Pins&) = delete;
  ~Pins() {
    for (const Hearing& base : bases_) --base.channel->pins;
  }

 private:
  std::span<const Hearing> bases_;
};

// Whether a delivery on these terms leaves out none of the channel's listeners.
bool IsForEveryone(const Channel& channel, Pass pass, std::uint64_t sequence_limit) {
  return channel.latest_sequence < sequence_limit &&
         (pass == Pass::kEveryone || (pass == Pass::kHeld && channel.immediate_listeners == 0));
}

}  // namespace

// A delivery in steps. Whatever prepares a step returns before its listeners run, because a runaway
// pays at each of its levels for every frame that is under them.
struct Router::Trip {
  const Envelope& envelope;
  const Audience& audience;
  const Terms& terms;
  std::uint64_t sequence_limit;
  Delivery delivery;
  std::size_t first_stop;  // Its part of `walks_` is from here to the end.
  std::size_t next_stop = first_stop;

  // Of the current step.
  std::span<Cursor> cursors{};
  std::vector<ListCopy> copies{};  // Sorted, of the lists that are not.
  bool for_everyone = false;
};

Attempt Router::TrySend(const Envelope& envelope) {
  if (envelope.target && !dispatcher_.IsAlive(envelope.target)) return Attempt::kNotPlain;
  const EventTraits& traits = envelope.type->traits;
  const Letter letter{.channel = envelope.channel,
                      .can_be_held = traits.kind == Kind::kNotification,
                      .bubbles = traits.bubbles,
                      .event = envelope.event,
                      .origin = &envelope.origin};
  if (!MayNest(dispatcher_, letter.can_be_held)) return Attempt::kNotPlain;
  if (envelope.type->base != nullptr) return TryMerge(envelope);
  if (!envelope.global()) return SendPlainly(dispatcher_, envelope.target, letter);
  const Attempt attempt = SendPlainly(dispatcher_, letter);
  return attempt != Attempt::kNotPlain ? attempt : TryMerge(envelope);
}

Attempt Router::TrySend(const Envelope& envelope, const Terms& terms) {
  const Channel* channel = channels_.FindCached(envelope.channel);
  const EventType& type = *envelope.type;
  if (channel == nullptr || type.base != nullptr || (type.traits.bubbles && terms.ancestors) ||
      !IsForEveryone(*channel, terms.pass, terms.sequence_limit)) {
    return Attempt::kNotPlain;
  }
  return TrySend(envelope);
}

// One step over more lists than the plain send takes, if each channel has a cell.
Attempt Router::TryMerge(const Envelope& envelope) {
  const bool global = envelope.global();
  if (global ? envelope.origin.skips_entities : envelope.type->traits.bubbles) {
    return Attempt::kNotPlain;
  }
  constexpr std::size_t kMostLevels = 3;
  Hearing levels[kMostLevels];
  Cursor cursors[2 * kMostLevels];
  std::size_t level_count = 0;
  std::size_t cursor_count = 0;
  const bool ready = AllLevels(envelope, [&](const EventType&, ChannelId id, void* event) {
    Channel* channel = channels_.FindCached(id);
    if (channel == nullptr || level_count == kMostLevels) return false;
    if (global && !channel->is_ready_for_global()) return false;
    levels[level_count++] = {channel, event};
    const ListRef own = global ? channel->global : channel->on_entity.Find(envelope.target.index());
    if (own) cursors[cursor_count++] = Cursor::Of(own, event);
    if (channel->bus_wide) cursors[cursor_count++] = Cursor::Of(channel->bus_wide, event);
    return true;
  });
  if (!ready || levels[0].channel == &channels_.nobody()) return Attempt::kNotPlain;
  Delivery delivery{&dispatcher_, envelope.target, /*current=*/envelope.target, &envelope.origin};
  const Frame frame(dispatcher_, *levels[0].channel);
  const Pins pins({levels + 1, level_count - 1});
  for (std::span left(cursors, cursor_count); !left.empty() && !delivery.halted;) {
    Run(TakeRun(left), delivery);
  }
  return AttemptOf(delivery);
}

bool Router::Gather(const Envelope& envelope, Audience& audience) {
  const bool global = envelope.global();
  // An event that is heard only as its base still needs a channel of its own, to be refused by.
  const EventType& own = *envelope.type;
  if (own.base != nullptr && channels_.Open(Topic::Of(own)) == nullptr) return false;
  bool heard = false;
  const bool agrees = AllLevels(envelope, [&](const EventType& type, ChannelId id, void* event) {
    Channel* channel = channels_.FindCached(id);
    if (channel == nullptr || (global && !channel->is_ready_for_global())) {
      channel = Prepare(type, id, global);
      if (channel == nullptr) return false;
    }
    if (!audience.empty() && channel->listeners == 0) return true;
    heard |= channel->listeners > 0 || channel->refused;
    audience.emplace_back(channel, event);
    return true;
  });
  if (!heard) audience.clear();
  return agrees;
}

// Finds the channel, puts its lists in order, and gives it a cell unless its sends are special.
// Null, after an error, if the type conflicts.
Channel* Router::Prepare(const EventType& type, ChannelId id, bool global) {
  Channel* channel = channels_.Find(id.id);
  if (channel == nullptr) {
    channel = &channels_.nobody();
  } else {
    if (!channels_.Agree(*channel, {id, type.name})) return nullptr;
    listeners_.Declutter(*channel);
    if (global && !channel->is_ready_for_global()) listeners_.lists().PrepareGlobal(*channel);
    if (!channel->untidy.empty() && !channels_.IsRunning(*channel))
      listeners_.lists().Tidy(*channel);
  }
  if (channel->untidy.empty() && !channel->refused && !IsWatched(type) &&
      !observers_.Watch(id.id)) {
    channels_.Cache(id, *channel);
  }
  return channel;
}

bool Router::ShowToHooks(const Envelope& envelope) const {
  return AllHooks(hooks_, [&](Hook& hook) {
    return !hook.Watches(*envelope.type) || hook.BeforeSend(envelope);
  });
}

void Router::AppendAncestors(const Envelope& envelope, const Audience& audience,
                             std::vector<Entity>& ancestors) const {
  if (!dispatcher_.IsAlive(envelope.target)) return;
  if (std::ranges::none_of(audience,
                           [](const Hearing& h) { return h.channel->has_entity_lists(); })) {
    return;
  }
  const std::uint32_t* parents = dispatcher_.parents;
  for (std::uint32_t index = parents[envelope.target.index()]; index != 0; index = parents[index]) {
    for (const Hearing& hearing : audience) {
      if (!hearing.channel->on_entity.Find(index)) continue;
      ancestors.push_back(dispatcher_.EntityAt(index));
      break;
    }
  }
}

Outcome Router::Deliver(const Envelope& envelope, const Audience& audience, const Terms& terms) {
  const Attempt attempt = TrySend(envelope, terms);  // Gather may have just filled its cell.
  if (attempt != Attempt::kNotPlain) return OutcomeOf(attempt);
  return DeliverInSteps(envelope, audience, terms);
}

Outcome Router::DeliverInSteps(const Envelope& envelope, const Audience& audience,
                               const Terms& terms) {
  Trip trip{.envelope = envelope,
            .audience = audience,
            .terms = terms,
            .sequence_limit = std::min(terms.sequence_limit, listeners_.next_sequence()),
            .delivery = {.dispatcher = &dispatcher_,
                         .target = envelope.target,
                         .current = envelope.target,
                         .origin = &envelope.origin},
            .first_stop = walks_.size()};
  const Frame frame(dispatcher_, *audience.front().channel);
  const Pins pins({audience.data() + 1, audience.size() - 1});
  // Before the Frame ends, which may end the bus.
  const absl::Cleanup finish = [this, &trip] {
    if (walks_.size() > trip.first_stop) walks_.resize(trip.first_stop);
    observers_.AfterDelivery(trip.delivery);
  };
  observers_.BeforeDelivery(envelope, terms.pass, trip.delivery);

  if (envelope.type->traits.bubbles && !envelope.global()) BeginWalk(trip);
  do {
    for (BeginStep(trip); !trip.cursors.empty() && !trip.delivery.halted;) {
      const Cursor run = TakeRun(trip.cursors);
      trip.for_everyone ? Run(run, trip.delivery) : RunChosen(trip, run);
    }
  } while (trip.delivery.walking && !trip.delivery.consumed);
  return OutcomeOf(AttemptOf(trip.delivery));
}

void Router::BeginWalk(Trip& trip) {
  trip.delivery.walking = true;
  walks_.push_back(trip.envelope.target);
  if (const auto& ancestors = trip.terms.ancestors) {
    walks_.insert(walks_.end(), ancestors->begin(), ancestors->end());
  } else {
    AppendAncestors(trip.envelope, trip.audience, walks_);
  }
}

void Router::BeginStep(Trip& trip) {
  Delivery& delivery = trip.delivery;
  if (delivery.walking) {
    const bool on_entity =
        StepUp(delivery, trip.next_stop, walks_.size(), [&](std::size_t i) { return walks_[i]; });
    LineUp(trip, on_entity ? delivery.current.index() : kBusWidePlace, /*and_bus_wide=*/false);
  } else if (trip.envelope.global()) {
    LineUp(trip, kGlobalPlace, /*and_bus_wide=*/true);
  } else if (dispatcher_.IsAlive(delivery.target)) {
    LineUp(trip, delivery.target.index(), /*and_bus_wide=*/true);
  } else {
    LineUp(trip, kBusWidePlace, /*and_bus_wide=*/false);
  }
}

// Gives the trip a cursor on each of its audience's lists in `place`, with or without the bus-wide.
void Router::LineUp(Trip& trip, Place place, bool and_bus_wide) {
  const Audience& audience = trip.audience;
  trip.for_everyone = observers_.empty() && !trip.envelope.origin.skips_entities;
  trip.copies.clear();
  if (cursors_.size() < dispatcher_.depth) cursors_.resize(dispatcher_.depth);
  std::vector<Cursor>& room = cursors_[dispatcher_.depth - 1];
  if (room.size() < 2 * audience.size()) room.resize(2 * audience.size());
  Cursor* end = room.data();
  for (const Hearing& hearing : audience) {
    trip.for_everyone &= IsForEveryone(*hearing.channel, trip.terms.pass, trip.sequence_limit);
    for (const Place from : {place, kBusWidePlace}) {
      SlotList* list = hearing.channel->At(from);
      if (list != nullptr && !list->unsorted) {
        *end++ = Cursor::Of(ListRef(*list), hearing.event);
      } else if (list != nullptr && list->dead < list->size) {
        ListCopy& copy = trip.copies.emplace_back(SortedCopy(listeners_.table(), *list, from));
        *end++ = {copy.slots.data(), copy.ranks.data(), copy.slots.size(), hearing.event};
      }
      if (!and_bus_wide) break;
    }
  }
  trip.cursors = {room.data(), end};
}

// Runs one slot at a time, leaving out the listeners that the trip is not for.
void Router::RunChosen(Trip& trip, const Cursor& run) const {
  bool shown = false;  // Observers have been shown a call, and not yet its end.
  const absl::Cleanup threw = [&] {
    if (shown) observers_.AfterListener(trip.delivery, /*threw=*/true);
  };
  for (std::size_t i = 0; i < run.size && !trip.delivery.halted; ++i) {
    if (!IsChosen(trip, run.ranks[i])) continue;
    shown = !observers_.empty() && Announce(trip.delivery, run.ranks[i], run.event);
    run.slots[i].thunk(run.slots + i, run.slots + i + 1, run.event, trip.delivery);
    if (std::exchange(shown, false)) observers_.AfterListener(trip.delivery, /*threw=*/false);
  }
}

inline bool Router::IsChosen(const Trip& trip, Rank rank) const {
  const Pass pass = trip.terms.pass;
  const Listener* listener = listeners_.table().Of(rank);
  if (listener == nullptr || rank.sequence >= trip.sequence_limit) return false;
  if (pass != Pass::kEveryone && listener->immediate != (pass == Pass::kImmediate)) return false;
  return !trip.envelope.origin.skips_entities || !IsEntity(listener->place);
}

// Shows observers the call, if there is going to be one. The view is off the stack by then.
EVENTBUS_NOINLINE bool Router::Announce(const Delivery& delivery, Rank rank,
                                        const void* event) const {
  Listener& listener = *listeners_.table().Of(rank);
  const ListenerView view = listeners_.View(listener, rank, delivery.current);
  if (view.paused || view.filtered_out) return false;
  if (listener.ops->accepts != nullptr && !listener.ops->accepts(listener, event)) return false;
  observers_.BeforeListener(delivery, view);
  return true;
}

void Router::ShrinkToFit() {
  cursors_.clear();
  Shrink(cursors_);
  Shrink(walks_);
}

}  // namespace eventbus::detail
