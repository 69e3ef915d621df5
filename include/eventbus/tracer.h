// Shows what a running bus does: each send, each listener that ran, and what that listener changed.
// Link eventbus::trace. docs/tools.md explains the output.
#ifndef EVENTBUS_TRACER_H_
#define EVENTBUS_TRACER_H_

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iosfwd>
#include <memory>
#include <string>
#include <vector>

#include "eventbus/bus.h"
#include "eventbus/detail/compiler.h"
#include "eventbus/event_type.h"
#include "eventbus/named.h"
#include "eventbus/target.h"

#if defined(_WIN32) && defined(EVENTBUS_BUILDING_TRACE)
#define EVENTBUS_TRACE_API __declspec(dllexport)
#else
#define EVENTBUS_TRACE_API EVENTBUS_API
#endif

namespace eventbus {

template <AnyEvent... E>
std::vector<std::string> NamesOf() {
  return {std::string(E::kType.name)...};
}

struct TracerOptions {
  // Full names, as from NamesOf<A, B>(), and the names of Named events. An event is also traced if
  // its base is. Empty for all.
  std::vector<std::string> events{};
  // How many of the latest records are kept. A send is one, and so is each call of a listener.
  // With 0 there are only statistics.
  std::size_t max_records = 100'000;
  // Never goes back, and does not use the bus or the tracer.
  std::function<std::chrono::steady_clock::time_point()> clock = [] {
    return std::chrono::steady_clock::now();
  };
};

struct LogOptions {
  bool times = true;  // Without them, the logs of two runs can be compared.
};

// What became of one type of event, or of one name. An event that waits counts when its turn comes.
struct EventStats {
  std::string event;  // A Named's is in quotes.
  std::uint64_t sends = 0;
  std::uint64_t unheard = 0;  // These three are among the sends, and none is in two of them.
  std::uint64_t refused = 0;
  std::uint64_t consumed = 0;
  std::uint64_t calls = 0;  // Of listeners.
  std::chrono::nanoseconds total{};
  std::chrono::nanoseconds self{};  // Without the traced sends that its listeners made.
  std::chrono::nanoseconds longest{};
};

struct ListenerInfo {
  std::string file;  // These three are its CallSite.
  std::string function;
  std::uint32_t line = 0;
  int priority = kNormal;
  Entity on;  // Null if it is bus-wide, or `global_only`.
  bool global_only = false;
  bool once = false;
  bool immediate = false;
  bool paused = false;
  bool filtered_out = false;  // Its `with` does not match at the moment.
};

// As in `hud.cc:41 in Hud::Open, on entity 3.1, priority 150, paused`.
EVENTBUS_TRACE_API std::ostream& operator<<(std::ostream& out, const ListenerInfo& listener);

namespace detail {
class TraceObserver;
}

// Attached for as long as it lives, and changes nothing that listeners see. It belongs to the bus's
// thread. It may begin, end or be read inside a listener, and sees the sends that start meanwhile.
// What it has recorded outlives the bus, and any module that took part.
class Tracer {
 public:
  EVENTBUS_TRACE_API explicit Tracer(Bus& bus, TracerOptions options = {});
  EVENTBUS_TRACE_API Tracer(Tracer&& other) noexcept;
  EVENTBUS_TRACE_API Tracer& operator=(Tracer&& other) noexcept;
  EVENTBUS_TRACE_API ~Tracer();

  // Stops for good, and keeps the records.
  EVENTBUS_TRACE_API void Detach();
  // Forgets the records and the statistics.
  EVENTBUS_TRACE_API void Clear();

  // One line for each record, indented by how it nests.
  EVENTBUS_TRACE_API void WriteLog(std::ostream& out, LogOptions options = {}) const;
  // Chrome's trace format, which Perfetto opens.
  EVENTBUS_TRACE_API void WriteJson(std::ostream& out) const;
  // How many records have made way for later ones. Both outputs say so too.
  EVENTBUS_TRACE_API std::uint64_t dropped() const;

  // Of all that was traced, dropped records included. The longest `total` comes first.
  EVENTBUS_TRACE_API std::vector<EventStats> Stats() const;
  EVENTBUS_TRACE_API void WriteStats(std::ostream& out) const;

 private:
  std::unique_ptr<detail::TraceObserver> observer_;
};

// Whom a send to `target`, or else a global one, would reach now, in the order of delivery. That
// includes the listeners of the event's bases, and those that are `paused` or `filtered_out`.
EVENTBUS_TRACE_API std::vector<ListenerInfo> ListenersOf(Bus& bus, const EventType& type,
                                                         const Where& target = kGlobalOnly);
EVENTBUS_TRACE_API std::vector<ListenerInfo> ListenersOf(Bus& bus, const Named& event,
                                                         const Where& target = kGlobalOnly);
template <AnyEvent E>
std::vector<ListenerInfo> ListenersOf(Bus& bus, const Where& target = kGlobalOnly) {
  return ListenersOf(bus, E::kType, target);
}

}  // namespace eventbus

#endif  // EVENTBUS_TRACER_H_
