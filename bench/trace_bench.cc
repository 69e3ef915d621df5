// What tracing costs a send with one listener: once the tracer has left, and while it is attached.

#include <optional>

#include "bench/events.eventbus.h"
#include "bench/harness.h"
#include "bench/listen.h"
#include "eventbus/tracer.h"

namespace bench {
namespace {

enum class Tracing { kNever, kDetached, kOtherEvent, kStatsOnly, kRecords };

// One function for all, so that the rows differ only in the bus's state, not in their code's place.
EVENTBUS_NOINLINE void SendHits(benchmark::State& state, Tracing tracing) {
  eventbus::Bus bus;
  Tally tally;
  Listen<Hit, Style::kMethods>(bus, tally).Detach();
  eventbus::TracerOptions options;
  if (tracing == Tracing::kOtherEvent) options.events = eventbus::NamesOf<Alarm>();
  if (tracing == Tracing::kStatsOnly) options.max_records = 0;
  std::optional<eventbus::Tracer> tracer;
  if (tracing != Tracing::kNever) tracer.emplace(bus, options);
  Hit::Send(bus);
  if (tracing == Tracing::kDetached) tracer->Detach();
  for (auto _ : state) {
    Hide(bus);
    Hit::Send(bus, {.amount = 1});
  }
  Finish(state, tally.sum, state.iterations());
}

template <Tracing kTracing>
void Traced(benchmark::State& state) {
  SendHits(state, kTracing);
}

const Cases kOurCases(kOurs, {{"trace/detached", Traced<Tracing::kDetached>},
                              {"trace/other_event", Traced<Tracing::kOtherEvent>},
                              {"trace/stats_only", Traced<Tracing::kStatsOnly>},
                              {"trace/records", Traced<Tracing::kRecords>}});
const Cases kPeerCases("a bus never traced", {{"trace", Traced<Tracing::kNever>}});

}  // namespace
}  // namespace bench
