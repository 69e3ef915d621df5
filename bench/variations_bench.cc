// The other ways to send and to listen. entt_variations_bench.cc does the same work on EnTT.

#include <string>
#include <tuple>
#include <vector>

#include "bench/events.eventbus.h"
#include "bench/harness.h"
#include "bench/listen.h"
#include "bench/workloads.h"
#include "eventbus/hold.h"
#include "eventbus/task.h"

namespace bench {
namespace {

using eventbus::Bus;
using eventbus::Entity;
using eventbus::GameId;

enum class Timing { kSent, kPosted, kHeld };

// A run of global events to one listener.
template <class E, Timing kTiming>
void Deliver(benchmark::State& state, auto make_fields) {
  Bus bus;
  Tally tally;
  Listen<E, Style::kMethods>(bus, tally).Detach();
  for (auto _ : state) {
    std::optional<eventbus::Hold> hold;
    if constexpr (kTiming == Timing::kHeld) hold.emplace(bus);
    for (int n = 0; n < kQueuedRun; ++n) {
      Hide(bus);
      if constexpr (kTiming == Timing::kPosted) {
        E::Post(bus, make_fields());
      } else {
        E::Send(bus, make_fields());
      }
    }
    if constexpr (kTiming == Timing::kPosted) bus.Flush();
  }
  Finish(state, tally.sum, state.iterations() * kQueuedRun, kQueuedRun);
}

template <Timing kTiming>
void LargeEvent(benchmark::State& state) {
  Matrix matrix;
  Hide(matrix);
  Deliver<Moved, kTiming>(state, [&] { return Moved::Fields{1, matrix, matrix}; });
}

template <Timing kTiming>
void StringEvent(benchmark::State& state) {
  const std::string text = kSentence;
  Deliver<Said, kTiming>(state, [&] { return Said::Fields{1, text}; });
}

void HeldEvent(benchmark::State& state) {
  Deliver<Hit, Timing::kHeld>(state, [] { return Hit::Fields{1}; });
}

void LargeCaptures(benchmark::State& state) {
  Bus bus;
  std::vector<Tally> tallies(8);
  Unroll<8>([&](auto i) { Hit::Subscribe(bus, Bulky<i + 1>{&tallies[i]}).Detach(); });
  for (auto _ : state) {
    Hide(bus);
    Hit::Send(bus, {.amount = 1});
  }
  Finish(state, SumOf(tallies), state.iterations() * 36);
}

// Entities with a key and a tally each, and as many listeners as asked for.
struct Crowd {
  explicit Crowd(int listeners) {
    for (std::uint64_t i = 0; i < kCrowd; ++i) {
      const Entity entity = entities.emplace_back(bus.EntityFor(GameId{i}));
      if (listeners > 0) Listen<Hit, Style::kMethods, 1>(bus, tallies[i], {.on = entity}).Detach();
      if (listeners > 1) Listen<Hit, Style::kMethods, 2>(bus, tallies[i], {.on = entity}).Detach();
    }
  }

