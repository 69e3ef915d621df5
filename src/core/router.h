// Takes any event to its listeners: the slow way, of which the plain send is a special case.
#ifndef EVENTBUS_SRC_CORE_ROUTER_H_
#define EVENTBUS_SRC_CORE_ROUTER_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "eventbus/detail/dispatcher.h"
#include "eventbus/detail/envelope.h"
#include "eventbus/outcome.h"
#include "src/core/channel.h"
#include "src/core/channels.h"
#include "src/core/hook.h"
#include "src/core/list_order.h"
#include "src/core/listeners.h"
#include "src/core/observers.h"
#include "src/core/runaways.h"
#include "src/core/runs.h"

namespace eventbus::detail {

// A channel that an event is heard on: its own, or a base's.
struct Hearing {
  Channel* channel;
  void* event;
};

// Empty if nobody listens. Otherwise the event's own channel comes first.
using Audience = absl::InlinedVector<Hearing, 4>;

// Who among the audience hears an event that is delivered later than it was sent.
struct Terms {
  Pass pass = Pass::kEveryone;
  std::uint64_t sequence_limit = ~std::uint64_t{0};    // Who had subscribed by then.
  std::optional<std::span<const Entity>> ancestors{};  // Its target's, then.
};

constexpr Outcome OutcomeOf(Attempt attempt) {
  return attempt == Attempt::kConsumed ? Outcome::Consumed() : Outcome();
}

class Router {
 public:
  Router(Dispatcher& dispatcher, Channels& channels, Listeners& listeners, Runaways& runaways,
         const std::vector<Hook*>& hooks, const Observers& observers)
      : dispatcher_(dispatcher),
        channels_(channels),
        listeners_(listeners),
        runaways_(runaways),
        hooks_(hooks),
        observers_(observers) {}

  const Observers& observers() const { return observers_; }

  // The plain send, for an event whose type is known only at run time.
  Attempt TrySend(const Envelope& envelope);

  // The same for an event that has waited, if its terms turn out to leave nobody out.
  Attempt TrySend(const Envelope& envelope, const Terms& terms);

  // Fills `audience`, and readies its lists. False, after an error, if the event's type conflicts.
  bool Gather(const Envelope& envelope, Audience& audience);

  // The same for a delivery that is to start now, which a runaway may also refuse.
  bool Admit(const Envelope& envelope, Audience& audience) {
    return Gather(envelope, audience) &&
           (audience.empty() || runaways_.Admit(*audience.front().channel));
  }

  bool IsWatched(const EventType& type) const {
    return std::ranges::any_of(hooks_, [&](const Hook* hook) { return hook->Watches(type); });
  }

  // Shows a watched event to the hooks, and returns whether it is to be heard here.
  bool ShowToHooks(const Envelope& envelope) const;

  // Appends those ancestors of the target that the event, which bubbles, would be heard on.
  void AppendAncestors(const Envelope& envelope, const Audience& audience,
                       std::vector<Entity>& ancestors) const;

  // The audience was just admitted, and is not empty.
  Outcome Deliver(const Envelope& envelope, const Audience& audience, const Terms& terms);

  void ShrinkToFit();

 private:
  struct Trip;

  Attempt TryMerge(const Envelope& envelope);
  Channel* Prepare(const EventType& type, ChannelId id, bool global);
  Outcome DeliverInSteps(const Envelope& envelope, const Audience& audience, const Terms& terms);
  void BeginWalk(Trip& trip);
  void BeginStep(Trip& trip);
  void LineUp(Trip& trip, Place place, bool and_bus_wide);
  void RunChosen(Trip& trip, const Cursor& run) const;
  bool IsChosen(const Trip& trip, Rank rank) const;
  bool Announce(const Delivery& delivery, Rank rank, const void* event) const;

  Dispatcher& dispatcher_;
  Channels& channels_;
  Listeners& listeners_;
  Runaways& runaways_;
  const std::vector<Hook*>& hooks_;
  const Observers& observers_;
  std::vector<Entity> walks_;  // The ancestors of each running walk, outermost first.
  // Each running merge's, by depth. On the stack they would be a fifth of what a runaway takes.
  std::vector<std::vector<Cursor>> cursors_;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_CORE_ROUTER_H_
