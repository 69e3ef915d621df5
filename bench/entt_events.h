// The events that EnTT's benchmarks share.
#ifndef EVENTBUS_BENCH_ENTT_EVENTS_H_
#define EVENTBUS_BENCH_ENTT_EVENTS_H_

#include <entt/entity/entity.hpp>

namespace bench::peer {

template <int kType>
struct Numbered {
  int amount() const { return value; }
  int value;
};

using Hit = Numbered<-1>;

struct HitOn : Hit {
  entt::entity target;
};

}  // namespace bench::peer

#endif  // EVENTBUS_BENCH_ENTT_EVENTS_H_
