// Makes each allocation of an operation fail in turn, and compares the bus that is left with those
// of two runs in which nothing failed: one without the operation, and one with it.
#ifndef EVENTBUS_TESTS_MODELS_FAILING_NEW_H_
#define EVENTBUS_TESTS_MODELS_FAILING_NEW_H_

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <new>
#include <string>
#include <utility>
#include <vector>

#include "eventbus/hold.h"
#include "tests/counting_new.h"

namespace eventbus {

// Which allocations fail, counting from 0.
struct Shortage {
  std::size_t first = SIZE_MAX;
  bool lasts = false;  // All after the first fail too.
  std::size_t seen = 0;
};
inline Shortage shortage;

inline void FailInShortage() {
  const std::size_t number = shortage.seen++;
  if (shortage.lasts ? number >= shortage.first : number == shortage.first) throw std::bad_alloc();
}

// For the test's own bookkeeping, whose allocations never fail.
inline void Spared(const auto& work) {
  const auto before = std::exchange(before_new, nullptr);
  work();
  before_new = before;
}

inline bool RunsOutOfMemory(const auto& work) {
  try {
    work();
  } catch (const std::bad_alloc&) {
    return true;
  }
  return false;
}

inline bool ThrowsDuring(Shortage given, const auto& work) {
  shortage = given;
  before_new = FailInShortage;
  const bool threw = RunsOutOfMemory(work);
  before_new = nullptr;
  return threw;
}

// What a game can tell of its bus.
struct Findings {
  std::vector<std::string> heard;  // Sorted.
  std::vector<std::string> state;
};

// What is promised of an operation that runs out of memory.
enum class Ends : std::uint8_t {
  kUndoneOrWhole,  // It throws, and has changed nothing or made its whole change.
  kResumable,      // It throws, and another try finishes it.
  kWhole,          // It cannot throw, so the next Flush does.
};

// A `World` has a `bus`, and `Findings Examine()`, which may use it up.
template <class World>
class Trial {
 public:
  using Step = std::function<void(World&)>;

  Trial(Step prepare, Step act, Ends ends)
      : prepare_(std::move(prepare)), act_(std::move(act)), ends_(ends) {}

  // Returns how many allocations the operation has.
  std::size_t FailEachAllocation() {
    whole_ = Undisturbed(/*acting=*/true);
    const std::size_t allocations = shortage.seen;
    if (allocations > 0) undone_ = Undisturbed(/*acting=*/false);
    for (std::size_t n = 0; n < 2 * allocations && !testing::Test::HasFailure(); ++n) {
      const Shortage given{.first = n / 2, .lasts = n % 2 == 1};
      SCOPED_TRACE(testing::Message() << "allocation " << given.first << " of " << allocations
                                      << (given.lasts ? " and all after it" : ""));
      EXPECT_EQ(BytesKeptBy([&] { Check(given, /*retry=*/ends_ == Ends::kResumable); }), 0);
    }
    return allocations;
  }

 private:
  Findings Undisturbed(bool acting) const {
    World world;
    prepare_(world);
    EXPECT_FALSE(acting && ThrowsDuring({}, [&] { act_(world); }));
    return world.Examine();
  }

  void Check(Shortage given, bool retry) const {
    World world;
    prepare_(world);
    EXPECT_EQ(ThrowsDuring(given, [&] { act_(world); }), ends_ != Ends::kWhole);
    if (ends_ == Ends::kWhole) {
      EXPECT_TRUE(RunsOutOfMemory([&] { world.bus.Flush(); }));
    } else if (given.lasts) {
      RunsOutOfMemory([&] { const Hold deliver(world.bus); });  // There may have been two failures.
    }
    if (retry) act_(world);
    const Findings found = world.Examine();
    if (!retry && found.state != whole_.state && ends_ == Ends::kUndoneOrWhole) {
      EXPECT_EQ(found.state, undone_.state);
      EXPECT_EQ(found.heard, undone_.heard);
      Check(given, /*retry=*/true);
    } else {
      EXPECT_EQ(found.state, whole_.state);
      EXPECT_TRUE(std::ranges::includes(whole_.heard, found.heard))
          << "heard " << testing::PrintToString(found.heard) << "\nof "
          << testing::PrintToString(whole_.heard);
    }
  }

  Step prepare_;
  Step act_;
  Ends ends_;
  Findings undone_;
  Findings whole_;
};

}  // namespace eventbus

#endif  // EVENTBUS_TESTS_MODELS_FAILING_NEW_H_
