// Turns what the core shows of its deliveries into records and statistics.
#ifndef EVENTBUS_SRC_TRACE_OBSERVER_H_
#define EVENTBUS_SRC_TRACE_OBSERVER_H_

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "eventbus/tracer.h"
#include "src/core/observers.h"
#include "src/core/parts.h"
#include "src/trace/ledger.h"
#include "src/trace/trace.h"

namespace eventbus::detail {

class TraceObserver final : public Observer {
 public:
  TraceObserver(Core& core, TracerOptions options);
  ~TraceObserver() override { Detach(); }

  void Detach();
  void Clear();

  const Trace& trace() const { return trace_; }
  TraceTime now() const;  // For what is still running, or was when this detached.
  std::vector<EventStats> Stats() const;

  bool Watches(std::uint64_t channel_id) const override {
    return chosen_.empty() || chosen_.contains(channel_id);
  }
  void Undelivered(const Envelope& envelope, Pass pass, Fate fate) override;
  void BeforeDelivery(const Envelope& envelope, Pass pass, const Delivery& delivery) override;
  void BeforeListener(const Delivery& delivery, const ListenerView& listener) override;
  void AfterListener(const Delivery& delivery, bool threw) override;
  void AfterDelivery(const Delivery& delivery) override;

 private:
  class Pause;

  // A traced delivery that has yet to end.
  struct Running {
    const Delivery* delivery;
    const Envelope* envelope;
    Pass pass;
    std::size_t depth;
    std::uint64_t record;
    TraceTime start;
    Ledger ledger;
    TraceTime nested{};
    std::uint64_t calls = 0;
    std::uint64_t listener_record = 0;  // The latest.
    bool in_listener = false;
    bool stopped = false;
    bool threw = false;
  };

  bool IsChosen(const Envelope& envelope) const;
  bool IsInnermost(const Delivery& delivery) const {
    return !running_.empty() && running_.back().delivery == &delivery;
  }
  // Of a record that begins now. An error handler may send between two listeners.
  std::size_t NextDepth() const {
    return running_.empty() ? 0 : running_.back().depth + (running_.back().in_listener ? 2 : 1);
  }
  std::uint64_t AddSend(const Envelope& envelope, Pass pass, TraceTime time,
                        std::optional<Fate> fate);
  EventStats& StatsOf(const Envelope& envelope);
  void Count(const Running& send, TraceTime duration);

  CoreRef core_;
  Parts& parts_;  // Only while `core_` has a bus.
  absl::flat_hash_set<std::uint64_t> chosen_;
  std::function<std::chrono::steady_clock::time_point()> clock_;
  std::chrono::steady_clock::time_point zero_;  // Moves on by the time that tracing takes.
  std::optional<TraceTime> detached_at_;
  Trace trace_;
  std::vector<Running> running_;  // Outermost first.
  absl::flat_hash_map<std::uint64_t, EventStats> stats_;
  EventStats other_names_;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_TRACE_OBSERVER_H_
