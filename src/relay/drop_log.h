// Counts what a relay drops, and decides which drops are reported, so that a flood of packets does
// not become a flood of reports.
#ifndef EVENTBUS_SRC_RELAY_DROP_LOG_H_
#define EVENTBUS_SRC_RELAY_DROP_LOG_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "eventbus/relay.h"
#include "src/relay/link.h"

namespace eventbus::detail {

class DropLog {
 public:
  DropLog(const RelayLimits& limits, RelayStats& stats) : limits_(limits), stats_(stats) {}

  // Most drops of a flood are never described.
  void Count(Drop reason, absl::FunctionRef<std::string()> describe) {
    const auto index = static_cast<std::size_t>(reason);
    ++stats_.drops[index];
    Kind& kind = kinds_[index];
    if (kind.unreported++ == 0) kind.first_unreported = describe();
  }

  std::optional<std::string> TakeIfDue(Drop reason) {
    return TakeReport(kinds_[static_cast<std::size_t>(reason)], limits_.clock());
  }

  // A report that had to wait, and need no longer.
  std::optional<std::string> TakeOverdue(Time now) {
    for (Kind& kind : kinds_) {
      if (std::optional<std::string> report = TakeReport(kind, now)) return report;
    }
    return std::nullopt;
  }

 private:
  struct Kind {
    std::uint64_t unreported = 0;
    std::string first_unreported;
    std::optional<Time> reported;
  };

  std::optional<std::string> TakeReport(Kind& kind, Time now) const {
    if (kind.unreported == 0) return std::nullopt;
    if (kind.reported && now < *kind.reported + limits_.report_interval) return std::nullopt;
    kind.reported = now;
    const std::uint64_t others = std::exchange(kind.unreported, 0) - 1;
    if (others == 0) return kind.first_unreported;
    return absl::StrCat(kind.first_unreported, " (and ", others, " more of this kind)");
  }

  const RelayLimits& limits_;
  RelayStats& stats_;
  std::array<Kind, std::tuple_size_v<decltype(RelayStats::drops)>> kinds_;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_RELAY_DROP_LOG_H_
