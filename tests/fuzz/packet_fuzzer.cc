// Whatever packets come, a relay survives, and a server hears only what the sender may say.

#include <memory>
#include <string>

#include "eventbus/memory_network.h"
#include "eventbus/relay.h"
#include "tests/fuzz/fuzz.h"
#include "tests/relay/game.eventbus.h"

namespace {

using eventbus::Connection;
using eventbus::NetId;

// A byte from 0xf8 up stands for an event's id, which a fuzzer would never guess.
std::string WithIds(std::string_view piece) {
  std::string packet;
  for (const char byte : piece) {
    const std::size_t index = static_cast<unsigned char>(byte) - std::size_t{0xf8};
    if (index < game::kGameSchema.events.size()) {
      const std::uint64_t& id = game::kGameSchema.events[index]->traits.id;
      packet.append(reinterpret_cast<const char*>(&id), sizeof id);
    } else {
      packet += byte;
    }
  }
  return packet;
}

void Feed(eventbus::Bus& bus, eventbus::Transport& raw, Connection connection,
          std::string_view input) {
  while (!input.empty()) {
    const std::string packet = WithIds(fuzz::TakePiece(input));
    raw.Send(connection, packet, eventbus::Reliability::kReliable);
    if (packet.size() % 2 == 0) bus.Flush();
  }
  bus.Flush();
}

template <class... E>
void Forbid(eventbus::Bus& bus) {
  (E::Subscribe(bus, [] { fuzz::Check(false, "an event goes only its own way"); }).Detach(), ...);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::string_view input = fuzz::AsText(data, size);
  const unsigned mode = fuzz::TakeByte(input);
  const bool to_server = (mode & 1) != 0;
  const bool joined = (mode & 2) != 0;

  eventbus::Bus bus({.on_error = fuzz::CheckReport});
  const eventbus::Registration schema = bus.Register(game::kGameSchema);
  const eventbus::Entity own = bus.EntityFor(NetId{1});
  const eventbus::Entity other = bus.EntityFor(NetId{2});
  eventbus::MemoryNetwork network(200);
  const eventbus::RelayLimits limits{
      .max_event_bytes = 300,
      .max_events_per_second = 50,
      .max_bytes_per_second = 3000,
      .clock = [] { return std::chrono::steady_clock::time_point(); }};
  if (to_server) {
    Forbid<game::Explosion, game::Moved, game::Hint, game::Secret>(bus);
    const auto trespass = [] { fuzz::Check(false, "a client reaches only its own entities"); };
    game::Fire::Subscribe(bus, {.on = other}, trespass).Detach();
    game::Steer::Subscribe(bus, [own](const game::Steer&, auto& context) {
      fuzz::Check(context.target() == own, "a targeted event has the sender's own target");
    }).Detach();
    eventbus::RelayServer server(bus, network.Listen(), {.limits = limits});
    server.SetOwner(own, eventbus::Peer{1});
    const std::unique_ptr<eventbus::Transport> raw = network.Connect();
    if (joined) Feed(bus, *raw, Connection::kToServer, {"\x08\1EVBS\1\0\0", 9});
    Feed(bus, *raw, Connection::kToServer, input);
  } else {
    Forbid<game::Fire, game::Steer, game::Secret>(bus);
    const std::unique_ptr<eventbus::Transport> raw = network.Listen();
    const eventbus::RelayClient client(bus, network.Connect(), {.limits = limits});
    const Connection connection = raw->Poll()->connection;
    if (joined) Feed(bus, *raw, connection, "\2\2\1");
    Feed(bus, *raw, connection, input);
  }
  fuzz::Check(!bus.FindEntity(NetId{3}) && bus.CreateEntity().index() == other.index() + 1,
              "a packet creates no entity");
  return 0;
}
