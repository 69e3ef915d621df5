// The core's rows. entt_bench.cc does the same work on EnTT.

#include <functional>
#include <mutex>
#include <thread>
#include <tuple>
#include <vector>

#include "bench/events.eventbus.h"
#include "bench/harness.h"
#include "bench/listen.h"
#include "bench/workloads.h"

namespace bench {
namespace {

using eventbus::Bus;
using eventbus::Entity;

template <Style kStyle, int kListeners>
void Send(benchmark::State& state) {
  Bus bus;
  std::vector<Tally> tallies(kListeners);
  Unroll<kListeners>([&](auto i) { Listen<Hit, kStyle, i + 1>(bus, tallies[i]).Detach(); });
  for (auto _ : state) {
    Hide(bus);
    Hit::Send(bus, {.amount = 1});
  }
  Finish(state, SumOf(tallies), state.iterations() * kListeners * (kListeners + 1) / 2);
}

template <Style kStyle>
void Fanout(benchmark::State& state) {
  Bus bus;
  std::vector<Tally> tallies(1000);
  for (Tally& tally : tallies) Listen<Hit, kStyle>(bus, tally).Detach();
  for (auto _ : state) {
    Hide(bus);
    Hit::Send(bus, {.amount = 1});
  }
  Finish(state, SumOf(tallies), state.iterations() * 1000);
}

template <Style kStyle, int kEntities, int kSystems>
void Target(benchmark::State& state) {
  Bus bus;
  std::vector<Tally> tallies(kEntities + kSystems);
  std::vector<Entity> entities;
  for (int i = 0; i < kEntities; ++i) {
    entities.push_back(bus.CreateEntity());
    Listen<Hit, kStyle, 1>(bus, tallies[i], {.on = entities[i]}).Detach();
    Listen<Hit, kStyle, 2>(bus, tallies[i], {.on = entities[i]}).Detach();
  }
  Unroll<kSystems>(
      [&](auto i) { Listen<Hit, kStyle, i + 3>(bus, tallies[kEntities + i]).Detach(); });
  Picks picks(kEntities);
  for (auto _ : state) {
    Hide(bus);
    Hit::Send(bus, entities[picks.Next()], {.amount = 1});
  }
  Finish(state, SumOf(tallies), state.iterations() * (kSystems + 2) * (kSystems + 3) / 2);
}

struct Gear {
  void Add(GetDamage& damage) const { damage.amount().Add(value); }
  void Subtract(GetDamage& damage) const { damage.amount().Add(-value / 2); }
  void Multiply(GetDamage& damage) const { damage.amount().Multiply(value); }
  void PostAdd(GetDamage& damage) const { damage.amount().PostAdd(value); }

