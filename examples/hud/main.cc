// A HUD bound to a battle: the game only changes its state, and the HUD follows.

#include <iostream>

#include "eventbus/eventbus.h"
#include "examples/hud/battle.eventbus.h"

namespace {

using arena::Battle;
using arena::Character;
using arena::Point;

// The bar's listener is on the character's entity, and so ends with it.
void ShowHealthBar(Character& character) {
  std::cout << character.key() << " joins with " << character.health() << " health\n";
  const auto show = [&character](const Character::HealthChanged& e) {
    std::cout << character.key() << ": " << e.previous() << " -> " << e.value() << "\n";
  };
  character.Subscribe<Character::HealthChanged>(show).Detach();
}

eventbus::Subscriptions BindHud(eventbus::Bus& bus, Battle& battle) {
  eventbus::Subscriptions hud;
  hud.Add(battle.characters().Subscribe<eventbus::Added>(
      [&bus](const eventbus::Added& e) { ShowHealthBar(*bus.Get<Character>(e.child())); }));
  hud.Add(battle.characters().Subscribe<eventbus::Removed>([&battle](const eventbus::Removed& e) {
    std::cout << e.key() << " falls, leaving " << battle.characters().size() << "\n";
  }));
  // One listener for every character's position, because the event bubbles.
  hud.Add(battle.Subscribe<Point::XChanged>([&bus](const Point::XChanged& e, auto& context) {
    const Character& mover = *bus.Get<Character>(bus.Parent(context.target()));
    std::cout << "minimap: " << mover.key() << " is at " << e.value() << "\n";
  }));
  // Once a frame at most, and for a silent field too.
  hud.Add(bus.Subscribe<eventbus::Changed<Character>>([](const eventbus::Changed<Character>& e) {
    if (!e.Has<Character::KillsChanged>()) return;
    std::cout << "score: " << e.component().key() << " has " << e.component().kills() << "\n";
  }));
  return hud;
}

}  // namespace

int main() {
  eventbus::Bus bus;
  Battle& battle = bus.Add<Battle>(bus.CreateRoot());
  const eventbus::Subscriptions hud = BindHud(bus, battle);

  Character& alice = battle.characters().Add("alice", {.health = 100});
  Character& bob = battle.characters().Add("bob", {.health = 40});
  alice.set_health(60);
  alice.position().set_x(5);
  {
    const eventbus::Hold hold(bus);  // The HUD never sees a dead character who is still there.
    bob.set_health(0);
    battle.characters().Remove("bob");
    alice.set_kills(alice.kills() + 1);
  }
  std::cout << "the frame ends\n";
  bus.Flush();
}
