// Why was the damage 37? A tracer says. Give a file's name to get a trace for Perfetto too.

#include <fstream>
#include <iostream>

#include "duel.eventbus.h"
#include "eventbus/tracer.h"

namespace {

using duel::BeforeDamage;
using duel::DoDamage;
using duel::Health;
using eventbus::Bus;
using eventbus::Entity;

void Hurt(const DoDamage& hit, eventbus::Context<DoDamage>& context) {
  Bus& bus = context.bus();
  auto asked = BeforeDamage::Send(bus, context.target(), {hit.amount(), hit.type()});
  if (asked.consumed()) return;
  Health& health = *Health::Get(bus, context.target());
  health.set_points(health.points() - asked.amount().result());
}

void Curse(Bus& bus, Entity on) {
  const auto burn = [](BeforeDamage& e) {
    e.amount().Add(5);
    e.set_type("fire");
  };
  BeforeDamage::Subscribe(bus, {.on = on}, burn).Detach();
  BeforeDamage::Subscribe(bus, {.on = on}, [](auto& e) { e.amount().Multiply(1.6); }).Detach();
}

void WearArmor(Bus& bus, Entity on) {
  BeforeDamage::Subscribe(bus, {.on = on}, [](auto& e) { e.amount().PostAdd(-3); }).Detach();
}

void RaiseShield(Bus& bus, Entity on) {
  const auto block = [](const BeforeDamage&, auto& context) { context.Consume(); };
  BeforeDamage::Subscribe(bus, {.on = on, .priority = 200, .once = true}, block).Detach();
}

}  // namespace

int main(int argc, char** argv) {
  Bus bus;
  const Entity knight = bus.EntityFor(eventbus::GameId{7});
  bus.Add<Health>(knight, {.points = 100});
  DoDamage::Subscribe(bus, Hurt).Detach();
  Curse(bus, knight);
  WearArmor(bus, knight);

  eventbus::Tracer tracer(bus);
  DoDamage::Send(bus, knight, {.amount = 20, .type = "slash"});
  RaiseShield(bus, knight);
  DoDamage::Post(bus, knight, {.amount = 8, .type = "pierce"});
  bus.Flush();
  tracer.WriteLog(std::cout, {.times = false});
  if (argc > 1) {
    std::ofstream file(argv[1]);
    tracer.WriteJson(file);
    if (!file.flush()) {
      std::cerr << "cannot write " << argv[1] << '\n';
      return 1;
    }
    tracer.WriteStats(std::cout);
  }

  std::cout << '\n';
  RaiseShield(bus, knight);
  for (const auto& listener : eventbus::ListenersOf<BeforeDamage>(bus, knight)) {
    std::cout << listener << '\n';
  }

  std::cout << '\n';
  const DoDamage hit({.amount = 20, .type = "slash"});
  std::cout << hit << '\n' << eventbus::ToText(hit) << '\n';
}
