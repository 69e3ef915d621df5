// The peer of variations_bench.cc: the nearest that EnTT has to each.

#include <array>
#include <entt/entity/registry.hpp>
#include <entt/signal/dispatcher.hpp>
#include <string>
#include <tuple>
#include <vector>

#include "bench/entt_events.h"
#include "bench/harness.h"
#include "bench/workloads.h"

namespace bench::peer {
namespace {

using Matrix = std::array<double, 16>;

struct Moved : Hit {
  Matrix from;
  Matrix to;
};

struct Said : Hit {
  std::string text;
};

struct CriticalHit : Hit {};

template <class E, bool kPosted>
void Deliver(benchmark::State& state, auto make_event) {
  entt::dispatcher dispatcher;
  Tally tally;
  dispatcher.sink<E>().template connect<&Tally::Add<1, E>>(tally);
  for (auto _ : state) {
    for (int n = 0; n < kQueuedRun; ++n) {
      Hide(dispatcher);
      if constexpr (kPosted) {
        dispatcher.enqueue(make_event());
      } else {
        dispatcher.trigger(make_event());
      }
    }
    if constexpr (kPosted) dispatcher.update();
  }
  Finish(state, tally.sum, state.iterations() * kQueuedRun, kQueuedRun);
}

template <bool kPosted>
void LargeEvent(benchmark::State& state) {
  Matrix matrix{};
  Hide(matrix);
  Deliver<Moved, kPosted>(state, [&] { return Moved{{1}, matrix, matrix}; });
}

template <bool kPosted>
void StringEvent(benchmark::State& state) {
  const std::string text = kSentence;
  Deliver<Said, kPosted>(state, [&] { return Said{{1}, text}; });
}

// A second dispatcher's queue is as near as it gets to a hold.
void HeldEvent(benchmark::State& state) {
  Deliver<Hit, true>(state, [] { return Hit{1}; });
}

// EnTT keeps no captures, so the caller does.
void LargeCaptures(benchmark::State& state) {
  entt::dispatcher dispatcher;
  std::vector<Tally> tallies(8);
  std::vector<std::shared_ptr<void>> kept;
  Unroll<8>([&](auto i) {
    const auto bulky = std::make_shared<Bulky<i + 1>>(Bulky<i + 1>{&tallies[i]});
    dispatcher.sink<Hit>().connect<&Bulky<i + 1>::template operator()<Hit>>(*bulky);
    kept.push_back(bulky);
  });
  for (auto _ : state) {
    Hide(dispatcher);
    dispatcher.trigger(Hit{1});
  }
  Finish(state, SumOf(tallies), state.iterations() * 36);
}

// An entity is the id of a queue.
struct Crowd {
  explicit Crowd(int listeners) {
    for (entt::id_type i = 0; i < kCrowd; ++i) {
      entities.push_back(entt::entity{i});
      if (listeners > 0) dispatcher.sink<Hit>(i).connect<&Tally::Add<1, Hit>>(tallies[i]);
      if (listeners > 1) dispatcher.sink<Hit>(i).connect<&Tally::Add<2, Hit>>(tallies[i]);
    }
  }

