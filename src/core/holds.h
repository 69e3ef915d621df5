// When a notification is delivered: at once, when a Hold ends, or after the changes before it.
#ifndef EVENTBUS_SRC_CORE_HOLDS_H_
#define EVENTBUS_SRC_CORE_HOLDS_H_

#include <cstddef>
#include <cstdint>
#include <exception>
#include <new>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "eventbus/detail/dispatcher.h"
#include "eventbus/detail/envelope.h"
#include "eventbus/detail/lane.h"
#include "eventbus/outcome.h"
#include "src/core/errors.h"
#include "src/core/listeners.h"
#include "src/core/router.h"
#include "src/core/runaways.h"

namespace eventbus::detail {

// Events that are not delivered at once pass through two lanes, and all of `held_` is older than
// all of `waiting_`:
//
//   a change -> waiting_ -> its turn comes -> no Hold is open: everyone hears it
//                                          -> `immediate` listeners hear it -> held_ -> the rest do
class Holds {
 public:
  Holds(Dispatcher& dispatcher, Router& router, const Listeners& listeners, Runaways& runaways,
        Errors& errors, std::size_t max_cascade);

  // Delivers the event, or what a Hold lets through of it.
  EVENTBUS_ALWAYS_INLINE Outcome Send(const Envelope& envelope) {
    const Attempt attempt = router_.TrySend(envelope);
    return attempt == Attempt::kNotPlain ? SendSlowly(envelope) : OutcomeOf(attempt);
  }

  void Open();
  // Returns whether that was the outermost Hold.
  bool Close() noexcept;
  void Release();
  bool open() const { return open_ > 0; }

  // Queues a change event, moving from it, for the next DeliverChanges. If not `bubble`, it stays
  // with its target and the bus-wide listeners.
  void Raise(const Envelope& envelope, bool bubble = true);
  // Calls `raise` in the middle of a change that has to be finished. If memory runs out the event
  // is lost, and DeliverChanges throws once it has delivered the others.
  void RaiseOrLose(auto raise) {
#if defined(__cpp_exceptions)
    try {
      raise();
    } catch (const std::bad_alloc&) {
      shortage_ = std::current_exception();
      dispatcher_.changes_wait = true;
    }
#else
    raise();
#endif
  }

  // How many changes were ever queued; and, for work that is undone, an end to all after those.
  std::uint64_t raised() const { return waiting_.taken() + waiting_.size(); }
  void CancelAfter(std::uint64_t raised);

  // Destroys the entity once the events raised so far have reached their listeners.
  void DestroyInTurn(Entity entity);
  // Does nothing while a change is being heard, since whoever delivers that one goes on to these.
  void DeliverChanges() {
    if (dispatcher_.changes_wait && !dispatcher_.in_change) Drain();
  }
  // Goes on from a change that was delivered without being raised, from the same depth.
  void Drain();

  // Whether the events of a destruction are to be dropped, as the end of a cascade that was cut
  // off.
  bool unheard() const { return unheard_; }
  // Shows observers a send that is not being delivered, and gives what its sender is told.
  Outcome Forgo(const Envelope& envelope, Fate fate, Pass pass = Pass::kEveryone) const;

  // Whether DeliverChanges would deliver anything.
  bool has_overdue() const {
    return !dispatcher_.in_change && !(waiting_.empty() && (open() || held_.empty()));
  }
  bool empty() const { return held_.empty() && waiting_.empty(); }
  void Rehome(const EventType& type, const EventType* successor);
  // Spares the events of any other copy of the row.
  void CancelAllOf(const EventType& row);
  void Clear();
  void ShrinkToFit();

 private:
  Outcome SendSlowly(const Envelope& envelope);
  std::optional<Fate> Screen(const Envelope& envelope, Audience& audience);
  bool KeepBack(const Envelope& envelope, const Audience& audience);
  Terms TermsNow(const Envelope& envelope, const Audience& audience, Pass pass, bool bubble);
  bool CountTowardsCascade(std::string_view name);
  Outcome DeliverToImmediate(const Envelope& envelope, const Audience& audience,
                             const Terms& terms);
  void TakeAllTurns();
  void TakeTurn(Lane& lane);
  void Destroy(Entity entity);
  void ReleaseHeld();

  Dispatcher& dispatcher_;
  Router& router_;
  const Listeners& listeners_;
  Runaways& runaways_;
  Errors& errors_;
  std::size_t max_cascade_;

  Lane waiting_;
  Lane held_;
  std::size_t open_ = 0;
  bool releasing_ = false;
  bool unheard_ = false;           // The events of the running destruction are dropped.
  std::size_t cascade_ = 0;        // What listeners have added since the lanes were last drained.
  std::uint32_t drain_depth_ = 0;  // The depth outside those listeners.
  std::string first_dropped_;
  std::exception_ptr shortage_;    // Of an event that was lost.
  std::vector<Entity> ancestors_;  // Scratch.
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_CORE_HOLDS_H_
