// EnTT's registry is the game's ECS, and its entities are the targets of events.

#include <entt/entity/registry.hpp>
#include <iostream>
#include <string>

#include "examples/entt/combat.eventbus.h"

namespace {

using combat::BeforeDamage;
using combat::DoDamage;
using combat::OnDied;

struct Fighter {
  std::string name;
  int health;
};

struct Armor {
  int points;
};

// The number includes EnTT's version, so nothing meant for an entity reaches its successor.
eventbus::GameId KeyOf(entt::entity entity) { return {entt::to_integral(entity)}; }

entt::entity TargetOf(const eventbus::BasicContext& context) {
  return static_cast<entt::entity>(context.key<eventbus::GameId>()->value);
}

// Ends the listeners that are on an entity.
void Forget(eventbus::Bus& bus, entt::registry& /*registry*/, entt::entity entity) {
  bus.Destroy(bus.FindEntity(KeyOf(entity)));
}

eventbus::Subscriptions ConnectCombat(eventbus::Bus& bus, entt::registry& registry) {
  eventbus::Subscriptions all;
  all.Add(BeforeDamage::Subscribe(bus, [&](BeforeDamage& e, auto& context) {
    if (auto* armor = registry.try_get<Armor>(TargetOf(context)))
      e.amount().PostAdd(-armor->points);
  }));
  all.Add(DoDamage::Subscribe(bus, [&](const DoDamage& e, auto& context) {
    const entt::entity victim = TargetOf(context);
    if (!registry.valid(victim)) return;  // It died while this was queued.
    const auto asked = BeforeDamage::Send(bus, KeyOf(victim), {.amount = e.amount()});
    if (asked.consumed()) return;
    auto& [name, health] = registry.get<Fighter>(victim);
    health -= asked.amount().result();
    std::cout << name << " takes " << asked.amount().result() << "\n";
    if (health > 0) return;
    OnDied::Send(bus, KeyOf(victim));
    registry.destroy(victim);
  }));
  return all;
}

}  // namespace

int main() {
  eventbus::Bus bus;
  entt::registry registry;
  registry.on_destroy<entt::entity>().connect<&Forget>(bus);
  const eventbus::Subscriptions systems = ConnectCombat(bus, registry);

  const entt::entity knight = registry.create();
  registry.emplace<Fighter>(knight, "the knight", 30);
  registry.emplace<Armor>(knight, 4);
  const entt::entity goblin = registry.create();
  registry.emplace<Fighter>(goblin, "the goblin", 10);
  OnDied::Subscribe(bus, {.on = KeyOf(goblin)}, [] { std::cout << "it drops a key\n"; }).Detach();

  // A view finds who is hit. The blows wait in the queue, so nobody dies under the loop.
  for (int wave = 0; wave < 2; ++wave) {
    for (const entt::entity entity : registry.view<Fighter>()) {
      DoDamage::Post(bus, KeyOf(entity), {.amount = 12});
    }
  }
  bus.Flush();
  std::cout << "the goblin's listener is " << (bus.FindEntity(KeyOf(goblin)) ? "left" : "gone")
            << "\n";
}
