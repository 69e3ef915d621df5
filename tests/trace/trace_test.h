// The fixture of the tracer's tests.
#ifndef EVENTBUS_TESTS_TRACE_TRACE_TEST_H_
#define EVENTBUS_TESTS_TRACE_TRACE_TEST_H_

#include <chrono>
#include <optional>
#include <sstream>
#include <string>
#include <utility>

#include "eventbus/eventbus.h"
#include "eventbus/tracer.h"
#include "tests/bus_test.h"
#include "tests/core/events.eventbus.h"
#include "tests/trace/traced.eventbus.h"

namespace eventbus {

// Starts with a line break, as the raw strings that it is compared with do.
inline std::string LogOf(const Tracer& tracer, LogOptions options = {.times = false}) {
  std::ostringstream out;
  tracer.WriteLog(out, options);
  return "\n" + out.str();
}

class TraceTest : public BusTest {
 protected:
  using BusTest::BusTest;

  // Replaces the tracer with one whose time passes only when a test says so.
  void Trace(TracerOptions options = {}) {
    options.clock = [this] { return now; };
    tracer = Tracer(bus, std::move(options));
  }

  // What has come since it was last called.
  std::string Log() {
    const std::string log = LogOf(*tracer);
    tracer->Clear();
    return log;
  }

  // Subscribes for good, from the place `<name>:1`.
  template <class E, class F>
  void At(const char* name, const SubscribeOptions& options, F listener) {
    bus.Subscribe<E>(options, std::move(listener), {name, 1}).Detach();
  }
  template <class E>
  void At(const char* name, const SubscribeOptions& options = {}) {
    At<E>(name, options, [] {});
  }

  std::chrono::steady_clock::time_point now;
  std::optional<Tracer> tracer;
};

}  // namespace eventbus

#endif  // EVENTBUS_TESTS_TRACE_TRACE_TEST_H_