  std::vector<Tally> tallies = std::vector<Tally>(kCrowd);
  std::vector<Entity> entities;
  Bus bus;
};

void Contexts(benchmark::State& state) {
  Crowd crowd(0);
  Unroll<3>([&](auto i) {
    Hit::Subscribe(crowd.bus, [tallies = crowd.tallies.data()](const Hit& hit, auto& context) {
      tallies[context.target().index() % kCrowd].template Add<decltype(i)::value + 1>(hit);
    }).Detach();
  });
  Picks picks(kCrowd);
  for (auto _ : state) {
    Hide(crowd);
    Hit::Send(crowd.bus, crowd.entities[picks.Next()], {.amount = 1});
  }
  Finish(state, SumOf(crowd.tallies), state.iterations() * 6);
}

void KeyedTargets(benchmark::State& state) {
  Crowd crowd(2);
  Picks picks(kCrowd);
  for (auto _ : state) {
    Hide(crowd);
    Hit::Send(crowd.bus, GameId{picks.Next()}, {.amount = 1});
  }
  Finish(state, SumOf(crowd.tallies), state.iterations() * 3);
}

void PostedTargets(benchmark::State& state) {
  Crowd crowd(2);
  Picks picks(kCrowd);
  for (auto _ : state) {
    Hide(crowd);
    for (int n = 0; n < kQueuedPerFlush; ++n) {
      Hit::Post(crowd.bus, crowd.entities[picks.Next()], {.amount = 1});
    }
    crowd.bus.Flush();
  }
  Finish(state, SumOf(crowd.tallies), state.iterations() * kQueuedPerFlush * 3, kQueuedPerFlush);
}

void GlobalToEntities(benchmark::State& state) {
  Crowd crowd(1);
  for (auto _ : state) {
    Hide(crowd);
    Hit::Send(crowd.bus, {.amount = 1});
  }
  Finish(state, SumOf(crowd.tallies), state.iterations() * kCrowd);
}

void Respawn(benchmark::State& state) {
  Bus bus;
  Tally tally;
  std::vector<Entity> entities(kCrowd);
  const auto spawn = [&](Entity& entity) {
    entity = bus.CreateEntity();
    Listen<Hit, Style::kMethods, 1>(bus, tally, {.on = entity}).Detach();
    Listen<Hit, Style::kMethods, 2>(bus, tally, {.on = entity}).Detach();
  };
  for (Entity& entity : entities) spawn(entity);
  Picks picks(kCrowd);
  for (auto _ : state) {
    Entity& entity = entities[picks.Next()];
    bus.Destroy(entity);
    spawn(entity);
  }
  for (const Entity entity : entities) Hit::Send(bus, entity, {.amount = 1});
  Finish(state, tally.sum, kCrowd * 3);
}

void Once(benchmark::State& state) {
  Bus bus;
  Tally tally;
  for (auto _ : state) {
    Listen<Hit, Style::kMethods>(bus, tally, {.once = true}).Detach();
    Hit::Send(bus, {.amount = 1});
  }
  Finish(state, tally.sum, state.iterations());
}

eventbus::Task AwaitHits(Bus& bus, Tally& tally) {
  while (const std::optional<Hit> hit = co_await bus.Next<Hit>()) tally.Add<1>(*hit);
}

void Coroutine(benchmark::State& state) {
  Bus bus;
  Tally tally;
  const eventbus::Task task = AwaitHits(bus, tally);
  for (auto _ : state) {
    Hide(bus);
    Hit::Send(bus, {.amount = 1});
  }
  Finish(state, tally.sum, state.iterations());
}

void Base(benchmark::State& state) {
  Bus bus;
  std::vector<Tally> tallies(2);
  Listen<CriticalHit, Style::kLambdas, 1>(bus, tallies[0]).Detach();
  Listen<Hit, Style::kLambdas, 2>(bus, tallies[1]).Detach();
  for (auto _ : state) {
    Hide(bus);
    CriticalHit::Send(bus, {.hit = {.amount = 1}});
  }
  Finish(state, SumOf(tallies), state.iterations() * 3);
}

const Cases kVariations(kOurs, {{"large_event/sent", LargeEvent<Timing::kSent>},
                                {"large_event/posted", LargeEvent<Timing::kPosted>},
                                {"string_event/sent", StringEvent<Timing::kSent>},
                                {"string_event/posted", StringEvent<Timing::kPosted>},
                                {"hold", HeldEvent},
                                {"large_captures_8", LargeCaptures},
                                {"contexts_1k", Contexts},
                                {"key_1k", KeyedTargets},
                                {"post_target_1k", PostedTargets},
                                {"global_to_1k", GlobalToEntities},
                                {"respawn_1k", Respawn},
                                {"once/listener", Once},
                                {"once/coroutine", Coroutine},
                                {"base", Base}});

}  // namespace
}  // namespace bench