  float value = 2;
};

template <Style kStyle>
void Collect(benchmark::State& state) {
  Bus bus;
  const Entity entity = bus.CreateEntity();
  Gear gear;
  const auto listen = [&]<auto kMethod>() {
    if constexpr (kStyle == Style::kMethods) {
      GetDamage::Subscribe<kMethod>(bus, {.on = entity}, gear).Detach();
    } else {
      GetDamage::Subscribe(bus, {.on = entity}, [&gear](GetDamage& e) {
        (gear.*kMethod)(e);
      }).Detach();
    }
  };
  listen.template operator()<&Gear::Add>();
  listen.template operator()<&Gear::Subtract>();
  listen.template operator()<&Gear::Multiply>();
  listen.template operator()<&Gear::PostAdd>();
  std::int64_t sum = 0;
  for (auto _ : state) {
    Hide(bus);
    sum += static_cast<int>(GetDamage::Send(bus, entity, {.amount = 10}).amount().result());
  }
  Finish(state, sum, state.iterations() * 24);
}

template <int kIndex>
using Queued = std::tuple_element_t<
    kIndex, std::tuple<Queued0, Queued1, Queued2, Queued3, Queued4, Queued5, Queued6, Queued7>>;

template <Style kStyle, bool kMixed>
void Queue(benchmark::State& state) {
  Bus bus;
  Tally tally;
  Unroll<kQueuedTypes>([&](auto i) { Listen<Queued<i>, kStyle>(bus, tally).Detach(); });
  const auto post = [&](auto i) { Queued<i>::Post(bus, {.amount = 1}); };
  Picks picks(kQueuedTypes);
  for (auto _ : state) {
    Hide(bus);
    if constexpr (kMixed) {
      for (int n = 0; n < kQueuedPerFlush; ++n) Switch(picks.Next(), post);
    } else {
      Unroll<kQueuedTypes>([&](auto i) {
        for (int n = 0; n < kQueuedRun; ++n) post(i);
      });
    }
    bus.Flush();
  }
  Finish(state, tally.sum, state.iterations() * kQueuedPerFlush, kQueuedPerFlush);
}

template <Style kStyle>
void Churn(benchmark::State& state) {
  Bus bus;
  std::vector<Tally> tallies(1000);
  std::vector<eventbus::Subscription> handles;
  for (Tally& tally : tallies) handles.push_back(Listen<Hit, kStyle>(bus, tally));
  Picks picks(1000);
  for (auto _ : state) {
    const std::uint32_t i = picks.Next();
    handles[i].Unsubscribe();
    handles[i] = Listen<Hit, kStyle>(bus, tallies[i]);
  }
  Hit::Send(bus, {.amount = 1});
  Finish(state, SumOf(tallies), 1000);
}

template <Style kStyle>
void Bubble(benchmark::State& state) {
  Bus bus;
  Tally tally;
  std::vector<Entity> chain = {bus.CreateEntity()};
  while (chain.size() < kLevels) chain.push_back(bus.CreateEntity(chain.back()));
  Listen<Alarm, kStyle, 1>(bus, tally, {.on = chain[0]}).Detach();
  Listen<Alarm, kStyle, 2>(bus, tally, {.on = chain[kLevels / 2]}).Detach();
  const Entity leaf = chain.back();
  for (auto _ : state) {
    Hide(bus);
    Alarm::Send(bus, leaf, {.amount = 1});
  }
  Finish(state, tally.sum, state.iterations() * 3);
}

template <Style kStyle>
void ThreadPost(benchmark::State& state) {
  Bus bus;
  Tally tally;
  Listen<Hit, kStyle>(bus, tally).Detach();
  eventbus::Poster poster = bus.MakePoster();
  for (auto _ : state) {
    const std::int64_t goal = tally.sum + kPostsPerThread;
    const std::jthread worker([&poster] {
      for (int n = 0; n < kPostsPerThread; ++n) Hit::Post(poster, {.amount = 1});
    });
    for (; tally.sum < goal; std::this_thread::yield()) bus.Flush();
  }
  Finish(state, tally.sum, state.iterations() * kPostsPerThread, kPostsPerThread);
}

// What a game would write without a bus.
void ThreadPostUnderAMutex(benchmark::State& state) {
  Tally tally;
  std::mutex mutex;
  std::vector<std::function<void()>> shared;
  std::vector<std::function<void()>> taken;
  for (auto _ : state) {
    const std::int64_t goal = tally.sum + kPostsPerThread;
    const std::jthread worker([&] {
      for (int n = 0; n < kPostsPerThread; ++n) {
        const std::scoped_lock lock(mutex);
        shared.emplace_back([&tally, hit = Hit({.amount = 1})] { tally.Add<1>(hit); });
      }
    });
    for (; tally.sum < goal; std::this_thread::yield()) {
      {
        const std::scoped_lock lock(mutex);
        taken.swap(shared);
      }
      for (const auto& call : taken) call();
      taken.clear();
    }
  }
  Finish(state, tally.sum, state.iterations() * kPostsPerThread, kPostsPerThread);
}

template <Style kStyle>
Cases CasesIn(const std::string& style) {
  return Cases(kOurs, {{"send_1/" + style, Send<kStyle, 1>},
                       {"send_8/" + style, Send<kStyle, 8>},
                       {"fanout_1000/" + style, Fanout<kStyle>},
                       {"target_1k/" + style, Target<kStyle, 1000, 0>},
                       {"target_100k/" + style, Target<kStyle, 100'000, 0>},
                       {"systems_1k/" + style, Target<kStyle, 1000, 3>},
                       {"collect_4/" + style, Collect<kStyle>},
                       {"queue_burst/" + style, Queue<kStyle, false>},
                       {"queue_mixed/" + style, Queue<kStyle, true>},
                       {"churn_1000/" + style, Churn<kStyle>},
                       {"bubble_8/" + style, Bubble<kStyle>},
                       {"thread_post/" + style, ThreadPost<kStyle>, /*wall_clock=*/true}});
}

const Cases kUnheard(kOurs, {{"send_0", Send<Style::kMethods, 0>}});
const Cases kMethods = CasesIn<Style::kMethods>("methods");
const Cases kLambdas = CasesIn<Style::kLambdas>("lambdas");
const Cases kMutex("mutex, std::function",
                   {{"thread_post", ThreadPostUnderAMutex, /*wall_clock=*/true}});

}  // namespace
}  // namespace bench
