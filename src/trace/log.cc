// Writes a trace, and its statistics, for people to read.

#include <ostream>
#include <string>
#include <variant>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "src/trace/trace.h"
#include "src/trace/wording.h"

namespace eventbus::detail {
namespace {

std::string SendLine(const std::string& event, const TracedSend& send) {
  std::string line = event;
  if (!send.fields.empty()) absl::StrAppend(&line, " { ", send.fields, " }");
  if (!send.target.empty()) absl::StrAppend(&line, " to ", send.target);
  if (!send.origin.empty()) absl::StrAppend(&line, ", ", send.origin);
  return line;
}

std::string LineOf(const TraceRecord& record, std::size_t level) {
  std::string line(2 * level, ' ');
  if (level == 0 && record.depth > 0) line += "... ";  // What it is inside of was dropped.
  if (const auto* send = std::get_if<TracedSend>(&record.what)) {
    line += SendLine(record.event, *send);
  } else {
    line += ListenerText(std::get<ListenerInfo>(record.what));
    if (level == 0) absl::StrAppend(&line, ", hearing ", record.event);
  }
  if (!record.results.empty()) absl::StrAppend(&line, ": ", absl::StrJoin(record.results, "; "));
  if (!record.end) line += ": unfinished";
  return line;
}

}  // namespace

void WriteTraceLog(const Trace& trace, TraceTime now, LogOptions options, std::ostream& out) {
  if (trace.dropped() > 0) out << DroppedText(trace.dropped()) << '\n';
  const auto write = [&](const TraceRecord& record, std::size_t level) {
    out << LineOf(record, level);
    if (options.times && record.takes_time()) {
      out << absl::StrFormat(" [%.2f us]", Microseconds(record.end.value_or(now) - record.start));
    }
    out << '\n';
  };
  trace.Walk(write, [](const TraceRecord&) {});
}

void WriteStatsTable(std::span<const EventStats> stats, std::ostream& out) {
  out << "    sends   unheard   refused  consumed     calls"
         "     total us      self us   longest us  event\n";
  for (const EventStats& row : stats) {
    out << absl::StrFormat("%9d %9d %9d %9d %9d %12.2f %12.2f %12.2f  %s\n", row.sends, row.unheard,
                           row.refused, row.consumed, row.calls, Microseconds(row.total),
                           Microseconds(row.self), Microseconds(row.longest), row.event);
  }
}

}  // namespace eventbus::detail
