// What a tracer keeps: the latest records, in the order in which they began. A record owns its
// text.
#ifndef EVENTBUS_SRC_TRACE_TRACE_H_
#define EVENTBUS_SRC_TRACE_TRACE_H_

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <iosfwd>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "eventbus/tracer.h"

namespace eventbus::detail {

using TraceTime = std::chrono::nanoseconds;  // Since the tracer began, less its own work.

inline double Microseconds(TraceTime time) {
  return std::chrono::duration<double, std::micro>(time).count();
}

struct TracedSend {
  std::string fields;
  std::string target;  // Empty for a global send,
  std::string origin;  // and for a direct one.
  bool delivered = false;
};

struct TraceRecord {
  bool takes_time() const {
    const auto* send = std::get_if<TracedSend>(&what);
    return send == nullptr || send->delivered;
  }

  std::string event;
  std::variant<TracedSend, ListenerInfo> what;
  std::size_t depth = 0;  // How many records it is inside of, dropped ones included.
  TraceTime start{};
  std::optional<TraceTime> end{};      // Absent while it runs.
  std::vector<std::string> results{};  // What the listener did, or what became of the send.
};

class Trace {
 public:
  explicit Trace(std::size_t max_records) : max_records_(max_records) {}

  bool keeps_records() const { return max_records_ > 0; }
  std::uint64_t dropped() const { return dropped_; }

  // Returns the record's number. `make` is called only if the record will be kept.
  template <class Make>
  std::uint64_t Add(Make make) {
    if (records_.size() == max_records_) ++dropped_;
    if (keeps_records()) records_.push_back(make());
    if (records_.size() > max_records_) records_.pop_front();
    return next_number_++;
  }

  // Null if it is gone.
  TraceRecord* Find(std::uint64_t number) {
    const std::uint64_t age = next_number_ - number;
    return age <= records_.size() ? &records_[records_.size() - age] : nullptr;
  }

  void Clear() {
    records_.clear();
    dropped_ = 0;
  }

  // Walks the records as trees. `level` counts only the kept records around one.
  template <class Enter, class Leave>
  void Walk(Enter enter, Leave leave) const {
    std::vector<const TraceRecord*> around;
    const auto leave_to = [&](std::size_t depth) {
      for (; !around.empty() && around.back()->depth >= depth; around.pop_back()) {
        leave(*around.back());
      }
    };
    for (const TraceRecord& record : records_) {
      leave_to(record.depth);
      enter(record, /*level=*/around.size());
      around.push_back(&record);
    }
    leave_to(0);
  }

 private:
  std::size_t max_records_;
  std::deque<TraceRecord> records_;
  std::uint64_t next_number_ = 0;
  std::uint64_t dropped_ = 0;
};

// A record that is still running lasts until `now`.
void WriteTraceLog(const Trace& trace, TraceTime now, LogOptions options, std::ostream& out);
void WriteTraceJson(const Trace& trace, TraceTime now, std::ostream& out);
void WriteStatsTable(std::span<const EventStats> stats, std::ostream& out);

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_TRACE_TRACE_H_
