// Writes a trace in Chrome's Trace Event Format.
//
// A slice is a pair of "B" and "E" events, not one "X": pairs nest by their order, even where a
// coarse clock or the rounding of a duration would make two slices seem to overlap.

#include <nlohmann/json.hpp>
#include <ostream>
#include <string>
#include <variant>

#include "src/trace/trace.h"
#include "src/trace/wording.h"

namespace eventbus::detail {
namespace {

using Json = nlohmann::json;

Json EventAt(const char* phase, const std::string& name, TraceTime time) {
  return {{"ph", phase}, {"name", name}, {"ts", Microseconds(time)}, {"pid", 1}, {"tid", 1}};
}

// The format lets an "E" go without a name and a category, but speedscope needs the one to end the
// slice, and Chrome's DevTools both.
Json EdgeOf(const TraceRecord& record, const char* phase, TraceTime time) {
  const auto* listener = std::get_if<ListenerInfo>(&record.what);
  Json event = EventAt(phase, listener != nullptr ? SiteText(*listener) : record.event, time);
  event["cat"] = listener != nullptr ? "listener" : "send";
  return event;
}

Json Opening(const TraceRecord& record) {
  Json event = EdgeOf(record, record.takes_time() ? "B" : "i", record.start);
  if (const auto* send = std::get_if<TracedSend>(&record.what)) {
    event["args"] = {{"fields", send->fields},
                     {"target", send->target.empty() ? "global" : send->target},
                     {"origin", send->origin.empty() ? "direct" : send->origin}};
  } else {
    const auto& listener = std::get<ListenerInfo>(record.what);
    event["args"] = {{"event", record.event},
                     {"listener", ListenerText(listener)},
                     {"file", listener.file},
                     {"line", listener.line},
                     {"function", listener.function}};
  }
  if (!record.results.empty()) event["args"]["results"] = record.results;
  if (!record.end) event["args"]["unfinished"] = true;
  return event;
}

}  // namespace

// One event at a time, since a whole document would take many times the memory of the records.
void WriteTraceJson(const Trace& trace, TraceTime now, std::ostream& out) {
  const auto write = [&](const char* before, const Json& event) {
    out << before << event.dump(-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
  };
  std::string title = "eventbus";
  if (trace.dropped() > 0) title += " " + DroppedText(trace.dropped());
  Json thread = EventAt("M", "thread_name", {});
  thread["args"]["name"] = title;
  write("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n", thread);
  trace.Walk([&](const TraceRecord& record, std::size_t) { write(",\n", Opening(record)); },
             [&](const TraceRecord& record) {
               if (!record.takes_time()) return;
               write(",\n", EdgeOf(record, "E", record.end.value_or(now)));
             });
  out << "\n]}\n";
}

}  // namespace eventbus::detail
