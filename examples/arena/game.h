// The simulation: a world, and the systems that are connected to it. It reads no clock and no
// device, so a seed and the input decide everything.
#ifndef EVENTBUS_EXAMPLES_ARENA_GAME_H_
#define EVENTBUS_EXAMPLES_ARENA_GAME_H_

#include <cstdint>

#include "examples/arena/schema/systems.eventbus.h"
#include "examples/arena/systems/barracks.h"
#include "examples/arena/systems/buffs.h"
#include "examples/arena/systems/magic.h"
#include "examples/arena/systems/sounds.h"
#include "examples/arena/systems/tactics.h"
#include "examples/arena/systems/tally.h"
#include "examples/arena/systems/wounds.h"
#include "examples/arena/world.h"

namespace arena {

class Game {
 public:
  Game(Bus& bus, std::uint64_t seed) : world_{bus, bus.Add<Battle>(bus.CreateRoot()), Dice(seed)} {
    systems_.Add(BarracksSystem::Connect(bus, barracks_));
    systems_.Add(TacticsSystem::Connect(bus, tactics_));
    systems_.Add(MagicSystem::Connect(bus, magic_));
    systems_.Add(HealthSystem::Connect(bus, wounds_));
    systems_.Add(GearSystem::Connect(bus, gear_));
    systems_.Add(SoundSystem::Connect(bus, sounds_));
    for (const Side side : {Side::BLUE, Side::RED}) {
      Army& army = world_.battle.armies().Add({.side = side});
      systems_.Add(TallySystem::Connect(bus, tally_, {.on = army.entity()}));
      for (int number = 0; number < kSquads; ++number) Muster(army, number);
    }
  }

  void Tick() {
    world_.battle.set_tick(world_.battle.tick() + 1);
    OnTick::Send(world_.bus);
    world_.bus.Flush();
  }

  const Battle& battle() const { return world_.battle; }
  std::uint64_t Hash() const { return HashOf(world_); }

 private:
  void Muster(Army& army, int number) {
    Bus& bus = world_.bus;
    const Side side = army.side();
    const int behind = number / kLanes * (kRanks + 2);
    const int y = (2 * (number % kLanes) + 1) * kFieldHeight / (2 * kLanes);
    Squad& squad = army.squads().Add({.side = side,
                                      .number = number,
                                      .role = kOrderOfBattle[number],
                                      .goal = {FromEdge(side, kFieldWidth / 2 - 2 - behind), y}});
    // A recording names a target by its key.
    bus.SetKey(squad.entity(), eventbus::GameId{IndexOf(side) * kSquads + number});
    if (squad.role() == Role::KNIGHT) bus.Add<Banner>(squad.entity());
    systems_.Add(AuraSystem::Connect(bus, auras_, {.on = squad.entity()}));
    systems_.Add(TallySystem::Connect(bus, tally_, {.on = squad.entity()}));
    barracks_.Deploy(squad, kSquadSize, {FromEdge(side, kFieldWidth / 4 - behind), y});
  }

  World world_;
  Barracks barracks_{world_};
  Tactics tactics_{world_};
  Magic magic_{world_};
  Wounds wounds_{world_.field};
  Sounds sounds_{world_.bus};
  Gear gear_;
  Auras auras_;
  Tally tally_;
  eventbus::Subscriptions systems_;
};

}  // namespace arena

#endif  // EVENTBUS_EXAMPLES_ARENA_GAME_H_
