// Throws fireballs, and enchants squads for a while.
#ifndef EVENTBUS_EXAMPLES_ARENA_SYSTEMS_MAGIC_H_
#define EVENTBUS_EXAMPLES_ARENA_SYSTEMS_MAGIC_H_

#include "examples/arena/world.h"

namespace arena {

class Magic {
 public:
  explicit Magic(World& world) : world_(world) {}

  void Cast(const DoCast& cast, Context<DoCast>& context) {
    const Squad& squad = *context.Get<Squad>();
    const Cell at = ClampToField(cast.at());
    OnCast::Send(world_.bus, squad.entity(), {.spell = cast.spell(), .at = at});
    switch (cast.spell()) {
      case Spell::FIREBALL:
        return Burn(at);
      case Spell::FURY:
        return Enchant<Fury>(squad);
      case Spell::WARD:
        return Enchant<Ward>(squad);
    }
  }

  void WearOff() {
    for (const Army& army : world_.battle.armies()) {
      for (const Squad& squad : army.squads()) {
        EndIfSpent<Fury>(squad);
        EndIfSpent<Ward>(squad);
      }
    }
  }

 private:
  // Friend and foe alike.
  void Burn(Cell centre) {
    for (const Cell way : world_.field.Around(kFireballRadius)) {
      const Unit* unit = world_.field.UnitAt(centre + way);
      if (unit == nullptr) continue;
      const int amount = kFireballDamage - 4 * SquaredLength(way);
      DoDamage::Send(world_.bus, unit->entity(),
                     {.amount = amount, .blow = Blow::FIRE, .from = centre});
    }
  }

  // The component is the whole of the spell: Auras listens only where it is.
  template <class Enchantment>
  void Enchant(const Squad& squad) {
    world_.bus.Remove<Enchantment>(squad.entity());
    world_.bus.Add<Enchantment>(squad.entity(),
                                {.until = world_.battle.tick() + kEnchantmentTicks});
  }

  template <class Enchantment>
  void EndIfSpent(const Squad& squad) {
    const Enchantment* spell = Enchantment::Get(world_.bus, squad.entity());
    if (spell != nullptr && spell->until() < world_.battle.tick()) {
      world_.bus.Remove<Enchantment>(squad.entity());
    }
  }

  World& world_;
};

}  // namespace arena

#endif  // EVENTBUS_EXAMPLES_ARENA_SYSTEMS_MAGIC_H_
