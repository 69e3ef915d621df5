// The reference's holds, and its order of changes.

#include <algorithm>
#include <exception>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "tests/proof/reference.h"

namespace proof {

// H1: a Hold that ends during unwinding delivers nothing.
void Reference::Hold(const std::function<void()>& scope) {
  {
    ++holds_;
    const absl::Cleanup close = [&] { --holds_; };
    scope();
  }
  EndHold();
}

void Reference::ToggleHold() {
  unscoped_hold_ = !unscoped_hold_;
  holds_ += unscoped_hold_ ? 1 : -1;
  EndHold();
}

// H1: the outermost Hold delivers, unless older held events are being delivered: then its own stay
// behind those. H2: changes that wait for their turn go on waiting.
void Reference::EndHold() {
  if (holds_ > 0) return;
  if (!turns_depth_) {
    TakeTurns();
  } else if (!releasing_) {
    ReleaseHeld();
  }
}

// H1: `immediate` listeners hear it now, in a pass of their own, and the others in order.
Outcome Reference::HoldBack(Sent sent) {
  // A bus need not keep changes that will reach nobody, so this may or may not stand behind them.
  const auto is_for_nobody = [](const Sent& older) {
    return older.audience.empty() && older.event.type != kBeforeDestroy;
  };
  if (!sent.audience.empty() && !waiting_.empty() && std::ranges::all_of(waiting_, is_for_nobody)) {
    client_.LeftOpen();
  }
  sent.pass = Pass::kHeld;
  (waiting_.empty() ? held_ : waiting_).push_back(sent);
  sent.pass = Pass::kImmediate;
  return Deliver(sent);
}

// H2: a change is addressed as it is made, but nobody hears it until the whole call is done.
void Reference::Raise(Event event, Handle target, std::optional<Field> field) {
  if (unheard_ || !IsListenedTo(event.type)) return;
  Sent sent = Address(event, {Target::kEntity, target});
  sent.field = field;
  if (CountTowardsCascade(!sent.audience.empty())) waiting_.push_back(std::move(sent));
}

// M7: after the events raised so far. H3: it counts as one of them, but is never dropped.
void Reference::DestroyInTurn(Handle entity) {
  CountTowardsCascade(/*heard=*/true);
  waiting_.push_back({{kBeforeDestroy}, {Target::kEntity, entity}});
}

// H3: false once the listeners of one go have raised max_cascade events.
bool Reference::CountTowardsCascade(bool heard) {
  if (!turns_depth_ || running_.size() == *turns_depth_) return true;
  // A bus need not count an event that will reach nobody. No program gets near the default limit.
  if (!heard && limits_.max_cascade != Limits().max_cascade) client_.LeftOpen();
  return ++cascade_ <= limits_.max_cascade;
}

// H2: every call that changes something ends with this. In a listener of a change it does nothing,
// because the outer call goes on to the new ones.
void Reference::TakeTurns() {
  if (turns_depth_) return;
  {
    turns_depth_ = running_.size();
    const absl::Cleanup leave = [&, exceptions = std::uncaught_exceptions()] {
      turns_depth_.reset();
      if (std::uncaught_exceptions() == exceptions) return;
      // D11: the rest are kept. Whether they still belong to the same go is not said.
      if (std::exchange(cascade_, 0) > 0 && limits_.max_cascade != Limits().max_cascade) {
        client_.LeftOpen();
      }
    };
    for (ReleaseHeld(); !waiting_.empty(); ReleaseHeld()) TakeTurn(waiting_);
  }
  if (std::exchange(cascade_, 0) > limits_.max_cascade) client_.HearError(Fault::kRunaway);  // H3
}

void Reference::ReleaseHeld() {
  releasing_ = true;
  const absl::Cleanup leave = [&] { releasing_ = false; };
  while (holds_ == 0 && !held_.empty()) TakeTurn(held_);
}

void Reference::TakeTurn(Line& line) {
  Sent sent = std::move(line.front());
  line.pop_front();

  if (sent.event.type == kBeforeDestroy) {
    if (holds_ > 0) return held_.push_back(sent);
    // H3: past the limit an element is destroyed unheard.
    const bool before = std::exchange(unheard_, cascade_ > limits_.max_cascade);
    const absl::Cleanup leave = [&] { unheard_ = before; };
    Destroy(sent.target.entity);
    return;
  }

  if (!Admit(sent)) return;  // D12
  if (holds_ > 0) {          // H1, H2: its turn has come for the `immediate` listeners only.
    const bool they_have_heard = std::exchange(sent.pass, Pass::kHeld) == Pass::kHeld;
    held_.push_back(sent);
    if (they_have_heard) return;
    sent.pass = Pass::kImmediate;
  }
  Deliver(sent);
}

}  // namespace proof
