// Any bytes either fail to decode, or give a value that survives the round trip.

#include <string>

#include "eventbus/wire.h"
#include "tests/fuzz/fuzz.h"
#include "tests/wire/fields.eventbus.h"

namespace {

template <class T>
void RoundTrip(const eventbus::Bus& bus, std::string_view bytes) {
  const absl::StatusOr<T> value = eventbus::Decode<T>(bus, bytes);
  if (!value.ok()) return;
  const absl::StatusOr<std::string> encoded = eventbus::Encode(bus, *value);
  fuzz::Check(encoded.ok(), "what was decoded can be encoded");
  const absl::StatusOr<T> again = eventbus::Decode<T>(bus, *encoded);
  fuzz::Check(again.ok(), "what was encoded can be decoded");
  fuzz::Check(eventbus::Encode(bus, *again) == encoded, "the round trip changes nothing");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static eventbus::Bus bus;
  bus.EntityFor(eventbus::NetId{1});
  const std::string_view bytes = fuzz::AsText(data, size);
  RoundTrip<ours::Everything>(bus, bytes);
  RoundTrip<ours::Legacy>(bus, bytes);
  RoundTrip<ours::CriticalHit>(bus, bytes);
  RoundTrip<ours::Pose>(bus, bytes);
  return 0;
}