  std::vector<Tally> tallies = std::vector<Tally>(kCrowd);
  std::vector<entt::entity> entities;
  entt::dispatcher dispatcher;
};

template <int kWeight>
void AddToTarget(Tally* tallies, const HitOn& hit) {
  tallies[entt::to_entity(hit.target) % kCrowd].Add<kWeight>(hit);
}

void Contexts(benchmark::State& state) {
  Crowd crowd(0);
  Unroll<3>([&](auto i) {
    crowd.dispatcher.sink<HitOn>().connect<&AddToTarget<i + 1>>(crowd.tallies.data());
  });
  Picks picks(kCrowd);
  for (auto _ : state) {
    Hide(crowd);
    crowd.dispatcher.trigger(HitOn{{1}, crowd.entities[picks.Next()]});
  }
  Finish(state, SumOf(crowd.tallies), state.iterations() * 6);
}

void KeyedTargets(benchmark::State& state) {
  Crowd crowd(2);
  Picks picks(kCrowd);
  for (auto _ : state) {
    Hide(crowd);
    crowd.dispatcher.trigger(picks.Next(), Hit{1});
  }
  Finish(state, SumOf(crowd.tallies), state.iterations() * 3);
}

void PostedTargets(benchmark::State& state) {
  Crowd crowd(2);
  Picks picks(kCrowd);
  for (auto _ : state) {
    Hide(crowd);
    for (int n = 0; n < kQueuedPerFlush; ++n) {
      crowd.dispatcher.enqueue_hint(entt::to_integral(crowd.entities[picks.Next()]), Hit{1});
    }
    crowd.dispatcher.update();
  }
  Finish(state, SumOf(crowd.tallies), state.iterations() * kQueuedPerFlush * 3, kQueuedPerFlush);
}

// Each listener is connected a second time, to the event's default queue.
void GlobalToEntities(benchmark::State& state) {
  Crowd crowd(1);
  for (Tally& tally : crowd.tallies) {
    crowd.dispatcher.sink<Hit>().connect<&Tally::Add<1, Hit>>(tally);
  }
  for (auto _ : state) {
    Hide(crowd);
    crowd.dispatcher.trigger(Hit{1});
  }
  Finish(state, SumOf(crowd.tallies), state.iterations() * kCrowd);
}

void Respawn(benchmark::State& state) {
  entt::registry registry;
  entt::dispatcher dispatcher;
  Tally tally;
  std::vector<entt::entity> entities(kCrowd);
  const auto spawn = [&](entt::entity& entity) {
    entity = registry.create();
    auto sink = dispatcher.sink<Hit>(entt::to_entity(entity));
    sink.connect<&Tally::Add<1, Hit>>(tally);
    sink.connect<&Tally::Add<2, Hit>>(tally);
  };
  for (entt::entity& entity : entities) spawn(entity);
  Picks picks(kCrowd);
  for (auto _ : state) {
    entt::entity& entity = entities[picks.Next()];
    dispatcher.sink<Hit>(entt::to_entity(entity)).disconnect();
    registry.destroy(entity);
    spawn(entity);
  }
  for (const entt::entity entity : entities) dispatcher.trigger(entt::to_entity(entity), Hit{1});
  Finish(state, tally.sum, kCrowd * 3);
}

void Once(benchmark::State& state) {
  entt::dispatcher dispatcher;
  Tally tally;
  for (auto _ : state) {
    Hide(dispatcher);
    const entt::scoped_connection once = dispatcher.sink<Hit>().connect<&Tally::Add<1, Hit>>(tally);
    Hide(dispatcher);
    dispatcher.trigger(Hit{1});
  }
  Finish(state, tally.sum, state.iterations());
}

void Base(benchmark::State& state) {
  entt::dispatcher dispatcher;
  std::vector<Tally> tallies(2);
  dispatcher.sink<CriticalHit>().connect<&Tally::Add<1, CriticalHit>>(tallies[0]);
  dispatcher.sink<Hit>().connect<&Tally::Add<2, Hit>>(tallies[1]);
  for (auto _ : state) {
    Hide(dispatcher);
    dispatcher.trigger(CriticalHit{{1}});
    dispatcher.trigger(Hit{1});
  }
  Finish(state, SumOf(tallies), state.iterations() * 3);
}

const Cases kVariations("EnTT", {{"large_event/sent", LargeEvent<false>},
                                 {"large_event/posted", LargeEvent<true>},
                                 {"string_event/sent", StringEvent<false>},
                                 {"string_event/posted", StringEvent<true>},
                                 {"hold", HeldEvent},
                                 {"large_captures_8", LargeCaptures},
                                 {"contexts_1k", Contexts},
                                 {"key_1k", KeyedTargets},
                                 {"post_target_1k", PostedTargets},
                                 {"global_to_1k", GlobalToEntities},
                                 {"respawn_1k", Respawn},
                                 {"once", Once},
                                 {"base", Base}});

}  // namespace
}  // namespace bench::peer
