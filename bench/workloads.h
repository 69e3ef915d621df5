// The listeners and inputs that our benchmarks share with their peers', so that both do one job.
#ifndef EVENTBUS_BENCH_WORKLOADS_H_
#define EVENTBUS_BENCH_WORKLOADS_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <random>
#include <type_traits>
#include <utility>
#include <vector>

namespace bench {

// A game object. Each weight makes another function, as different listeners would be.
struct Tally {
  template <int kWeight, class E>
  void Add(const E& event) {
    sum += event.amount() * kWeight;
  }

  std::int64_t sum = 0;
};

inline std::int64_t SumOf(const std::vector<Tally>& tallies) {
  return std::transform_reduce(tallies.begin(), tallies.end(), std::int64_t{0}, std::plus(),
                               [](const Tally& tally) { return tally.sum; });
}

// Calls `visit` with the constants 0 to kCount - 1.
template <int kCount, class Visitor>
void Unroll(Visitor visit) {
  [&]<int... kIndex>(std::integer_sequence<int, kIndex...>) {
    (visit(std::integral_constant<int, kIndex>()), ...);
  }(std::make_integer_sequence<int, kCount>());
}

// Calls `visit` with the constant that equals `index`, which is below 8.
template <class Visitor>
void Switch(std::uint32_t index, Visitor visit) {
  // clang-format off
  switch (index) {
    case 0: return visit(std::integral_constant<int, 0>());
    case 1: return visit(std::integral_constant<int, 1>());
    case 2: return visit(std::integral_constant<int, 2>());
    case 3: return visit(std::integral_constant<int, 3>());
    case 4: return visit(std::integral_constant<int, 4>());
    case 5: return visit(std::integral_constant<int, 5>());
    case 6: return visit(std::integral_constant<int, 6>());
    default: return visit(std::integral_constant<int, 7>());
  }
  // clang-format on
}

// Seeded numbers below a bound, in a cycle too long for a branch predictor to learn.
class Picks {
 public:
  explicit Picks(std::uint32_t bound) : picks_(kLength) {
    std::mt19937 random(bound);
    for (std::uint32_t& pick : picks_) pick = static_cast<std::uint32_t>(random() % bound);
  }

  std::uint32_t Next() { return picks_[next_++ % kLength]; }

 private:
  static constexpr std::size_t kLength = 1 << 18;

  std::vector<std::uint32_t> picks_;
  std::size_t next_ = 0;
};

constexpr int kQueuedTypes = 8;
constexpr int kQueuedPerFlush = 800;
constexpr int kQueuedRun = kQueuedPerFlush / kQueuedTypes;
constexpr int kLevels = 8;
constexpr int kPostsPerThread = 200'000;
constexpr int kCrowd = 1000;
constexpr char kSentence[] = "a line that is too long for a short string";

// Too large to be kept beside a subscription.
template <int kWeight>
struct Bulky {
  template <class E>
  void operator()(const E& event) const {
    tally->sum += event.amount() * weights.back();
  }

  Tally* tally;
  std::array<std::int64_t, 7> weights = {0, 0, 0, 0, 0, 0, kWeight};
};

}  // namespace bench

#endif  // EVENTBUS_BENCH_WORKLOADS_H_
