// The codec beside libprotobuf, and the recorder's cost.

#include <filesystem>
#include <random>
#include <string>

#include "absl/strings/str_cat.h"
#include "bench/blast.h"
#include "bench/harness.h"
#include "eventbus/recording.h"
#include "eventbus/wire.h"

namespace bench {
namespace {

void Wire(benchmark::State& state) {
  Blast blast = OurBlast();
  std::string bytes;
  std::int64_t sum = 0;
  for (auto _ : state) {
    Hide(blast);
    bytes.clear();
    eventbus::EncodeTo(blast, bytes);
    sum += eventbus::Decode<Blast>(bytes)->source() + std::ssize(bytes);
  }
  Finish(state, sum, state.iterations() * (kBlastSource + kBlastBytes));
}

void ProtobufWire(benchmark::State& state) {
  protobuf::Blast blast = TheirBlast();
  protobuf::Blast decoded;
  std::string bytes;
  std::int64_t sum = 0;
  for (auto _ : state) {
    Hide(blast);
    if (blast.SerializeToString(&bytes) && decoded.ParseFromString(bytes)) {
      sum += decoded.source() + std::ssize(bytes);
    }
  }
  Finish(state, sum, state.iterations() * (kBlastSource + kBlastBytes));
}

// One operation is a send with one listener, recorded to a temporary file.
template <bool kBuffered>
void Record(benchmark::State& state) {
  const std::filesystem::path path = std::filesystem::temp_directory_path() /
                                     absl::StrCat("eventbus-bench-", std::random_device()());
  eventbus::Bus bus;
  std::int64_t sum = 0;
  Blast::Subscribe(bus, [&] { ++sum; }).Detach();
  absl::StatusOr<eventbus::Recorder> recorder = eventbus::Recorder::Create(
      bus, path, {.inputs = eventbus::Inputs<Blast>(), .buffered = kBuffered});
  const Blast blast = OurBlast();
  for (auto _ : state) {
    for (int i = 0; i < kBlastsPerTick; ++i) bus.Send(blast);
    bus.Flush();
  }
  if (!recorder.ok() || !recorder->Finish().ok()) sum = 0;
  std::filesystem::remove(path);
  Finish(state, sum, state.iterations() * kBlastsPerTick, kBlastsPerTick);
}

const Cases kOurCases(kOurs, {
                                 {"wire", Wire},
                                 {"record", Record<false>},
                                 {"record/buffered", Record<true>},
                             });
const Cases kTheirCases("libprotobuf", {{"wire", ProtobufWire}});

}  // namespace
}  // namespace bench
