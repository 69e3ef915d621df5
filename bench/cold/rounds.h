// Many types of event, each sent once after the rest of a frame has emptied the near caches.
#ifndef EVENTBUS_BENCH_COLD_ROUNDS_H_
#define EVENTBUS_BENCH_COLD_ROUNDS_H_

#include <cstddef>
#include <string>
#include <vector>

#include "bench/harness.h"
#include "bench/workloads.h"

namespace bench {

constexpr int kTypes = BENCH_TYPE_COUNT;

inline std::string TypesRow(const std::string& variant) {
  return "types_" + std::to_string(kTypes) + "/" + variant;
}

// `send_each` adds 1 to every tally.
template <bool kCold>
void RunRounds(benchmark::State& state, const std::vector<Tally>& tallies, auto send_each) {
  std::vector<char> other_work(kCold ? std::size_t{2} << 20 : 0);
  for (auto _ : state) {
    if constexpr (kCold) {
      state.PauseTiming();
      for (std::size_t line = 0; line < other_work.size(); line += 64) ++other_work[line];
      Hide(other_work);
      state.ResumeTiming();
    }
    send_each();
  }
  Finish(state, SumOf(tallies), state.iterations() * kTypes, kTypes);
}

}  // namespace bench

#endif  // EVENTBUS_BENCH_COLD_ROUNDS_H_
