// Two scripted players. Like people, they look at the battle and can change it only by sending
// events. They have dice of their own, which a replay never rolls.
#ifndef EVENTBUS_EXAMPLES_ARENA_INPUT_COMMANDERS_H_
#define EVENTBUS_EXAMPLES_ARENA_INPUT_COMMANDERS_H_

#include <algorithm>
#include <array>
#include <cstdint>

#include "examples/arena/world.h"

namespace arena {

class Commanders {
 public:
  Commanders(const Battle& battle, std::uint64_t seed) : battle_(battle), dice_(~seed) {}

  void GiveOrders() {
    for (const Army& army : battle_.armies()) {
      const Army& foes = battle_.armies()[IndexOf(FoeOf(army.side()))];
      if (dice_.OneIn(14)) Attack(army, foes);
      if (dice_.OneIn(22)) Cast(army, foes);
      if (dice_.OneIn(army.standing() < foes.standing() ? 18 : 28)) Reinforce(army);
    }
  }

 private:
  void Attack(const Army& army, const Army& foes) {
    const Squad& squad = dice_.Pick(army.squads());
    const Unit* foe = Spot(foes);
    if (foe == nullptr) return;
    const Cell short_of_it = Field::Facing(army.side(), {TrainingOf(squad.role()).reach, 0});
    DoMarch::Send(battle_.bus(), squad.entity(), {.goal = foe->at() - short_of_it});
  }

  void Cast(const Army& army, const Army& foes) {
    const Squad& squad = dice_.Pick(army.squads());
    const Unit* foe = Spot(foes);
    if (foe == nullptr || squad.units().empty()) return;
    constexpr std::array kBook = {Spell::FIREBALL, Spell::FIREBALL, Spell::FURY, Spell::WARD};
    DoCast::Send(battle_.bus(), squad.entity(), {.spell = dice_.Pick(kBook), .at = foe->at()});
  }

  void Reinforce(const Army& army) {
    const Squad& weakest = *std::ranges::min_element(army.squads(), {}, &Squad::health);
    DoReinforce::Send(battle_.bus(), weakest.entity(), {.units = 8 + dice_.Below(12)});
  }

  // Null if the glance falls on a squad that is wiped out.
  const Unit* Spot(const Army& army) {
    const Squad& squad = dice_.Pick(army.squads());
    return squad.units().empty() ? nullptr : &dice_.Pick(squad.units());
  }

  const Battle& battle_;
  Dice dice_;
};

}  // namespace arena

#endif  // EVENTBUS_EXAMPLES_ARENA_INPUT_COMMANDERS_H_
