// Large worlds and deep runaways on a small stack. bench/scale times the same cases.

#include <gtest/gtest.h>

#include <cstddef>

#include "tests/core/scale/bursts.h"
#include "tests/core/scale/churn.h"
#include "tests/core/scale/loops.h"
#include "tests/core/scale/stack.h"
#include "tests/counting_new.h"

#ifndef WITHOUT_TRACE
#include "eventbus/tracer.h"
#endif

namespace scale {
namespace {

// A sanitizer pads every frame, or moves it to the heap.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(undefined_behavior_sanitizer)
#define SANITIZED
#endif
#endif

TEST(Scale, ABurstOfAnyKindFitsASmallStackAndCanBeGivenBack) {
  constexpr int kCount = 35'000;  // No recursion this deep fits, at 32 bytes a frame.
  for (const Burst& burst : kBursts) {
    OnStackOf(kMebibyte, [&] {
      Bus bus({.on_error = [](const eventbus::Error& error) { ADD_FAILURE() << error.message(); }});
      const auto run = [&](int n) {
        EXPECT_EQ(burst.run(bus, n), n) << burst.name;
        bus.ShrinkToFit();
      };
      run(10);
      EXPECT_LE(eventbus::BytesKeptBy([&] { run(kCount); }), 1024) << burst.name;
      run(300);
    });
  }
}

TEST(Scale, MemoryStaysFlatThroughChurnOfEveryKind) {
  Churn world(50);
  const auto frames = [&](int count) {
    return eventbus::PeakBytesDuring([&] {
      for (int i = 0; i < count; ++i) ASSERT_TRUE(world.Frame());
    });
  };
  const std::ptrdiff_t early = frames(3000);  // Unused names are dropped every thousand or so.
  EXPECT_LE(frames(5000), early + 4096);
}

#ifndef SANITIZED
// Some of the stack is left for whatever the game was in the middle of.
void ExpectEveryRunawayToFit(void (*run)(const Way& way, Runaway& runaway)) {
  for (const Way& way : kWays) {
    for (const int crowd : kCrowds) {
      OnStackOf(kMebibyte, [&] {
        Runaway runaway(crowd);
        run(way, runaway);
        EXPECT_TRUE(runaway.was_stopped()) << way.name << " behind " << crowd;
        EXPECT_LE(runaway.stack_bytes(), kMebibyte - 48 * 1024) << way.name << " behind " << crowd;
      });
    }
  }
}

TEST(Scale, ARunawayFitsASmallStackByEveryWayOfSending) {
  ExpectEveryRunawayToFit([](const Way& way, Runaway& runaway) { way.run(runaway); });
}

#ifndef WITHOUT_TRACE
TEST(Scale, ATracedRunawayFitsASmallStack) {
  ExpectEveryRunawayToFit([](const Way& way, Runaway& runaway) {
    const eventbus::Tracer tracer(runaway.bus, {.max_records = 0});
    way.run(runaway);
  });
}
#endif
#endif

}  // namespace
}  // namespace scale
