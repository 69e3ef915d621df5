// Waits for two players, and runs a round that lasts for one grenade.

#include <chrono>
#include <iostream>
#include <optional>
#include <thread>
#include <utility>

#include "arena.eventbus.h"
#include "eventbus/enet.h"
#include "eventbus/relay.h"

int main() {
  eventbus::Bus bus;
  const eventbus::Registration schema = bus.Register(arena::kArenaSchema);

  const auto rules = arena::ThrowGrenade::Subscribe(bus, [&](const auto& grenade, auto& context) {
    std::cout << "a grenade was thrown\n";
    arena::Explosion::Send(bus, {.radius = grenade.power() * 2});
    arena::AmmoChanged::Send(bus, context.target(), {.grenades = 2});
    arena::RoundEnded::Send(bus);
  });

  auto socket = eventbus::ListenWithEnet();  // A free port on loopback.
  if (!socket.ok()) {
    std::cerr << socket.status() << '\n';
    return 1;
  }
  std::cout << (*socket)->port() << '\n' << std::flush;

  int left = 0;
  std::optional<eventbus::RelayServer> server;
  eventbus::ServerOptions options{.protocol = "arena 1"};
  options.on_join = [&](eventbus::Peer peer) {
    server->SetOwner(bus.EntityFor(eventbus::NetId{peer.value}), peer);
    if (server->peers().size() == 2) arena::RoundStarted::Send(bus);
  };
  options.on_leave = [&](eventbus::Peer, const absl::Status&) { ++left; };
  server.emplace(bus, *std::move(socket), options);

  while (left < 2) {
    bus.Flush();
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  std::cout << "both players have left\n";
}
