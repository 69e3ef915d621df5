// Registers benchmarks so that main can print each of ours beside its peer.
#ifndef EVENTBUS_BENCH_HARNESS_H_
#define EVENTBUS_BENCH_HARNESS_H_

#include <benchmark/benchmark.h>

#include <cstdint>
#include <initializer_list>
#include <string>

namespace bench {

constexpr char kOurs[] = "eventbus";

struct Case {
  // A row of the table, as in "send_1", or one variant of it, as in "send_1/lambdas". A variant is
  // compared with a peer of the same name if there is one, and otherwise with the row's.
  std::string name;
  void (*run)(benchmark::State& state);
  bool wall_clock = false;  // For work on several threads. The rest is timed by CPU.
};

// Define one at namespace scope. `who` is kOurs or the peer's name.
struct Cases {
  Cases(const std::string& who, std::initializer_list<Case> cases);
};

// Ends every benchmark. It fails the run unless the listeners' sum is what the workload must give,
// and says how many operations one iteration was.
void Finish(benchmark::State& state, std::int64_t sum, std::int64_t expected,
            std::int64_t operations = 1);

// Keeps the compiler from knowing what is in `object`, such as who is subscribed.
template <class T>
void Hide(T& object) {
  T* address = &object;
  benchmark::DoNotOptimize(address);
}

}  // namespace bench

#endif  // EVENTBUS_BENCH_HARNESS_H_
