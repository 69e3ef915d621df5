// One event of 35 bytes, as each side holds it.
#ifndef EVENTBUS_BENCH_BLAST_H_
#define EVENTBUS_BENCH_BLAST_H_

#include <cstdint>

#include "bench/wire.eventbus.h"
#include "bench/wire.pb.h"

namespace bench {

constexpr std::int64_t kBlastBytes = 35;
constexpr std::int64_t kBlastSource = 5'000'000;
constexpr int kBlastsPerTick = 100;

inline Blast OurBlast() {
  return Blast({.source = kBlastSource, .radius = 2.5F, .sound = "rocket", .position = {1, 2, 3}});
}

inline protobuf::Blast TheirBlast() {
  const Blast ours = OurBlast();
  protobuf::Blast blast;
  blast.set_source(ours.source());
  blast.set_radius(ours.radius());
  blast.set_sound(ours.sound());
  blast.mutable_position()->set_x(ours.position().x);
  blast.mutable_position()->set_y(ours.position().y);
  blast.mutable_position()->set_z(ours.position().z);
  return blast;
}

}  // namespace bench

#endif  // EVENTBUS_BENCH_BLAST_H_
