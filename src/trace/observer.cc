#include "src/trace/observer.h"

#include <algorithm>
#include <string>
#include <tuple>
#include <utility>

#include "eventbus/detail/hashed_name.h"
#include "src/trace/wording.h"

namespace eventbus::detail {
namespace {

// A game may make up names for ever. Those that come after this many events share one row.
constexpr std::size_t kMostRows = 10'000;

}  // namespace

// Stops the trace's clock for as long as it lives, so that no listener is charged for the tracer.
class TraceObserver::Pause {
 public:
  explicit Pause(TraceObserver& observer) : observer_(observer), time_(observer.now()) {}
  Pause(const Pause&) = delete;
  Pause& operator=(const Pause&) = delete;
  ~Pause() { observer_.zero_ += observer_.now() - time_; }

  TraceTime time() const { return time_; }

 private:
  TraceObserver& observer_;
  TraceTime time_;
};

TraceObserver::TraceObserver(Core& core, TracerOptions options)
    : core_(core.Ref()),
      parts_(PartsOf(core)),
      clock_(options.clock ? std::move(options.clock) : TracerOptions().clock),
      zero_(clock_()),
      trace_(options.max_records) {
  core.CheckThread();
  for (const std::string& name : options.events) {
    chosen_.insert({IdOf(name), HashedName(name).channel().id});
  }
  if (core_.get() == nullptr) return;  // The bus is ending.
  parts_.observers.Add(*this);
  parts_.channels.UncacheAll();
}

void TraceObserver::Detach() {
  if (core_.get() != nullptr) parts_.observers.Remove(*this);
  core_ = {};
  if (!running_.empty()) detached_at_ = now();
  running_.clear();
}

void TraceObserver::Clear() {
  trace_.Clear();
  stats_.clear();
  other_names_ = {};
}

TraceTime TraceObserver::now() const { return detached_at_ ? *detached_at_ : clock_() - zero_; }

std::vector<EventStats> TraceObserver::Stats() const {
  std::vector<EventStats> rows;
  for (const auto& [id, row] : stats_) rows.push_back(row);
  if (!other_names_.event.empty()) rows.push_back(other_names_);
  std::ranges::sort(rows, [](const EventStats& a, const EventStats& b) {
    return std::tie(b.total, a.event) < std::tie(a.total, b.event);
  });
  return rows;
}

bool TraceObserver::IsChosen(const Envelope& envelope) const {
  for (const EventType* base = envelope.type->base; base != nullptr; base = base->base) {
    if (Watches(base->traits.id)) return true;
  }
  return Watches(envelope.channel.id);
}

void TraceObserver::Undelivered(const Envelope& envelope, Pass pass, Fate fate) {
  if (!IsChosen(envelope)) return;
  const Pause pause(*this);
  AddSend(envelope, pass, pause.time(), fate);
  if (fate == Fate::kHeld || fate == Fate::kWaiting) return;
  EventStats& stats = StatsOf(envelope);
  ++stats.sends;
  ++(fate == Fate::kUnheard || fate == Fate::kIntercepted ? stats.unheard : stats.refused);
}

void TraceObserver::BeforeDelivery(const Envelope& envelope, Pass pass, const Delivery& delivery) {
  if (!IsChosen(envelope)) return;
  const Pause pause(*this);
  running_.push_back(
      {.delivery = &delivery,
       .envelope = &envelope,
       .pass = pass,
       .depth = NextDepth(),
       .record = AddSend(envelope, pass, pause.time(), std::nullopt),
       .start = pause.time(),
       .ledger = trace_.keeps_records() ? Ledger(*envelope.type, envelope.event) : Ledger()});
}

void TraceObserver::BeforeListener(const Delivery& delivery, const ListenerView& listener) {
  if (!IsInnermost(delivery)) return;
  const Pause pause(*this);
  Running& send = running_.back();
  ++send.calls;
  send.listener_record = trace_.Add([&] {
    return TraceRecord{.event = EventText(*send.envelope),
                       .what = CopyOf(listener),
                       .depth = NextDepth(),
                       .start = pause.time()};
  });
  send.in_listener = true;
}

void TraceObserver::AfterListener(const Delivery& delivery, bool threw) {
  if (!IsInnermost(delivery)) return;
  const Pause pause(*this);
  Running& send = running_.back();
  std::vector<std::string> results = send.ledger.TakeChanges();
  if (delivery.consumed) {
    results.emplace_back("consumed it");
  } else if (delivery.halted) {
    results.emplace_back("stopped it at once");
  } else if (delivery.stopped && !send.stopped) {
    results.emplace_back("stopped it");
  }
  if (threw) results.emplace_back("threw");
  send.in_listener = false;
  send.stopped = delivery.stopped;
  send.threw = threw;
  if (TraceRecord* record = trace_.Find(send.listener_record)) {
    record->end = pause.time();
    record->results = std::move(results);
  }
}

void TraceObserver::AfterDelivery(const Delivery& delivery) {
  if (!IsInnermost(delivery)) return;
  const Pause pause(*this);
  const Running send = std::move(running_.back());
  running_.pop_back();
  if (TraceRecord* record = trace_.Find(send.record)) {
    record->end = pause.time();
    record->results = send.ledger.Answers();
    if (send.calls == 0) record->results.emplace_back(FateText(Fate::kUnheard));
    if (delivery.stopped) record->results.emplace_back("stopped");
    if (delivery.consumed) record->results.emplace_back("consumed");
    if (send.threw) record->results.emplace_back("ended by an exception");
  }
  Count(send, pause.time() - send.start);
}

// A send that has a fate is over as it begins.
std::uint64_t TraceObserver::AddSend(const Envelope& envelope, Pass pass, TraceTime time,
                                     std::optional<Fate> fate) {
  return trace_.Add([&] {
    const bool to_null = fate == Fate::kDeadTarget && !envelope.target;
    TraceRecord record{
        .event = EventText(envelope),
        .what = TracedSend{.fields = FieldsText(envelope),
                           .target = to_null ? EntityText({}) : TargetText(parts_, envelope),
                           .origin = OriginText(envelope.origin, pass),
                           .delivered = !fate},
        .depth = NextDepth(),
        .start = time};
    if (fate) {
      record.end = time;
      record.results = {FateText(*fate)};
    }
    return record;
  });
}

EventStats& TraceObserver::StatsOf(const Envelope& envelope) {
  const std::uint64_t id = envelope.channel.id;
  const bool has_row = stats_.size() < kMostRows || !IsNamed(envelope) || stats_.contains(id);
  EventStats& stats = has_row ? stats_[id] : other_names_;
  if (stats.event.empty()) stats.event = has_row ? EventText(envelope) : "other names";
  return stats;
}

// `send` has just left `running_`.
void TraceObserver::Count(const Running& send, TraceTime duration) {
  if (!running_.empty()) running_.back().nested += duration;
  EventStats& stats = StatsOf(*send.envelope);
  stats.calls += send.calls;
  stats.self += duration - send.nested;
  stats.longest = std::max(stats.longest, duration);
  const bool inside_its_like = std::ranges::any_of(running_, [&](const Running& outer) {
    return outer.envelope->channel.id == send.envelope->channel.id;
  });
  if (!inside_its_like) stats.total += duration;
  if (send.pass == Pass::kImmediate) return;
  ++stats.sends;
  if (send.calls == 0) ++stats.unheard;
  if (send.delivery->consumed) ++stats.consumed;
}

}  // namespace eventbus::detail
