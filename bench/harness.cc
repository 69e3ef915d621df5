// Runs the benchmarks interleaved, and prints the table of medians and ratios as Markdown.

#include "bench/harness.h"

#include <algorithm>
#include <cstdio>
#include <map>
#include <string_view>
#include <vector>

#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"

namespace bench {
namespace {

struct Row {
  std::string_view name;
  double floor;  // The least ratio that we accept, or 0,
  double goal;   // and the one that we aim for.
};

// In the table's order. Other rows follow these.
constexpr Row kRows[] = {
    {"send_0", 2, 3},        {"send_1", 1.5, 2},     {"send_8", 2, 4},
    {"fanout_1000", 2, 3.5}, {"target_1k", 1.2, 2},  {"target_100k", 2, 4},
    {"systems_1k", 2.5, 5},  {"collect_4", 2, 4},    {"queue_burst", 1.5, 2},
    {"queue_mixed", 0.6, 1}, {"churn_1000", 15, 40}, {"bubble_8", 2, 5},
    {"filter_16", 2, 5},     {"field_set", 0.7, 1},  {"by_name", 1, 2},
    {"thread_post", 2, 4},   {"wire", 1.3, 2},       {"debug_send", 2, 4},
    {"frame_10k", 0, 3},
};

bool failed = false;

const Row* RowOf(std::string_view name) {
  return std::ranges::find(kRows, name.substr(0, name.find('/')), &Row::name);
}

// The nanoseconds that one operation took in each repetition, by who ran it.
using Samples = std::map<std::string, std::vector<double>>;

double Median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

class TableReporter : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& context) override {
    PrintBasicContext(&GetErrorStream(), context);
    return true;
  }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      const auto operations = run.counters.find("operations");
      if (run.run_type != Run::RT_Iteration || operations == run.counters.end()) continue;
      const std::pair<std::string, std::string> name =
          absl::StrSplit(run.run_name.function_name, '@');
      const bool wall_clock = !run.run_name.time_type.empty();
      const double each = wall_clock ? run.GetAdjustedRealTime() : run.GetAdjustedCPUTime();
      cases_[name.first][name.second].push_back(each / operations->second.value);
      if (!run.report_label.empty()) labels_[run.run_name.function_name] = run.report_label;
    }
  }

  void Finalize() override {
    std::vector<std::string> names;
    for (const auto& [name, samples] : cases_) {
      if (samples.contains(kOurs)) names.push_back(name);
    }
    std::ranges::stable_sort(names, {}, RowOf);
    GetOutputStream() << "| Workload | eventbus, ns | Peer | Peer, ns | Ratio | Floor | Goal |\n"
                         "|---|--:|---|--:|--:|--:|--:|\n";
    for (const std::string& name : names) GetOutputStream() << Line(name);
    for (const auto& [name, label] : labels_) GetErrorStream() << name << ": " << label << '\n';
  }

 private:
  const Samples::value_type* PeerOf(const std::string& name) const {
    for (const std::string& candidate : {name, name.substr(0, name.find('/'))}) {
      const auto found = cases_.find(candidate);
      if (found == cases_.end()) continue;
      for (const auto& entry : found->second) {
        if (entry.first != kOurs) return &entry;
      }
    }
    return nullptr;
  }

  std::string Line(const std::string& name) const {
    const double ours = Median(cases_.at(name).at(kOurs));
    std::string line = absl::StrFormat("| `%s` | %.2f |", name, ours);
    const Samples::value_type* peer = PeerOf(name);
    if (peer == nullptr) return line + " | | | | |\n";
    const double theirs = Median(peer->second);
    absl::StrAppendFormat(&line, " %s | %.2f | %.2f× |", peer->first, theirs, theirs / ours);
    const Row* row = RowOf(name);
    if (row == std::end(kRows)) return line + " | |\n";
    for (const double target : {row->floor, row->goal}) {
      if (target > 0) absl::StrAppendFormat(&line, " %g×", target);
      line += theirs / ours < target ? " missed |" : " |";
    }
    return line + "\n";
  }

  std::map<std::string, Samples> cases_;
  std::map<std::string, std::string> labels_;
};

}  // namespace

Cases::Cases(const std::string& who, std::initializer_list<Case> cases) {
  for (const Case& one : cases) {
    auto* registered = benchmark::RegisterBenchmark((one.name + "@" + who).c_str(), one.run);
    if (one.wall_clock) registered->UseRealTime();
  }
}

void Finish(benchmark::State& state, std::int64_t sum, std::int64_t expected,
            std::int64_t operations) {
  state.counters["operations"] = static_cast<double>(operations);
  if (sum == expected) return;
  absl::FPrintF(stderr, "a benchmark's sum is %d, not %d\n", sum, expected);
  state.SkipWithError("wrong sum");
  failed = true;
}

}  // namespace bench

int main(int argc, char** argv) {
  std::vector<std::string> words = {argv[0], "--benchmark_repetitions=11",
                                    "--benchmark_enable_random_interleaving=true",
                                    "--benchmark_min_time=0.05"};
  words.insert(words.end(), argv + 1, argv + argc);
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  auto count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());
  if (benchmark::ReportUnrecognizedArguments(count, arguments.data())) return 2;
  bench::TableReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
  return bench::failed ? 1 : 0;
}
