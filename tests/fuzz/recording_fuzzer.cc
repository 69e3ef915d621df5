// Whatever a file holds, a player survives it and comes to an end.

#include <zlib.h>

#include <memory>
#include <sstream>
#include <string>

#include "eventbus/recording.h"
#include "tests/fuzz/fuzz.h"
#include "tests/replay/inputs.eventbus.h"

namespace {

// Makes each piece a record with the right size and checksum, which a fuzzer would never guess.
std::string AsRecords(std::string_view input, bool add_prologue) {
  std::string file("\x89\x45VB\r\n\x1a\n\1\0\0\0", 12);
  std::uint32_t checksum = 0;
  const auto add = [&](std::string_view body) {
    const auto size = static_cast<std::uint8_t>(body.size());
    file += {static_cast<char>(size), 0, 0, static_cast<char>(size ^ 0xa5)};
    file += body;
    checksum = static_cast<std::uint32_t>(
        crc32(checksum, reinterpret_cast<const Bytef*>(body.data()), size));
    file.append(reinterpret_cast<const char*>(&checksum), sizeof checksum);
  };
  if (add_prologue) add("\1\2\x0creplay.Press\x0creplay.Order");
  while (!input.empty()) add(fuzz::TakePiece(input));
  return file;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::string_view input = fuzz::AsText(data, size);
  // A real recording's first byte makes it mode 2.
  const unsigned mode = input.empty() ? 0 : static_cast<unsigned char>(input.front()) % 3;
  const std::string file =
      mode == 2 ? std::string(input) : AsRecords(input.substr(input.empty() ? 0 : 1), mode == 0);

  eventbus::Bus bus({.on_error = fuzz::CheckReport});
  const eventbus::Registration schema = bus.Register(replay::kInputsSchema);
  replay::Press::Subscribe(bus, {.on = eventbus::NetId{2}}, [&] {
    replay::Effect::Post(bus);
  }).Detach();
  absl::StatusOr<eventbus::Player> player =
      eventbus::Player::Open(bus, std::make_unique<std::istringstream>(file));
  for (std::size_t ticks = 0; player.ok() && player->PlayTick(); ++ticks) {
    fuzz::Check(ticks < file.size(), "a recording has fewer ticks than bytes");
    replay::Order::Post(bus);
    bus.Flush();
  }
  return 0;
}
