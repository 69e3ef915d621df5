// Chooses a sound for what happens.
#ifndef EVENTBUS_EXAMPLES_ARENA_SYSTEMS_SOUNDS_H_
#define EVENTBUS_EXAMPLES_ARENA_SYSTEMS_SOUNDS_H_

#include "examples/arena/world.h"

namespace arena {

class Sounds {
 public:
  explicit Sounds(Bus& bus) : bus_(bus) {}

  void Hit(const OnDamaged& damage) {
    if (damage.blow() != Blow::FIRE) Cue(damage.blow() == Blow::ARROW ? "thwip" : "clang");
  }
  void Cry() { Cue("argh"); }
  void Chant(const OnCast& cast) { Cue(cast.spell() == Spell::FIREBALL ? "boom" : "chime"); }
  void BlowHorn() { Cue("horn"); }

 private:
  void Cue(const char* cue) { DoPlaySound::Post(bus_, {.cue = cue}); }

  Bus& bus_;
};

}  // namespace arena

#endif  // EVENTBUS_EXAMPLES_ARENA_SYSTEMS_SOUNDS_H_
