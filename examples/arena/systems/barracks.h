// Equips new units, and puts them on the field.
#ifndef EVENTBUS_EXAMPLES_ARENA_SYSTEMS_BARRACKS_H_
#define EVENTBUS_EXAMPLES_ARENA_SYSTEMS_BARRACKS_H_

#include <algorithm>
#include <optional>

#include "examples/arena/world.h"

namespace arena {

class Barracks {
 public:
  explicit Barracks(World& world) : world_(world) {}

  void Reinforce(const DoReinforce& order, Context<DoReinforce>& context) {
    Squad& squad = *context.Get<Squad>();
    Deploy(squad, order.units(), {FromEdge(squad.side(), kRanks / 2), squad.goal().y});
  }

  // In formation around `centre`, as far as the squad and the field have room.
  void Deploy(Squad& squad, int wanted, Cell centre) {
    const int veterans = static_cast<int>(squad.units().size());
    int joined = 0;
    for (; joined < std::min(wanted, kSquadSize - veterans); ++joined) {
      const int place = veterans + joined;
      const Cell post =
          Field::Facing(squad.side(), {kRanks / 2 - place / kFiles, place % kFiles - kFiles / 2});
      const std::optional<Cell> at = world_.field.NearestFree(centre + post);
      if (!at) break;
      const Unit& unit =
          squad.units().Add({.side = squad.side(), .role = squad.role(), .at = *at, .post = post});
      world_.field.Enter(unit);
      Equip(unit);
    }
    if (joined == 0) return;
    OnReinforced::Send(world_.bus, squad.entity(),
                       {.units = joined, .health = joined * kFullHealth});
  }

 private:
  void Equip(const Unit& unit) {
    Bus& bus = world_.bus;
    Dice& dice = world_.dice;
    bus.Add<Health>(unit.entity(), {.points = kFullHealth});
    if (!dice.OneIn(3)) bus.Add<Weapon>(unit.entity(), {.bonus = 1 + dice.Below(4)});
    if (unit.role() != Role::ARCHER) bus.Add<Armor>(unit.entity(), {.points = 1 + dice.Below(3)});
    if (unit.role() == Role::KNIGHT) bus.Add<Shield>(unit.entity());
  }

  World& world_;
};

}  // namespace arena

#endif  // EVENTBUS_EXAMPLES_ARENA_SYSTEMS_BARRACKS_H_
