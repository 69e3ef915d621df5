// The game that the build tests compile. It succeeds if armour takes 2 off a blow of 10.
#include <iostream>

#include "combat.eventbus.h"

int main() {
  eventbus::Bus bus;
  const eventbus::Entity knight = bus.CreateEntity();
  float damage = 0;

  auto armor = combat::BeforeDamage::Subscribe(bus, {.on = knight}, [](combat::BeforeDamage& e) {
    if (e.element() == shared::Element::FIRE) e.amount().PostAdd(-2);
  });
  auto health = combat::DoDamage::Subscribe(bus, [&](const combat::DoDamage& e, auto& context) {
    auto asked = combat::BeforeDamage::Send(bus, context.target(),
                                            {.amount = e.amount(), .element = e.element()});
    damage = asked.amount().result();
  });
  combat::DoDamage::Send(bus, knight, {.amount = 10, .element = shared::Element::FIRE});

  std::cout << "damage " << damage << '\n';
  return damage == 8 ? 0 : 1;
}
