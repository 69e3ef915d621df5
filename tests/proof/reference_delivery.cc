// The reference's listeners, sends and queue.

#include <algorithm>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "tests/proof/reference.h"

namespace proof {
namespace {

// What game.proto and the built-in events declare.

bool IsAHit(Type type) { return type >= kHit && type <= kInferno; }
bool IsConsumable(Type type) { return type == kOrder || type == kClick || type == kPrice; }
bool IsNotification(Type type) { return !IsConsumable(type) && type != kBeforeDestroy; }

bool Bubbles(Type type) {
  return type == kClick || IsAHit(type) || type == kTitleChanged || type == kXChanged ||
         type == kAdded || type == kRemoved;
}

bool IsA(Type type, Type base) {
  return type == base || (IsAHit(type) && IsAHit(base) && base < type);
}

// D12: a refused send is also consumed.
Outcome Refusal(const Event& event) {
  return {.consumed = true, .refused = true, .value = event.value};
}

}  // namespace

std::unique_ptr<World> MakeReference(Client& client, Limits limits) {
  return std::make_unique<Reference>(client, limits);
}

// Listeners.

void Reference::Subscribe(const Options& options, Capture capture) {
  const int number = static_cast<int>(listeners_.size());
  Listener& listener = listeners_.emplace_back(Listener{number, options, std::move(capture)});
  live_.push_back(&listener);
  if (options.shape == Shape::kMethod && !options.owner) listener.options.owner = number;

  Target& on = listener.options.on;
  if (on.is == Target::kKey) on = {Target::kEntity, LookupOrCreate(on.key)};
  if (on.is == Target::kEntity && !IsAlive(on.entity)) End(listener);
}

bool Reference::Active(int listener) {
  return listeners_[listener].has_handle && !listeners_[listener].ended;
}

void Reference::Unsubscribe(int listener, int /*way*/) {
  if (Active(listener)) End(listeners_[listener]);
}

void Reference::DetachHandle(int listener) { listeners_[listener].has_handle = false; }

void Reference::SetPaused(int listener, bool paused) {
  if (Active(listener)) listeners_[listener].paused = paused;
}

int Reference::UnsubscribeAll(Type type) {
  return EndEach([&](const Options& options) { return options.type == type; });
}

int Reference::UnsubscribeOwner(int owner, Target on, std::optional<Type> type) {
  if (on.is == Target::kKey) on = {Target::kEntity, Lookup(on.key)};
  return EndEach([&](const Options& options) {
    const bool is_there = options.on.is == on.is && options.on.entity == on.entity;
    return options.owner == owner && (is_there || on.is == Target::kAnywhere) &&
           (!type || options.type == type);
  });
}

// D6: the captures go at once or, if the listener is running, with the outermost delivery.
void Reference::End(Listener& listener) {
  listener.ended = true;
  std::erase(live_, &listener);
  EndIfUnused(listener.options.on.entity);
  if (listener.calls_running > 0) lingering_.push_back(std::move(listener.capture));
  listener.capture.reset();
}

int Reference::EndEach(const std::function<bool(const Options&)>& chosen) {
  std::vector<Listener*> ending = live_;
  std::erase_if(ending, [&](const Listener* listener) { return !chosen(listener->options); });
  for (Listener* listener : ending) End(*listener);
  return static_cast<int>(ending.size());
}

bool Reference::AnyListener(const std::function<bool(const Options&)>& chosen) const {
  return std::ranges::any_of(live_, [&](const Listener* each) { return chosen(each->options); });
}

bool Reference::IsListenedTo(Type type) const {
  return AnyListener([&](const Options& options) { return IsA(type, options.type); });
}

// Sending.

Outcome Reference::Send(Event event, Target target, int /*way*/) {
  if (target.is == Target::kEntity && !IsAlive(target.entity)) return Refusal(event);  // D8
  return SendAccepted(event, target);
}

Outcome Reference::SendAccepted(Event event, Target target) {
  if (target.is == Target::kKey && target.entity == 0) target.entity = Lookup(target.key);
  const Sent sent = Address(event, target);
  if (!Admit(sent)) return Refusal(event);
  if (holds_ == 0 || !IsNotification(event.type)) return Deliver(sent);  // D1
  if (!IsListenedTo(event.type)) return {.value = event.value};
  return CountTowardsCascade(!sent.audience.empty()) ? HoldBack(sent) : Refusal(event);  // H1
}

Reference::Sent Reference::Address(Event event, Target target) {
  Sent sent{event, target};
  // D7: the ancestors are those of this moment.
  sent.walk = Bubbles(event.type) ? Lineage(target.entity) : std::vector{target.entity};

  // D5: so are the listeners. This is the table "Who hears".
  for (Listener* listener : live_) {
    if (!IsA(event.type, listener->options.type)) continue;
    const Target& on = listener->options.on;
    if (target.is == Target::kGlobal || on.is == Target::kAnywhere ||
        (on.is == Target::kEntity && std::ranges::count(sent.walk, on.entity) > 0)) {
      sent.audience.push_back(listener);
    }
  }

  // D2: higher priority first, then subscription order.
  std::ranges::stable_sort(sent.audience, std::greater(),
                           [](const Listener* listener) { return listener->options.priority; });
  return sent;
}

// D12: past max_depth, one error, and the cycle is refused until the outermost send returns.
bool Reference::Admit(const Sent& sent) {
  const Type type = sent.event.type;
  if (refused_.contains(type)) return false;
  if (std::ssize(running_) < limits_.max_depth || !IsListenedTo(type)) return true;

  // A bus need not count a send that would reach nobody.
  if (std::ranges::all_of(sent.audience, &Listener::ended)) client_.LeftOpen();
  refused_.merge(Cycle(type));
  if (!std::exchange(runaway_reported_, true)) client_.HearError(Fault::kRunaway);
  return false;
}

// D12: the types that repeat in the inner half of the running sends, or else in all of them, or
// else with the next.
std::set<Type> Reference::Cycle(Type next) const {
  std::set<Type> cycle;
  for (const auto first : {running_.begin() + std::ssize(running_) / 2, running_.begin()}) {
    for (const Type type : running_) {
      if (std::count(first, running_.end(), type) > 1) cycle.insert(type);
    }
    if (!cycle.empty()) return cycle;
  }
  if (std::ranges::count(running_, next) > 0) cycle.insert(next);
  return cycle;
}

Outcome Reference::Deliver(Sent sent) {
  running_.push_back(sent.event.type);
  const absl::Cleanup leave = [&] {  // D11: an exception just passes through.
    running_.pop_back();
    if (!running_.empty()) return;
    refused_.clear();
    runaway_reported_ = false;
    lingering_.clear();
    if (waiting_.empty() && held_.empty()) fading_keys_.clear();
  };

  Delivery delivery{sent};
  if (Bubbles(sent.event.type) && sent.target.is != Target::kGlobal) {
    // D2: the target, each ancestor, and last the bus-wide listeners. D4: a stop spares those.
    for (const Handle entity : sent.walk) {
      if (!delivery.stopped) Step(delivery, entity, /*takes_everyone=*/false);
    }
    Step(delivery, std::nullopt, /*takes_everyone=*/false);
  } else {
    Step(delivery, std::nullopt, /*takes_everyone=*/true);
  }
  return {.consumed = delivery.consumed, .value = sent.event.value};
}

// Calls the listeners on `entity`, or the bus-wide ones, or all.
void Reference::Step(Delivery& delivery, std::optional<Handle> entity, bool takes_everyone) {
  Sent& sent = delivery.sent;
  for (Listener* listener : sent.audience) {
    if (delivery.consumed) return;  // D3
    const Handle on = listener->options.on.entity;
    const Handle current = on != 0 ? on : sent.target.entity;
    if (!takes_everyone && on != entity.value_or(0)) continue;
    if (!Hears(*listener, sent, current)) continue;

    const Reply reply = CallListener(*listener, delivery, current);
    if (sent.event.type == kPrice) sent.event.value = reply.answer;
    delivery.consumed = reply.consume && IsConsumable(sent.event.type);
    if (!entity) continue;  // D4: a stop shortens only the walk through entities.
    delivery.stopped |= reply.stop || reply.stop_immediately;
    if (reply.stop_immediately) return;
  }
}

// All that is decided just before each call.
bool Reference::Hears(const Listener& listener, const Sent& sent, Handle current) {
  const Options& options = listener.options;
  if (listener.ended) return false;                                                     // D6
  if (listener.paused) return false;                                                    // D5
  if (sent.pass == (options.immediate ? Pass::kHeld : Pass::kImmediate)) return false;  // H1
  if (options.collection && (sent.field != options.collection || sent.event.parent != current)) {
    return false;  // M6
  }
  unsigned missing = options.with;  // D7
  for (const Component* component : entities_[current].components) {
    missing &= ~(1U << component->kind);
  }
  return missing == 0;
}

Reply Reference::CallListener(Listener& listener, const Delivery& delivery, Handle current) {
  ++listener.calls_running;
  const absl::Cleanup leave = [&] { --listener.calls_running; };
  if (listener.options.once) End(listener);

  Call call{listener.number, delivery.sent.event};
  call.event.type = std::min(listener.options.type, kNamed);  // It may be a base.
  if (listener.options.shape == Shape::kBare) return {.answer = client_.Hear(call).answer};
  call.target = delivery.sent.target.entity;
  call.current = current;
  call.game_id = GameIdOf(delivery.sent.target);
  call.stopped = delivery.stopped;
  return client_.Hear(call);
}

// The key that the event was sent to, or else the target's first.
std::optional<int> Reference::GameIdOf(Target target) const {
  if (target.is == Target::kKey && IsGameId(target.key)) return target.key;
  const std::vector<int>& keys = entities_[target.entity].keys;
  const auto found = std::ranges::find_if(keys, IsGameId);
  return found != keys.end() ? std::optional(*found) : std::nullopt;
}

// The queue.

bool Reference::Post(int queue, Event event, Target target, int /*way*/) {
  // D8: a poster can see that a target is null, but not that it is dead, nor whose a key is.
  const bool by_poster = queue != 0;
  if (target.is == Target::kEntity && (by_poster ? target.entity == 0 : !IsAlive(target.entity))) {
    return false;
  }
  if (target.is == Target::kKey && !by_poster && !entities_[Lookup(target.key)].transient) {
    target.entity = Lookup(target.key);
  }
  queues_[queue].push_back({event, target, posts_++});
  return true;
}

bool Reference::DestroyLater(Handle entity) {
  return Post(0, {kBeforeDestroy}, {Target::kEntity, entity}, 0);
}

// D9: in posting order, and only what was queued when it began.
int Reference::Flush() {
  if (!running_.empty() || holds_ > 0) return Misuse();
  const int end = posts_;
  TakeTurns();  // D11: what an exception left behind.
  int taken = 0;
  for (std::deque<Posted>& queue : queues_) {
    for (; !queue.empty() && queue.front().serial < end; ++taken) {
      const Posted posted = queue.front();
      queue.pop_front();  // D11: if a listener throws, the others are kept.
      if (posted.event.type == kBeforeDestroy) {
        Destroy(posted.target.entity);
      } else {
        SendAccepted(posted.event, posted.target);  // D5: it counts as sent now.
      }
    }
  }
  // What an exception has just left behind may come now, with the changes, or in the next Flush.
  if (holds_ == 0 && !(waiting_.empty() && held_.empty())) client_.LeftOpen();
  RaiseChanged();  // M3
  TakeTurns();
  return taken;
}

int Reference::Pending() {
  std::size_t count = 0;
  for (const std::deque<Posted>& queue : queues_) count += queue.size();
  return static_cast<int>(count);
}

void Reference::ClearQueue() {
  for (std::deque<Posted>& queue : queues_) queue.clear();
}

// Reports it, and gives the false that the call returns.
bool Reference::Misuse() {
  client_.HearError(Fault::kMisuse);
  return false;
}

}  // namespace proof
