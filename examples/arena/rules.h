// The numbers that the game is played by.
#ifndef EVENTBUS_EXAMPLES_ARENA_RULES_H_
#define EVENTBUS_EXAMPLES_ARENA_RULES_H_

#include <array>
#include <cstddef>
#include <string_view>

#include "examples/arena/schema/events.eventbus.h"

namespace arena {

// Goes up with any change that gives the same input another outcome.
constexpr std::string_view kRules = "arena 1";

constexpr int kFieldWidth = 64;
constexpr int kFieldHeight = 32;

// An army lines up as two rows of squads, in this order, and a squad as a block of units.
constexpr std::array kOrderOfBattle = {Role::PIKEMAN, Role::KNIGHT, Role::KNIGHT,  Role::PIKEMAN,
                                       Role::ARCHER,  Role::ARCHER, Role::PIKEMAN, Role::ARCHER};
constexpr int kSquads = kOrderOfBattle.size();
constexpr int kLanes = kSquads / 2;
constexpr int kRanks = 4;
constexpr int kFiles = 6;
constexpr int kSquadSize = kRanks * kFiles;

constexpr int kFullHealth = 100;
constexpr int kStrikesPerBlock = 4;  // A shield stops one strike in this many.
constexpr int kFireballDamage = 70;
constexpr int kFireballRadius = 3;
constexpr int kEnchantmentTicks = 70;

struct Training {
  std::string_view name;
  Blow blow;
  int attack;
  int reach;   // In cells.
  int sight;   // How far it looks for a foe.
  int reload;  // Ticks of rest after a strike.
  int pace;    // And after a step.
};

constexpr Training TrainingOf(Role role) {
  constexpr std::array<Training, 3> kByRole = {{
      {"knights", Blow::SLASH, /*attack=*/10, /*reach=*/1, /*sight=*/5, /*reload=*/5, /*pace=*/1},
      {"pikemen", Blow::THRUST, /*attack=*/9, /*reach=*/2, /*sight=*/4, /*reload=*/7, /*pace=*/2},
      {"archers", Blow::ARROW, /*attack=*/7, /*reach=*/9, /*sight=*/9, /*reload=*/14, /*pace=*/2},
  }};
  return kByRole[static_cast<std::size_t>(role)];
}

constexpr std::size_t IndexOf(Side side) { return static_cast<std::size_t>(side); }
constexpr Side FoeOf(Side side) { return side == Side::BLUE ? Side::RED : Side::BLUE; }
constexpr std::string_view NameOf(Side side) { return side == Side::BLUE ? "Blue" : "Red"; }

// The column that lies `distance` from a side's own edge.
constexpr int FromEdge(Side side, int distance) {
  return side == Side::BLUE ? distance : kFieldWidth - 1 - distance;
}

}  // namespace arena

#endif  // EVENTBUS_EXAMPLES_ARENA_RULES_H_
