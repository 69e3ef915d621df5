// A short seeded battle. No system knows another: they share only the events of combat.proto.

#include <algorithm>
#include <iostream>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "combat.eventbus.h"

namespace {

using combat::BeforeDamage;
using combat::DoDamage;
using combat::OnDamaged;
using combat::OnDefeated;
using eventbus::Bus;
using eventbus::Entity;

struct Fighter {
  std::string name;
  float health;
  float strength;
  std::string weapon;
};

using Fighters = std::map<Entity, Fighter>;

// Owns the flow of damage: it asks who has anything to say, applies the answer, and tells the
// world.
class HealthSystem {
 public:
  HealthSystem(Bus& bus, Fighters& fighters)
      : fighters_(fighters), subscription_(DoDamage::Subscribe<&HealthSystem::Hurt>(bus, *this)) {}

 private:
  void Hurt(const DoDamage& damage, eventbus::Context<DoDamage>& context) {
    Bus& bus = context.bus();
    const Entity victim = context.target();
    if (!bus.IsAlive(victim)) return;
    const auto asked =
        BeforeDamage::Send(bus, victim, {.amount = damage.amount(), .type = damage.type()});
    if (asked.consumed()) return;
    float& health = fighters_.at(victim).health;
    health -= std::min(health, asked.amount().result());
    OnDamaged::Send(bus, victim, {.amount = asked.amount().result(), .health_left = health});
    if (health > 0) return;
    OnDefeated::Send(bus, victim);
    bus.Destroy(victim);
  }

  Fighters& fighters_;
  eventbus::Subscription subscription_;
};

// Equipment listens on its wearer, and lasts as long as the wearer does.
void WearArmour(Bus& bus, Entity wearer) {
  BeforeDamage::Subscribe(bus, {.on = wearer}, [](BeforeDamage& damage) {
    if (damage.type() != "pierce") return;
    damage.amount().PostAdd(-2);
    std::cout << "    BeforeDamage  armour takes 2 off\n";
  }).Detach();
}

void RaiseShield(Bus& bus, Entity bearer) {
  BeforeDamage::Subscribe(bus, {.on = bearer, .priority = eventbus::kCritical, .once = true},
                          [](BeforeDamage&, auto& context) {
                            context.Consume();
                            std::cout << "    BeforeDamage  the shield consumes it, and breaks\n";
                          })
      .Detach();
}

eventbus::Subscription RollCriticalHits(Bus& bus, std::mt19937& dice) {
  return BeforeDamage::Subscribe(bus, [&dice](BeforeDamage& damage) {
    if (dice() % 4 != 0) return;
    damage.amount().Multiply(2);
    std::cout << "    BeforeDamage  a critical hit doubles it\n";
  });
}

eventbus::Subscriptions Narrate(Bus& bus, const Fighters& fighters) {
  const auto name = [&fighters](Entity entity) { return fighters.at(entity).name; };
  eventbus::Subscriptions all;
  all.Add(DoDamage::Subscribe(
      bus, {.priority = eventbus::kCritical}, [=](const DoDamage& e, auto& context) {
        if (!context.bus().IsAlive(context.target())) return;
        std::cout << "  DoDamage        " << name(e.attacker()) << " hits "
                  << name(context.target()) << " for " << e.amount() << " (" << e.type() << ")\n";
      }));
  all.Add(OnDamaged::Subscribe(bus, [=](const OnDamaged& e, auto& context) {
    std::cout << "    OnDamaged     " << name(context.target()) << " loses " << e.amount()
              << " and has " << e.health_left() << " left\n";
  }));
  return all;
}

struct Team {
  std::string name;
  Entity entity;
  std::vector<Entity> members{};
};

// A defeat bubbles up from the fighter to the team.
eventbus::Subscription KeepRoll(Bus& bus, Team& team, const Fighters& fighters) {
  return OnDefeated::Subscribe(bus, {.on = team.entity}, [&](const OnDefeated&, auto& context) {
    std::erase(team.members, context.target());
    std::cout << "    OnDefeated    the " << team.name << " lose "
              << fighters.at(context.target()).name << "\n";
  });
}

// A team's blows are all aimed before any lands, so one may find its target already defeated.
void Attack(Bus& bus, const Team& attackers, const Team& defenders, const Fighters& fighters,
            std::mt19937& dice) {
  if (defenders.members.empty()) return;
  for (const Entity attacker : attackers.members) {
    const Fighter& fighter = fighters.at(attacker);
    DoDamage::Post(bus, defenders.members[dice() % defenders.members.size()],
                   {.amount = fighter.strength, .type = fighter.weapon, .attacker = attacker});
  }
  bus.Flush();
}

}  // namespace

int main() {
  Bus bus;
  std::mt19937 dice(11);
  Fighters fighters;
  Team knights{"knights", bus.CreateEntity()};
  Team raiders{"raiders", bus.CreateEntity()};
  const auto enlist = [&](Team& team, const Fighter& fighter) {
    const Entity entity = team.members.emplace_back(bus.CreateEntity(team.entity));
    fighters.emplace(entity, fighter);
    return entity;
  };
  WearArmour(bus, enlist(knights, {"the paladin", 30, 9, "slash"}));
  RaiseShield(bus, enlist(knights, {"the squire", 16, 5, "slash"}));
  enlist(raiders, {"the archer", 18, 7, "pierce"});
  enlist(raiders, {"the brute", 26, 8, "crush"});

  const HealthSystem health(bus, fighters);
  const auto luck = RollCriticalHits(bus, dice);
  const auto narrator = Narrate(bus, fighters);
  const auto knights_roll = KeepRoll(bus, knights, fighters);
  const auto raiders_roll = KeepRoll(bus, raiders, fighters);

  for (int round = 1; !knights.members.empty() && !raiders.members.empty(); ++round) {
    std::cout << "Round " << round << "\n";
    Attack(bus, knights, raiders, fighters, dice);
    Attack(bus, raiders, knights, fighters, dice);
  }
  std::cout << "The " << (knights.members.empty() ? raiders : knights).name << " win.\n";
}
