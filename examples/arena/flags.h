// The command line.
#ifndef EVENTBUS_EXAMPLES_ARENA_FLAGS_H_
#define EVENTBUS_EXAMPLES_ARENA_FLAGS_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/statusor.h"

namespace arena {

constexpr std::int64_t kDefaultTicks = 600;
constexpr std::uint64_t kDefaultSeed = 1;

// Each is empty unless it was given.
struct Flags {
  std::optional<std::int64_t> ticks;
  std::optional<std::uint64_t> seed;
  std::optional<std::string> record;
  std::optional<std::string> replay;
  std::optional<std::string> trace;
};

// Abseil ends the program itself, with a message, for --help and for what it cannot parse.
absl::StatusOr<Flags> ParseFlags(int argc, char** argv);

}  // namespace arena

#endif  // EVENTBUS_EXAMPLES_ARENA_FLAGS_H_
