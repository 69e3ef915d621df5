// What the systems work on, and the hash that stands for all of it.
#ifndef EVENTBUS_EXAMPLES_ARENA_WORLD_H_
#define EVENTBUS_EXAMPLES_ARENA_WORLD_H_

#include <cstdint>
#include <string>

#include "absl/strings/str_cat.h"
#include "eventbus/eventbus.h"
#include "eventbus/wire.h"
#include "examples/arena/dice.h"
#include "examples/arena/field.h"
#include "examples/arena/schema/state.eventbus.h"

namespace arena {

using eventbus::Bus;
using eventbus::Context;

struct World {
  Bus& bus;
  Battle& battle;
  Dice dice;
  Field field{};
};

template <class... Component>
void AppendComponents(const eventbus::Model& owner, std::string& bytes) {
  const auto append = [&bytes](const auto* component) {
    bytes += component != nullptr ? '+' : '-';
    if (component != nullptr) eventbus::EncodeTo(component->Snapshot(), bytes);
  };
  (append(Component::Get(owner.bus(), owner.entity())), ...);
}

// Of the dice, the tree and every component. Protobuf's bytes are the same on every platform.
inline std::uint64_t HashOf(const World& world) {
  std::string bytes = absl::StrCat(world.dice.Peek(), eventbus::Encode(world.battle.Snapshot()));
  for (const Army& army : world.battle.armies()) {
    for (const Squad& squad : army.squads()) {
      AppendComponents<Banner, Fury, Ward>(squad, bytes);
      for (const Unit& unit : squad.units()) {
        AppendComponents<Health, Weapon, Armor, Shield>(unit, bytes);
      }
    }
  }
  return eventbus::IdOf(bytes);  // FNV-1a.
}

}  // namespace arena

#endif  // EVENTBUS_EXAMPLES_ARENA_WORLD_H_
