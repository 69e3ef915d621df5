// What each unit does with its turn.
#ifndef EVENTBUS_EXAMPLES_ARENA_SYSTEMS_TACTICS_H_
#define EVENTBUS_EXAMPLES_ARENA_SYSTEMS_TACTICS_H_

#include <limits>

#include "examples/arena/world.h"

namespace arena {

class Tactics {
 public:
  explicit Tactics(World& world) : world_(world) {}

  static void March(const DoMarch& order, Context<DoMarch>& context) {
    context.Get<Squad>()->set_goal(ClampToField(order.goal()));
  }

  void Advance() {
    const Side first = world_.battle.tick() % 2 == 0 ? Side::BLUE : Side::RED;
    for (const Side side : {first, FoeOf(first)}) {
      for (Squad& squad : world_.battle.armies()[IndexOf(side)].squads()) {
        for (Unit& unit : squad.units()) TakeTurn(unit, squad);
      }
    }
  }

 private:
  void TakeTurn(Unit& unit, const Squad& squad) {
    if (unit.rest() > 0) return unit.set_rest(unit.rest() - 1);
    const Training training = TrainingOf(unit.role());
    const Unit* foe = world_.field.NearestFoe(unit, training.sight);
    if (foe != nullptr && IsWithin(training.reach, foe->at() - unit.at())) {
      Strike(unit, *foe, training);
      unit.set_rest(training.reload + world_.dice.Below(3));
    } else {
      Step(unit, foe != nullptr ? foe->at() : ClampToField(squad.goal() + unit.post()));
      unit.set_rest(training.pace + world_.dice.Below(2));
    }
  }

  void Strike(const Unit& unit, const Unit& foe, const Training& training) {
    const auto attack = GetAttack::Send(world_.bus, unit.entity(), {.amount = training.attack});
    DoDamage::Send(world_.bus, foe.entity(),
                   {.amount = attack.amount().result(), .blow = training.blow, .from = unit.at()});
  }

  // To the free neighbour that is nearest the goal, even if that is a step aside.
  void Step(Unit& unit, Cell goal) {
    if (unit.at() == goal) return;
    Field& field = world_.field;
    Cell best = unit.at();
    int least = std::numeric_limits<int>::max();
    for (const Cell way : field.Around(1)) {
      const Cell next = unit.at() + Field::Facing(unit.side(), way);
      if (!field.IsFree(next) || SquaredLength(goal - next) >= least) continue;
      best = next;
      least = SquaredLength(goal - next);
    }
    field.Leave(unit);
    unit.set_at(best);
    field.Enter(unit);
  }

  World& world_;
};

}  // namespace arena

#endif  // EVENTBUS_EXAMPLES_ARENA_SYSTEMS_TACTICS_H_
