// The peer: each row as EnTT's own documentation would have it written.

#include <entt/entity/registry.hpp>
#include <entt/signal/dispatcher.hpp>
#include <entt/signal/sigh.hpp>
#include <vector>

#include "bench/entt_events.h"
#include "bench/harness.h"
#include "bench/workloads.h"

namespace bench::peer {
namespace {

template <int kListeners>
void Send(benchmark::State& state) {
  entt::dispatcher dispatcher;
  std::vector<Tally> tallies(kListeners);
  Unroll<kListeners>(
      [&](auto i) { dispatcher.sink<Hit>().connect<&Tally::Add<i + 1, Hit>>(tallies[i]); });
  for (auto _ : state) {
    Hide(dispatcher);
    dispatcher.trigger(Hit{1});
  }
  Finish(state, SumOf(tallies), state.iterations() * kListeners * (kListeners + 1) / 2);
}

void Fanout(benchmark::State& state) {
  entt::dispatcher dispatcher;
  std::vector<Tally> tallies(1000);
  for (Tally& tally : tallies) dispatcher.sink<Hit>().connect<&Tally::Add<1, Hit>>(tally);
  for (auto _ : state) {
    Hide(dispatcher);
    dispatcher.trigger(Hit{1});
  }
  Finish(state, SumOf(tallies), state.iterations() * 1000);
}

// An entity is the id of a queue; the systems listen on the event's default one.
template <int kEntities, int kSystems>
void Target(benchmark::State& state) {
  entt::dispatcher dispatcher;
  std::vector<Tally> tallies(kEntities + kSystems);
  std::vector<entt::id_type> entities;
  for (entt::id_type i = 0; i < kEntities; ++i) {
    entities.push_back(i);
    dispatcher.sink<Hit>(i).connect<&Tally::Add<1, Hit>>(tallies[i]);
    dispatcher.sink<Hit>(i).connect<&Tally::Add<2, Hit>>(tallies[i]);
  }
  Unroll<kSystems>([&](auto i) {
    dispatcher.sink<Hit>().connect<&Tally::Add<i + 3, Hit>>(tallies[kEntities + i]);
  });
  Picks picks(kEntities);
  for (auto _ : state) {
    Hide(dispatcher);
    dispatcher.trigger(entities[picks.Next()], Hit{1});
    if constexpr (kSystems > 0) dispatcher.trigger(Hit{1});
  }
  Finish(state, SumOf(tallies), state.iterations() * (kSystems + 2) * (kSystems + 3) / 2);
}

struct Answer {
  float base;
  float added = 0;
  float factor = 1;
  float post_added = 0;
};

struct GetDamage {
  Answer* answer;  // `trigger` copies the event.
};

struct Gear {
  void Add(GetDamage& damage) const { damage.answer->added += value; }
  void Subtract(GetDamage& damage) const { damage.answer->added -= value / 2; }
  void Multiply(GetDamage& damage) const { damage.answer->factor *= value; }
  void PostAdd(GetDamage& damage) const { damage.answer->post_added += value; }

  float value = 2;
};

void Collect(benchmark::State& state) {
  entt::dispatcher dispatcher;
  Gear gear;
  dispatcher.sink<GetDamage>().connect<&Gear::Add>(gear);
  dispatcher.sink<GetDamage>().connect<&Gear::Subtract>(gear);
  dispatcher.sink<GetDamage>().connect<&Gear::Multiply>(gear);
  dispatcher.sink<GetDamage>().connect<&Gear::PostAdd>(gear);
  std::int64_t sum = 0;
  for (auto _ : state) {
    Hide(dispatcher);
    Answer answer{.base = 10};
    dispatcher.trigger(GetDamage{&answer});
    sum += static_cast<int>((answer.base + answer.added) * answer.factor + answer.post_added);
  }
  Finish(state, sum, state.iterations() * 24);
}

template <bool kMixed>
void Queue(benchmark::State& state) {
  entt::dispatcher dispatcher;
  Tally tally;
  Unroll<kQueuedTypes>([&](auto i) {
    dispatcher.sink<Numbered<i>>().template connect<&Tally::Add<1, Numbered<i>>>(tally);
  });
  const auto post = [&](auto i) { dispatcher.enqueue<Numbered<i>>(1); };
  Picks picks(kQueuedTypes);
  for (auto _ : state) {
    Hide(dispatcher);
    if constexpr (kMixed) {
      for (int n = 0; n < kQueuedPerFlush; ++n) Switch(picks.Next(), post);
    } else {
      Unroll<kQueuedTypes>([&](auto i) {
        for (int n = 0; n < kQueuedRun; ++n) post(i);
      });
    }
    dispatcher.update();
  }
  Finish(state, tally.sum, state.iterations() * kQueuedPerFlush, kQueuedPerFlush);
}

void Churn(benchmark::State& state) {
  entt::dispatcher dispatcher;
  std::vector<Tally> tallies(1000);
  for (Tally& tally : tallies) dispatcher.sink<Hit>().connect<&Tally::Add<1, Hit>>(tally);
  Picks picks(1000);
  for (auto _ : state) {
    Tally& tally = tallies[picks.Next()];
    dispatcher.sink<Hit>().disconnect<&Tally::Add<1, Hit>>(tally);
    dispatcher.sink<Hit>().connect<&Tally::Add<1, Hit>>(tally);
  }
  dispatcher.trigger(Hit{1});
  Finish(state, SumOf(tallies), 1000);
}

struct Parent {
  entt::entity entity;
};

using Signal = entt::sigh<void(const Hit&)>;

void Bubble(benchmark::State& state) {
  entt::registry registry;
  Tally tally;
  std::vector<entt::entity> chain;
  while (chain.size() < kLevels) {
    const entt::entity entity = registry.create();
    registry.emplace<Parent>(entity, chain.empty() ? entt::entity{entt::null} : chain.back());
    chain.push_back(entity);
  }
  entt::sink(registry.emplace<Signal>(chain[0])).connect<&Tally::Add<1, Hit>>(tally);
  entt::sink(registry.emplace<Signal>(chain[kLevels / 2])).connect<&Tally::Add<2, Hit>>(tally);
  const entt::entity leaf = chain.back();
  for (auto _ : state) {
    Hide(registry);
    for (entt::entity at = leaf; at != entt::null; at = registry.get<Parent>(at).entity) {
      if (const Signal* signal = registry.try_get<Signal>(at)) signal->publish(Hit{1});
    }
  }
  Finish(state, tally.sum, state.iterations() * 3);
}

const Cases kCases("EnTT", {{"send_0", Send<0>},
                            {"send_1", Send<1>},
                            {"send_8", Send<8>},
                            {"fanout_1000", Fanout},
                            {"target_1k", Target<1000, 0>},
                            {"target_100k", Target<100'000, 0>},
                            {"systems_1k", Target<1000, 3>},
                            {"collect_4", Collect},
                            {"queue_burst", Queue<false>},
                            {"queue_mixed", Queue<true>},
                            {"churn_1000", Churn},
                            {"bubble_8", Bubble}});

}  // namespace
}  // namespace bench::peer
