// Traces every event of a battle, and writes the trace when the battle is over.
#ifndef EVENTBUS_EXAMPLES_ARENA_TRACE_FILE_H_
#define EVENTBUS_EXAMPLES_ARENA_TRACE_FILE_H_

#include <cerrno>
#include <cstring>
#include <fstream>
#include <iostream>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "eventbus/tracer.h"

namespace arena {

class TraceFile {
 public:
  // Opens the file at once, so that a bad path is found before the battle and not after it.
  absl::Status Start(eventbus::Bus& bus, const std::string& path) {
    path_ = path;
    file_.open(path, std::ios::binary);
    if (!file_) return Failure("create");
    tracer_.emplace(bus, eventbus::TracerOptions{.max_records = kMaxRecords});
    return absl::OkStatus();
  }

  absl::Status Finish() {
    if (!tracer_) return absl::OkStatus();
    if (absl::EndsWithIgnoreCase(path_, ".txt") || absl::EndsWithIgnoreCase(path_, ".log")) {
      tracer_->WriteLog(file_);
    } else {
      tracer_->WriteJson(file_);
    }
    file_.close();
    if (!file_) return Failure("write");
    if (tracer_->dropped() > 0) {
      std::cerr << "arena: the trace has only the last " << kMaxRecords << " records\n";
    }
    return absl::OkStatus();
  }

 private:
  static constexpr int kMaxRecords = 500'000;

  absl::Status Failure(const char* verb) const {
    return absl::UnknownError(
        absl::StrCat("cannot ", verb, " ", path_, ": ", std::strerror(errno)));
  }

  std::string path_;
  std::ofstream file_;
  std::optional<eventbus::Tracer> tracer_;
};

}  // namespace arena

#endif  // EVENTBUS_EXAMPLES_ARENA_TRACE_FILE_H_
