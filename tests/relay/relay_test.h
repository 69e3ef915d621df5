// A server and its clients in one process.
#ifndef EVENTBUS_TESTS_RELAY_RELAY_TEST_H_
#define EVENTBUS_TESTS_RELAY_RELAY_TEST_H_

#include <chrono>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "eventbus/memory_network.h"
#include "eventbus/relay.h"
#include "tests/bus_test.h"
#include "tests/relay/game.eventbus.h"

namespace eventbus {

// `bus` is the server's. Every machine notes what it hears, as "host:7" or "a:7".
class RelayTest : public BusTest {
 protected:
  struct Machine {
    explicit Machine(BusOptions options) : bus(std::move(options)) {}

    Bus bus;
    Registration schema = bus.Register(game::kGameSchema);
    std::optional<RelayClient> relay;
  };

  RelayTest() { NoteEverything(bus, "host"); }

  void Host(ServerOptions options = {}, std::unique_ptr<Transport> transport = nullptr) {
    options.limits.clock = [this] { return now; };
    server.emplace(bus, transport ? std::move(transport) : network.Listen(), std::move(options));
  }

  // The client has yet to flush.
  Machine& Connect(const std::string& name, ClientOptions options = {},
                   std::unique_ptr<Transport> transport = nullptr) {
    Machine& machine = machines.emplace_back(Collecting({}));
    NoteEverything(machine.bus, name);
    options.limits.clock = [this] { return now; };
    machine.relay.emplace(machine.bus, transport ? std::move(transport) : network.Connect(),
                          std::move(options));
    return machine;
  }

  Machine& Join(const std::string& name, ClientOptions options = {}) {
    Machine& machine = Connect(name, std::move(options));
    Exchange();
    return machine;
  }

  // There, and back again.
  void Exchange() {
    for (Machine& machine : machines) machine.bus.Flush();
    bus.Flush();
    for (Machine& machine : machines) machine.bus.Flush();
  }

  // Makes NetId{id} on every machine, and gives the server's entity.
  Entity Spawn(std::uint64_t id, std::optional<Peer> owner = std::nullopt) {
    for (Machine& machine : machines) machine.bus.EntityFor(NetId{id});
    const Entity entity = bus.EntityFor(NetId{id});
    server->SetOwner(entity, owner);
    return entity;
  }

  auto NotesLeaving() {
    return [this](Peer peer, const absl::Status& why) {
      Note("left:" + std::to_string(peer.value) + ":" + absl::StatusCodeToString(why.code()));
    };
  }

  std::chrono::steady_clock::time_point now;
  MemoryNetwork network;
  Registration schema = bus.Register(game::kGameSchema);
  std::optional<RelayServer> server;
  std::deque<Machine> machines;

 private:
  void NoteEverything(Bus& where, const std::string& name) {
    const auto note = [this, name](const auto& event) {
      Note(name + ":" + std::to_string(event.value()));
    };
    game::Fire::Subscribe(where, note).Detach();
    game::Explosion::Subscribe(where, note).Detach();
    game::Moved::Subscribe(where, note).Detach();
    game::Hint::Subscribe(where, note).Detach();
    game::Secret::Subscribe(where, note).Detach();
  }
};

}  // namespace eventbus

#endif  // EVENTBUS_TESTS_RELAY_RELAY_TEST_H_
