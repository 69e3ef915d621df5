// Plays one round: multiplayer_client PORT throw|watch

#include <chrono>
#include <cstdint>
#include <iostream>
#include <string_view>
#include <thread>
#include <utility>

#include "absl/strings/numbers.h"
#include "arena.eventbus.h"
#include "eventbus/enet.h"
#include "eventbus/relay.h"

int main(int argc, char** argv) {
  std::uint32_t port = 0;
  if (argc != 3 || !absl::SimpleAtoi(argv[1], &port) || port > UINT16_MAX) {
    std::cerr << "usage: multiplayer_client PORT throw|watch\n";
    return 2;
  }
  const bool throws = std::string_view(argv[2]) == "throw";

  eventbus::Bus bus;
  const eventbus::Registration schema = bus.Register(arena::kArenaSchema);
  eventbus::Entity avatar;
  bool over = false;

  eventbus::Subscriptions game;
  game.Add(arena::RoundStarted::Subscribe(bus, [&] {
    std::cout << "the round has started\n";
    if (throws) arena::ThrowGrenade::Send(bus, avatar, {.power = 3});
  }));
  game.Add(arena::Explosion::Subscribe(bus, [](const arena::Explosion& explosion) {
    std::cout << "plays the sound of an explosion of radius " << explosion.radius() << '\n';
  }));
  game.Add(arena::AmmoChanged::Subscribe(bus, [](const arena::AmmoChanged& ammo) {
    std::cout << "has " << ammo.grenades() << " grenades left\n";
  }));
  game.Add(arena::RoundEnded::Subscribe(bus, [&] { over = true; }));

  auto socket = eventbus::ConnectWithEnet({.port = static_cast<std::uint16_t>(port)});
  if (!socket.ok()) {
    std::cerr << socket.status() << '\n';
    return 1;
  }
  const auto on_join = [&](eventbus::Peer self) {
    avatar = bus.EntityFor(eventbus::NetId{self.value});
  };
  const eventbus::RelayClient client(bus, *std::move(socket),
                                     {.protocol = "arena 1", .on_join = on_join});

  while (!over && client.state() != eventbus::RelayClient::State::kLeft) {
    bus.Flush();
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return over ? 0 : 1;
}
