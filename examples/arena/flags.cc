#include "examples/arena/flags.h"

#include <filesystem>
#include <system_error>
#include <vector>

#include "absl/flags/flag.h"
#include "absl/flags/parse.h"
#include "absl/flags/usage.h"
#include "absl/flags/usage_config.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace arena {

// Unlike Abseil's optional flags, this takes an empty value for a mistake, as in --seed="$UNSET".
template <class T>
struct Given {
  friend bool AbslParseFlag(absl::string_view text, Given* flag, std::string* error) {
    if (text == kNone) return true;
    return !text.empty() && absl::ParseFlag(text, &flag->value.emplace(), error);
  }
  friend std::string AbslUnparseFlag(const Given& flag) {
    return flag.value ? absl::UnparseFlag(*flag.value) : kNone;
  }

  static constexpr char kNone[] = "<none>";  // Abseil must be able to read back what it prints.
  std::optional<T> value;
};

}  // namespace arena

ABSL_FLAG(arena::Given<std::int64_t>, ticks, {},
          "How long the battle lasts: 600 unless given. A terminal shows 20 ticks a second.");
ABSL_FLAG(arena::Given<std::uint64_t>, seed, {}, "Which battle is fought: 1 unless given.");
ABSL_FLAG(arena::Given<std::string>, record, {}, "A file to record the battle in.");
ABSL_FLAG(arena::Given<std::string>, replay, {}, "A recording to play, with its seed and length.");
ABSL_FLAG(arena::Given<std::string>, trace, {},
          "A file for a trace of every event: text if it ends in .txt or .log, or else JSON for "
          "Perfetto.");

namespace arena {
namespace {

bool AreOneFile(const std::string& a, const std::string& b) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (fs::equivalent(a, b, error)) return true;
  const auto resolve = [&error](const fs::path& path) {
    return fs::weakly_canonical(fs::absolute(path, error), error);
  };
  return resolve(a) == resolve(b) && !error;  // Neither may exist yet.
}

absl::Status Check(const Flags& flags) {
  if (flags.ticks.value_or(0) < 0) return absl::InvalidArgumentError("--ticks cannot be negative");
  if (flags.record && flags.replay) {
    return absl::InvalidArgumentError("give --record or --replay, not both");
  }
  const std::optional<std::string>& tape = flags.record ? flags.record : flags.replay;
  if (tape && flags.trace && AreOneFile(*tape, *flags.trace)) {
    return absl::InvalidArgumentError(
        absl::StrCat("--trace would overwrite the recording ", *tape));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Flags> ParseFlags(int argc, char** argv) {
  absl::SetProgramUsageMessage("a battle of two armies, fought with events");
  absl::FlagsUsageConfig help;
  help.contains_help_flags = [](auto file) { return absl::EndsWith(file, "arena/flags.cc"); };
  absl::SetFlagsUsageConfig(help);

  const std::vector<char*> words = absl::ParseCommandLine(argc, argv);
  if (words.size() > 1) {
    return absl::InvalidArgumentError(absl::StrCat("'", words[1], "' is not a flag: try --help"));
  }
  Flags flags{.ticks = absl::GetFlag(FLAGS_ticks).value,
              .seed = absl::GetFlag(FLAGS_seed).value,
              .record = absl::GetFlag(FLAGS_record).value,
              .replay = absl::GetFlag(FLAGS_replay).value,
              .trace = absl::GetFlag(FLAGS_trace).value};
  if (absl::Status status = Check(flags); !status.ok()) return status;
  return flags;
}

}  // namespace arena
