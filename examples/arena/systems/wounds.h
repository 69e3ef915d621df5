// The flow of damage: ask who has anything to say, apply the answer, and tell the world.
#ifndef EVENTBUS_EXAMPLES_ARENA_SYSTEMS_WOUNDS_H_
#define EVENTBUS_EXAMPLES_ARENA_SYSTEMS_WOUNDS_H_

#include <algorithm>

#include "examples/arena/world.h"

namespace arena {

class Wounds {
 public:
  explicit Wounds(Field& field) : field_(field) {}

  void Hurt(const DoDamage& damage, Context<DoDamage>& context) {
    Bus& bus = context.bus();
    const eventbus::Entity victim = context.target();
    const auto asked =
        BeforeDamage::Send(bus, victim, {.amount = damage.amount(), .blow = damage.blow()});
    if (asked.consumed()) return;

    Health& health = *context.Get<Health>();
    const int lost = std::min(asked.amount().result(), health.points());
    health.set_points(health.points() - lost);
    OnDamaged::Send(bus, victim, {.amount = lost, .blow = damage.blow(), .from = damage.from()});
    if (health.points() > 0) return;

    const Unit& unit = *context.Get<Unit>();
    OnDied::Send(bus, victim, {.at = unit.at()});
    field_.Leave(unit);
    bus.Destroy(victim);  // That takes it out of its squad's list too.
  }

 private:
  Field& field_;
};

}  // namespace arena

#endif  // EVENTBUS_EXAMPLES_ARENA_SYSTEMS_WOUNDS_H_
