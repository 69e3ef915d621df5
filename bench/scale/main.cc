// Prints how time, memory and stack grow with the size of a world, and its worst frames.
//
//   eventbus_scale [growth] [churn] [bursts] [runaways]      all four by default

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "eventbus/tracer.h"
#include "tests/core/scale/bursts.h"
#include "tests/core/scale/churn.h"
#include "tests/core/scale/loops.h"
#include "tests/core/scale/stack.h"
#include "tests/counting_new.h"

namespace scale {
namespace {

using eventbus::counts;
using eventbus::PeakBytesDuring;

void Check(bool right, const char* name) {
  if (right) return;
  std::fprintf(stderr, "%s gave a wrong result\n", name);
  std::exit(EXIT_FAILURE);
}

// The thread's CPU time, which includes its page faults.
template <class F>
double NanosecondsOf(F work) {
  const auto now = [] {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) * 1e9 + static_cast<double>(time.tv_nsec);
  };
  const double start = now();
  work();
  return now() - start;
}

void PrintFramesHead() {
  std::puts("\n| Frames | Median, µs | 99.9%, µs | Worst, µs | At frame |\n|---|--:|--:|--:|--:|");
}

void PrintFrames(const char* name, std::vector<double> times) {
  const std::ptrdiff_t worst = std::ranges::max_element(times) - times.begin();
  std::ranges::sort(times);
  std::printf("| `%s` | %.1f | %.0f | %.0f | %td |\n", name, times[times.size() / 2] / 1e3,
              times[times.size() * 999 / 1000] / 1e3, times.back() / 1e3, worst);
}

// Adds 100 entities a frame up to 1,000,000, each with a listener that is then sent to. `more` adds
// to each entity.
template <class More>
void Grow(const char* name, More more) {
  Bus bus;
  std::uint64_t heard = 0;
  std::vector<double> times(10'000);
  for (double& time : times) {
    time = NanosecondsOf([&] {
      for (int i = 0; i < 100; ++i) {
        const Entity entity = bus.CreateEntity();
        Ping::Subscribe(bus, {.on = entity}, [&heard] { ++heard; }).Detach();
        more(bus, entity);
        Ping::Post(bus, entity);
      }
      bus.Flush();
    });
  }
  Check(heard == 1'000'000, name);
  PrintFrames(name, times);
}

void Growth() {
  PrintFramesHead();
  Grow("growth", [](Bus&, Entity) {});
  Grow("growth, with keys",
       [](Bus& bus, Entity entity) { bus.SetKey(entity, GameId{entity.bits()}); });
  Grow("growth, with models", [](Bus& bus, Entity entity) { bus.Add<Unit>(entity); });
  Grow("growth, with bus-wide listeners",
       [](Bus& bus, Entity) { Alarm::Subscribe(bus, [] {}).Detach(); });
}

void AnHourOfChurn() {
  constexpr std::ptrdiff_t kFramesInTenMinutes = 36'000;
  std::vector<double> times;
  times.reserve(6 * kFramesInTenMinutes);
  const std::ptrdiff_t before = counts.bytes;
  Churn world(1000);
  std::ptrdiff_t peaks[6];
  for (std::ptrdiff_t& peak : peaks) {
    peak = PeakBytesDuring([&] {
      for (int i = 0; i < kFramesInTenMinutes; ++i) {
        times.push_back(NanosecondsOf([&] { Check(world.Frame(), "churn"); }));
      }
    });
  }
  PrintFramesHead();
  PrintFrames("churn", times);
  std::printf("\nPeak KiB in each ten minutes of churn:");
  for (const std::ptrdiff_t peak : peaks) std::printf(" %td", (peak - before) / 1024);
  std::puts("");
  Check(peaks[5] - peaks[1] <= (peaks[1] - before) / 100, "churn's memory");
}

void Bursts() {
  std::puts(
      "\n| For each element | ns at 100,000 | ns at 1,000,000 | Peak bytes at 100,000 | "
      "Peak bytes at 1,000,000 | KiB kept | KiB after `ShrinkToFit` "
      "|\n|---|--:|--:|--:|--:|--:|--:|");
  for (const Burst& burst : kBursts) {
    struct Cost {
      double time;
      std::ptrdiff_t peak, kept, shrunk;
    };
    const auto cost_of = [&](int n) {
      Bus bus({.on_error = [&](const eventbus::Error&) { Check(false, burst.name); }});
      const std::ptrdiff_t before = counts.bytes;
      double time = 0;
      const std::ptrdiff_t peak = PeakBytesDuring(
          [&] { time = NanosecondsOf([&] { Check(burst.run(bus, n) == n, burst.name); }); });
      const std::ptrdiff_t kept = counts.bytes - before;
      bus.ShrinkToFit();
      return Cost{time / n, (peak - before) / n, kept / 1024, (counts.bytes - before) / 1024};
    };
    const Cost small = cost_of(100'000);
    const Cost large = cost_of(1'000'000);
    std::printf("| `%s` | %.0f | %.0f | %td | %td | %td | %td |\n", burst.name, small.time,
                large.time, small.peak, large.peak, large.kept, large.shrunk);
  }
}

void Runaways() {
  std::puts(
      "\n| Stack bytes for each level | Alone | Behind 7 | Behind 40 | Traced, the worst of those "
      "|\n|---|--:|--:|--:|--:|");
  for (const Way& way : kWays) {
    const auto bytes_a_level = [&](int crowd, bool traced) {
      Runaway runaway(crowd);
      std::optional<eventbus::Tracer> tracer;
      if (traced) tracer.emplace(runaway.bus, eventbus::TracerOptions{.max_records = 0});
      way.run(runaway);
      Check(runaway.was_stopped(), way.name);
      return runaway.stack_bytes() / eventbus::BusOptions{}.max_depth;
    };
    std::printf("| `%s` |", way.name);
    std::size_t traced = 0;
    for (const int crowd : kCrowds) {
      std::printf(" %zu |", bytes_a_level(crowd, false));
      traced = std::max(traced, bytes_a_level(crowd, true));
    }
    std::printf(" %zu |\n", traced);
  }
}

}  // namespace
}  // namespace scale

int main(int argc, char** argv) {
  const std::map<std::string_view, void (*)()> parts = {{"growth", scale::Growth},
                                                        {"churn", scale::AnHourOfChurn},
                                                        {"bursts", scale::Bursts},
                                                        {"runaways", scale::Runaways}};
  std::vector<std::string_view> chosen(argv + 1, argv + argc);
  if (chosen.empty()) chosen = {"growth", "churn", "bursts", "runaways"};
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  for (const std::string_view name : chosen) {
    if (!parts.contains(name)) {
      std::fputs("usage: eventbus_scale [growth] [churn] [bursts] [runaways]\n", stderr);
      return EXIT_FAILURE;
    }
    // A runaway that would not fit still gets its figure.
    scale::OnStackOf((name == "runaways" ? 8 : 1) * scale::kMebibyte, parts.at(name));
  }
}
