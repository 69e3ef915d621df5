// Subscribes a Tally in each of the ways that a game might.
#ifndef EVENTBUS_BENCH_LISTEN_H_
#define EVENTBUS_BENCH_LISTEN_H_

#include "bench/workloads.h"
#include "eventbus/event.h"

namespace bench {

enum class Style { kMethods, kLambdas };

template <class E, Style kStyle, int kWeight = 1>
eventbus::Subscription Listen(eventbus::Bus& bus, Tally& tally,
                              const eventbus::SubscribeOptions& options = {}) {
  if constexpr (kStyle == Style::kMethods) {
    return E::template Subscribe<&Tally::Add<kWeight, E>>(bus, options, tally);
  } else {
    return E::Subscribe(bus, options, [&tally](const E& event) { tally.Add<kWeight>(event); });
  }
}

}  // namespace bench

#endif  // EVENTBUS_BENCH_LISTEN_H_
