#include "src/core/router.h"

#include <algorithm>

#include "absl/cleanup/cleanup.h"
#include "src/core/runs.h"
#include "src/core/walk.h"

namespace eventbus::detail {
namespace {

// A debug build gives each inlined Run its own stack space, at every level of a runaway. These keep
// it out of Step, so that a step pays only for the way that it takes.

void RunTwo(ListRef own, ListRef wide, Precedence precedence, void* event, Delivery& delivery) {
  RunBoth(own, wide, precedence, event, delivery);
}

void RunOne(ListRef list, void* event, Delivery& delivery) { Run(list, event, delivery); }

}  // namespace

struct Router::Trip {
  const Audience& audience;
  const Terms& terms;
  std::uint64_t sequence_limit;
  Delivery delivery;
};

bool Router::Look(const Topic& topic, Channel*& channel) {
  channel = channels_.Find(topic.channel.id);
  return channel == nullptr || channels_.Agree(*channel, topic);
}

bool Router::Gather(const Envelope& envelope, Audience& audience) {
  if (envelope.type->base != nullptr) return GatherWithBases(envelope, audience);
  Channel* channel = channels_.FindCached(envelope.channel);
  if (channel == nullptr || envelope.global()) {
    if (channel == nullptr && !Look({envelope.channel, envelope.type->name}, channel)) return false;
    if (channel != nullptr) Ready(*channel, envelope.global());
    const bool plain = channel == nullptr || (channel->untidy.empty() && !channel->refused);
    if (plain && !IsWatched(*envelope.type) && !observers_.Watch(envelope.channel.id)) {
      channels_.Cache(envelope.channel, channel);
    }
  }
  if (channel != nullptr && (channel->listeners > 0 || channel->refused)) {
    audience.push_back({channel, envelope.event});
  }
  return true;
}

// An event with a base is never cached: its own channel says nothing of the base's listeners.
bool Router::GatherWithBases(const Envelope& envelope, Audience& audience) {
  Channel* own = channels_.Open(Topic::Of(*envelope.type));
  if (own == nullptr) return false;
  audience.push_back({own, envelope.event});
  void* event = envelope.event;
  for (const EventType* type = envelope.type; type->base != nullptr; type = type->base) {
    event = type->to_base(event);
    Channel* channel = nullptr;
    if (!Look(Topic::Of(*type->base), channel)) return false;
    if (channel != nullptr && channel->listeners > 0) audience.push_back({channel, event});
  }
  if (audience.size() == 1 && own->listeners == 0 && !own->refused) audience.clear();
  for (const Hearing& hearing : audience) Ready(*hearing.channel, envelope.global());
  return true;
}

void Router::Ready(Channel& channel, bool global) {
  if (global) listeners_.lists().PrepareGlobal(channel);
  if (!channel.untidy.empty() && !channels_.IsRunning(channel)) listeners_.lists().Tidy(channel);
}

bool Router::ShowToHooks(const Envelope& envelope) const {
  return AllHooks(hooks_, [&](Hook& hook) {
    return !hook.Watches(*envelope.type) || hook.BeforeSend(envelope);
  });
}

void Router::AppendAncestors(const Envelope& envelope, const Audience& audience,
                             std::vector<Entity>& ancestors) const {
  if (!envelope.type->traits.bubbles || !dispatcher_.IsAlive(envelope.target)) return;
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
  Trip trip{.audience = audience,
            .terms = terms,
            .sequence_limit = terms.sequence_limit.value_or(listeners_.next_sequence()),
            .delivery = {.dispatcher = &dispatcher_,
                         .target = envelope.target,
                         .current = envelope.target,
                         .origin = &envelope.origin}};
  const Frame frame(dispatcher_, *audience.front().channel);
  for (std::size_t base = 1; base < audience.size(); ++base) ++audience[base].channel->pins;
  // Before the Frame ends, which may end the bus.
  const absl::Cleanup finish = [this, &trip] {
    for (const Hearing& base : std::span(trip.audience).subspan(1)) --base.channel->pins;
    observers_.AfterDelivery(trip.delivery);
  };
  observers_.BeforeDelivery(envelope, terms.pass, trip.delivery);

  if (envelope.global()) {
    Step(trip, kGlobalPlace, /*bus_wide=*/true);
  } else if (envelope.type->traits.bubbles) {
    Walk(trip, envelope);
  } else if (dispatcher_.IsAlive(envelope.target)) {
    Step(trip, envelope.target.index(), /*bus_wide=*/true);
  } else {
    Step(trip, std::nullopt, /*bus_wide=*/true);
  }
  return trip.delivery.consumed ? Outcome::Consumed() : Outcome();
}

void Router::Walk(Trip& trip, const Envelope& envelope) {
  const std::size_t first = walks_.size();
  const absl::Cleanup forget = [&] { walks_.resize(first); };
  walks_.push_back(envelope.target);
  if (const auto& ancestors = trip.terms.ancestors) {
    walks_.insert(walks_.end(), ancestors->begin(), ancestors->end());
  } else {
    AppendAncestors(envelope, trip.audience, walks_);
  }

  WalkUp(
      trip.delivery, walks_.size() - first, [&](std::size_t i) { return walks_[first + i]; },
      [&](std::size_t) { Step(trip, trip.delivery.current.index(), /*bus_wide=*/false); },
      [&] { Step(trip, std::nullopt, /*bus_wide=*/true); });
}

// Runs the audience's lists in `place`, with or without the bus-wide ones, in one order.
void Router::Step(Trip& trip, std::optional<Place> place, bool bus_wide) {
  const bool everyone = trip.terms.pass == Pass::kEveryone && observers_.empty() &&
                        !trip.delivery.origin->skips_entities &&
                        trip.sequence_limit == listeners_.next_sequence();
  const auto [channel, event] = trip.audience.front();
  if (!everyone || trip.audience.size() > 1 || !channel->untidy.empty()) {
    Merge(trip, place, bus_wide, everyone);
    return;
  }
  const ListRef own = place ? channel->RefAt(*place) : ListRef();
  const ListRef wide = bus_wide ? channel->bus_wide : ListRef();
  if (own && wide) {
    RunTwo(own, wide, place == kGlobalPlace ? Precedence::kInterleaved : channel->precedence, event,
           trip.delivery);
  } else if (own || wide) {
    RunOne(own ? own : wide, event, trip.delivery);
  }
}

void Router::Merge(Trip& trip, std::optional<Place> place, bool bus_wide, bool everyone) {
  std::vector<ListCopy> copies;
  ForEachRun(CursorsFor(trip.audience, place, bus_wide, copies), trip.delivery,
             [&](const Cursor& run) { everyone ? Run(run, trip.delivery) : RunChosen(trip, run); });
}

// One for each list that a step runs. An unsorted list's is on a sorted copy, kept in `copies`.
std::span<Cursor> Router::CursorsFor(const Audience& audience, std::optional<Place> place,
                                     bool bus_wide, std::vector<ListCopy>& copies) {
  if (cursors_.size() < dispatcher_.depth) cursors_.resize(dispatcher_.depth);
  std::vector<Cursor>& cursors = cursors_[dispatcher_.depth - 1];
  cursors.clear();
  const auto add = [&](const Hearing& hearing, Place from) {
    SlotList* list = hearing.channel->At(from);
    if (list == nullptr) return;
    if (!list->unsorted) {
      cursors.push_back(Cursor::Of(*list, hearing.event));
    } else if (list->dead < list->size) {
      ListCopy& copy = copies.emplace_back(listeners_.lists().SortedCopy(*list, from));
      cursors.push_back({copy.slots.data(), copy.ranks.data(), copy.slots.size(), hearing.event});
    }
  };
  for (const Hearing& hearing : audience) {
    if (place) add(hearing, *place);
    if (bus_wide) add(hearing, kBusWidePlace);
  }
  return cursors;
}

// Runs one slot at a time, leaving out the listeners that the trip is not for.
void Router::RunChosen(Trip& trip, const Cursor& run) const {
  const Pass pass = trip.terms.pass;
  for (std::size_t i = 0; i < run.size && !trip.delivery.halted; ++i) {
    Slot* const slot = run.slots + i;
    const Listener* listener = listeners_.table().Of(*slot, run.ranks[i]);
    if (listener == nullptr || run.ranks[i].sequence >= trip.sequence_limit) continue;
    if (pass != Pass::kEveryone && listener->immediate != (pass == Pass::kImmediate)) continue;
    if (trip.delivery.origin->skips_entities && IsEntity(listener->place)) continue;
    if (observers_.empty()) {
      slot->thunk(slot, slot + 1, run.event, trip.delivery);
    } else {
      RunObserved(trip.delivery, run, i);
    }
  }
}

// Runs a live listener's slot, and shows the call if there is going to be one.
EVENTBUS_NOINLINE void Router::RunObserved(Delivery& delivery, const Cursor& run,
                                           std::size_t index) const {
  Slot* const slot = run.slots + index;
  const bool called = Announce(delivery, *slot, run.ranks[index], run.event);
  bool threw = true;
  const absl::Cleanup finish = [&] {
    if (called) observers_.AfterListener(delivery, threw);
  };
  slot->thunk(slot, slot + 1, run.event, delivery);
  threw = false;
}

// Apart from RunObserved, so that the view is off the stack while the listener runs.
EVENTBUS_NOINLINE bool Router::Announce(const Delivery& delivery, const Slot& slot, Rank rank,
                                        const void* event) const {
  Listener& listener = *listeners_.table().Of(slot, rank);
  const ListenerView view = listeners_.View(listener, rank, delivery.current);
  if (view.paused || view.filtered_out) return false;
  if (listener.ops->accepts != nullptr && !listener.ops->accepts(listener, event)) return false;
  observers_.BeforeListener(delivery, view);
  return true;
}

}  // namespace eventbus::detail
