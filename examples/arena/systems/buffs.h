// Answers to GetAttack and BeforeDamage. None knows of another, and the contracts say which
// component each needs.
#ifndef EVENTBUS_EXAMPLES_ARENA_SYSTEMS_BUFFS_H_
#define EVENTBUS_EXAMPLES_ARENA_SYSTEMS_BUFFS_H_

#include "examples/arena/world.h"

namespace arena {

struct Gear {
  static void Sharpen(GetAttack& attack, Context<GetAttack>& context) {
    attack.amount().Add(context.Get<Weapon>()->bonus());
  }

  static void Block(BeforeDamage& damage, Context<BeforeDamage>& context) {
    if (damage.blow() == Blow::FIRE) return;
    Shield& shield = *context.Get<Shield>();
    shield.set_strikes((shield.strikes() + 1) % kStrikesPerBlock);
    if (shield.strikes() == 0) context.Consume();
  }

  static void Absorb(BeforeDamage& damage, Context<BeforeDamage>& context) {
    if (damage.blow() != Blow::FIRE) damage.amount().PostAdd(-context.Get<Armor>()->points());
  }
};

// The factors are exact in binary, so nothing is rounded until the end, whatever a compiler fuses.
struct Auras {
  static void Inspire(GetAttack& attack) { attack.amount().Multiply(1.25); }
  static void Enrage(GetAttack& attack) { attack.amount().Multiply(2); }
  static void Protect(BeforeDamage& damage) { damage.amount().Multiply(0.5); }
};

}  // namespace arena

#endif  // EVENTBUS_EXAMPLES_ARENA_SYSTEMS_BUFFS_H_
