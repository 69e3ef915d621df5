#include "src/core/holds.h"

#include <algorithm>
#include <limits>
#include <string>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "eventbus/before_destroy.h"
#include "src/core/records.h"
#include "src/core/scoped_value.h"
#include "src/core/shrink.h"

namespace eventbus::detail {
namespace {

constexpr std::size_t kUnlimited = std::numeric_limits<std::size_t>::max();

}  // namespace

Holds::Holds(Dispatcher& dispatcher, Router& router, const Listeners& listeners, Runaways& runaways,
             Errors& errors, std::size_t max_cascade)
    : dispatcher_(dispatcher),
      router_(router),
      listeners_(listeners),
      runaways_(runaways),
      errors_(errors),
      max_cascade_(max_cascade),
      waiting_(kUnlimited),
      held_(kUnlimited) {}

Outcome Holds::SendSlowly(const Envelope& envelope) {
  static constexpr Terms kAtOnce;
  Audience audience;
  if (const std::optional<Fate> fate = Screen(envelope, audience)) return Forgo(envelope, *fate);
  if (!open() || envelope.type->traits.kind != Kind::kNotification) {
    return router_.Deliver(envelope, audience, kAtOnce);
  }
  if (!KeepBack(envelope, audience)) return Forgo(envelope, Fate::kRefused);
  return DeliverToImmediate(envelope, audience, kAtOnce);
}

// Gathers the audience and asks the hooks. Gives the fate of an event that is to go no further.
inline std::optional<Fate> Holds::Screen(const Envelope& envelope, Audience& audience) {
  if (!router_.Admit(envelope, audience)) return Fate::kRefused;
  if (router_.IsWatched(*envelope.type)) [[unlikely]] {
    if (!router_.ShowToHooks(envelope)) return Fate::kIntercepted;
    audience.clear();  // An error handler may have changed it.
    if (!router_.Admit(envelope, audience)) return Fate::kRefused;
  }
  return audience.empty() ? std::optional(Fate::kUnheard) : std::nullopt;
}

// False if the event is dropped instead.
inline bool Holds::KeepBack(const Envelope& envelope, const Audience& audience) {
  if (!CountTowardsCascade(envelope.name())) return false;
  AppendRecord(waiting_.empty() ? held_ : waiting_, envelope, Transfer::kCopy,
               TermsNow(envelope, audience, Pass::kHeld, /*bubble=*/true));
  dispatcher_.changes_wait = true;
  Forgo(envelope, Fate::kHeld);
  return true;
}

Outcome Holds::Forgo(const Envelope& envelope, Fate fate, Pass pass) const {
  router_.observers().Undelivered(envelope, fate, pass);
  return fate == Fate::kRefused ? Outcome::Refused() : Outcome();
}

void Holds::Raise(const Envelope& envelope, bool bubble) {
  Audience audience;
  const bool agrees = router_.Gather(envelope, audience);
  if (!agrees || audience.empty() || unheard_ || !CountTowardsCascade(envelope.name())) {
    Forgo(envelope, agrees && audience.empty() ? Fate::kUnheard : Fate::kRefused);
    return;
  }
  if (dispatcher_.in_change) Forgo(envelope, Fate::kWaiting);
  AppendRecord(waiting_, envelope, Transfer::kMove,
               TermsNow(envelope, audience, Pass::kEveryone, bubble));
  dispatcher_.changes_wait = true;
}

void Holds::CancelAfter(std::uint64_t raised) {
  std::uint64_t number = waiting_.taken();
  ForEachRecord(waiting_, [&](Record& record) {
    if (++number > raised) Cancel(waiting_, record);
  });
}

void Holds::DestroyInTurn(Entity entity) {
  CountTowardsCascade(BeforeDestroy::kType.name);  // Past the limit it still happens, but unheard.
  AppendDestruction(waiting_, entity);
  dispatcher_.changes_wait = true;
}

Terms Holds::TermsNow(const Envelope& envelope, const Audience& audience, Pass pass, bool bubble) {
  ancestors_.clear();
  if (bubble && envelope.type->traits.bubbles) {
    router_.AppendAncestors(envelope, audience, ancestors_);
  }
  return {.pass = pass, .sequence_limit = listeners_.next_sequence(), .ancestors = ancestors_};
}

// False if the event is to be dropped.
bool Holds::CountTowardsCascade(std::string_view name) {
  if (!dispatcher_.in_change || dispatcher_.depth <= drain_depth_) return true;
  if (++cascade_ <= max_cascade_) return true;
  dispatcher_.changes_wait = true;  // Drain reports it, when no change is half made.
  if (first_dropped_.empty()) first_dropped_ = name;
  return false;
}

Outcome Holds::DeliverToImmediate(const Envelope& envelope, const Audience& audience,
                                  const Terms& terms) {
  const auto has_immediate = [](const Hearing& h) { return h.channel->immediate_listeners > 0; };
  if (std::ranges::none_of(audience, has_immediate)) return {};
  return router_.Deliver(envelope, audience,
                         {Pass::kImmediate, terms.sequence_limit, terms.ancestors});
}

void Holds::Open() {
  if (open_++ == 0) runaways_.SetHolding(true);
}

bool Holds::Close() noexcept {
  if (--open_ > 0) return false;
  runaways_.SetHolding(false);
  return true;
}

void Holds::Release() {
  // A Hold that ends inside a release leaves its events to it, behind the older ones.
  if (!dispatcher_.in_change) {
    DeliverChanges();
  } else if (!releasing_) {
    ReleaseHeld();
  }
}

void Holds::ReleaseHeld() {
  const ScopedValue releasing(releasing_, true);
  while (!open() && !held_.empty()) TakeTurn(held_);
}

void Holds::Drain() {
  TakeAllTurns();
  if (shortage_) std::rethrow_exception(std::exchange(shortage_, nullptr));
  if (first_dropped_.empty()) return;
  errors_.Report(Error::Code::kRunaway,
                 absl::StrCat("change listeners raised more than max_cascade (", max_cascade_,
                              ") events in one go; ", std::exchange(first_dropped_, {}),
                              " and the rest of the cascade were dropped"));
}

void Holds::TakeAllTurns() {
  const ScopedValue in_change(dispatcher_.in_change, true);
  const ScopedValue drain_depth(drain_depth_, dispatcher_.depth);
  const absl::Cleanup finish = [this] {
    cascade_ = 0;
    dispatcher_.changes_wait = !empty() || shortage_;
    for (Lane* lane : {&waiting_, &held_}) lane->PublishProgress();
  };
  for (ReleaseHeld(); !waiting_.empty(); ReleaseHeld()) TakeTurn(waiting_);
  waiting_.Restock();
  if (held_.empty()) held_.Restock();
}

void Holds::TakeTurn(Lane& lane) {
  const TakenRecord taken(lane);
  if (taken.cancelled()) return;
  const Envelope envelope = taken.envelope();
  if (taken.is_destruction()) {
    if (open()) {
      AppendDestruction(held_, envelope.target);
    } else {
      Destroy(envelope.target);
    }
    return;
  }
  const Terms& terms = taken.terms();
  if (!open() && router_.TrySend(envelope, terms) != Attempt::kNotPlain) return;
  Audience audience;
  if (const bool admitted = router_.Admit(envelope, audience); !admitted || audience.empty()) {
    Forgo(envelope, admitted ? Fate::kUnheard : Fate::kRefused, terms.pass);
    return;
  }
  if (!open()) {
    router_.Deliver(envelope, audience, terms);
    return;
  }
  Terms later = terms;
  later.pass = Pass::kHeld;
  AppendRecord(held_, envelope, Transfer::kCopy, later);
  if (terms.pass != Pass::kEveryone) return;
  Forgo(envelope, Fate::kHeld);
  DeliverToImmediate(envelope, audience, terms);
}

// In a cascade that was cut off, the events of a destruction would start it again.
void Holds::Destroy(Entity entity) {
  const ScopedValue unheard(unheard_, cascade_ > max_cascade_);
  dispatcher_.core->Destroy(entity);
}

void Holds::Rehome(const EventType& type, const EventType* successor) {
  for (Lane* lane : {&waiting_, &held_}) detail::Rehome(*lane, type, successor);
}

void Holds::CancelAllOf(const EventType& row) {
  for (Lane* lane : {&waiting_, &held_}) detail::CancelAllOf(*lane, row);
}

void Holds::Clear() {
  for (Lane* lane : {&waiting_, &held_}) DropAll(*lane);
}

void Holds::ShrinkToFit() {
  for (Lane* lane : {&waiting_, &held_}) lane->ShrinkToFit();
  ancestors_.clear();
  Shrink(ancestors_);
}

}  // namespace eventbus::detail
