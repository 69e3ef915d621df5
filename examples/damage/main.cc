// A damage flow with components: each system hears only the entities that have what it needs.

#include <iostream>

#include "damage.eventbus.h"

using damage::Armor;
using damage::BeforeDamage;
using damage::DoDamage;
using damage::Health;
using eventbus::With;

int main() {
  eventbus::Bus bus;

  const auto health_system =
      DoDamage::Subscribe(bus, {.with = With<Health>()}, [&](const DoDamage& e, auto& context) {
        const auto asked = BeforeDamage::Send(bus, context.target(), {.amount = e.amount()});
        Health& health = *Health::Get(bus, context.target());
        health.set_points(health.points() - asked.amount().result());
      });

  const auto armor_system =
      BeforeDamage::Subscribe(bus, {.with = With<Armor>()}, [&](BeforeDamage& e, auto& context) {
        e.amount().PostAdd(-Armor::Get(bus, context.target())->thickness());
      });

  const auto log = Health::PointsChanged::Subscribe(bus, [](const Health::PointsChanged& e) {
    std::cout << "  health " << e.previous() << " -> " << e.value() << "\n";
  });

  const eventbus::Entity knight = bus.CreateEntity();
  bus.Add<Health>(knight, {.points = 30});
  bus.Add<Armor>(knight, {.thickness = 4});

  std::cout << "10 damage to a knight in armor\n";
  DoDamage::Send(bus, knight, {.amount = 10});

  std::cout << "10 damage once the armor is off\n";
  bus.Remove<Armor>(knight);
  DoDamage::Send(bus, knight, {.amount = 10});

  std::cout << "10 damage to a rock, which has no health\n";
  DoDamage::Send(bus, bus.CreateEntity(), {.amount = 10});
}
