#include "src/sending.h"

#include <string>

#include "absl/strings/str_cat.h"

namespace eventbus::detail {

EVENTBUS_NOINLINE void ReportNoTarget(Parts& parts, const EventType& type) {
  parts.errors.Report(
      Error::Code::kMisuse,
      absl::StrCat(std::string(type.name), " has the scope TARGETED, and cannot be sent globally"));
}

EVENTBUS_NOINLINE void ReportFullQueue(Parts& parts, const Envelope& envelope) {
  ShowRefusedPost(parts, envelope, Fate::kQueueFull);
  parts.queue.ReportFull(envelope.name());
}

void ShowRefusedPost(Parts& parts, Envelope envelope, Fate fate) {
  envelope.origin.source = Source::kQueue;
  envelope.origin.by_listener = parts.dispatcher.depth > 0;
  parts.observers.Undelivered(envelope, fate);
}

}  // namespace eventbus::detail
