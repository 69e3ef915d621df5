// The totals of squads and armies. An event bubbles from a unit through its squad to its army, and
// is counted at each.
#ifndef EVENTBUS_EXAMPLES_ARENA_SYSTEMS_TALLY_H_
#define EVENTBUS_EXAMPLES_ARENA_SYSTEMS_TALLY_H_

#include "examples/arena/world.h"

namespace arena {

struct Tally {
  static void CountArrivals(const OnReinforced& arrivals, Context<OnReinforced>& context) {
    if (auto* squad = context.Get<Squad>()) squad->set_health(squad->health() + arrivals.health());
    if (auto* army = context.Get<Army>()) army->set_standing(army->standing() + arrivals.units());
  }

  static void CountDamage(const OnDamaged& damage, Context<OnDamaged>& context) {
    const int lost = damage.amount();
    if (auto* squad = context.Get<Squad>()) squad->set_health(squad->health() - lost);
    if (auto* army = context.Get<Army>()) army->set_damage_taken(army->damage_taken() + lost);
  }

  static void CountDeath(const OnDied& /*death*/, Context<OnDied>& context) {
    Army& army = *context.Get<Army>();
    army.set_standing(army.standing() - 1);
    army.set_fallen(army.fallen() + 1);
  }
};

}  // namespace arena

#endif  // EVENTBUS_EXAMPLES_ARENA_SYSTEMS_TALLY_H_
