// The code of README.md and docs/guide.md, one function for each section.

#include <iostream>
#include <thread>

#include "combat.eventbus.h"
#include "eventbus/hold.h"

namespace {

using combat::BeforeDamage;
using combat::DoDamage;
using combat::OnDamaged;

struct Hud {
  void Show(const OnDamaged& e) const { std::cout << name << " shows " << e.amount() << "\n"; }

  const char* name = "the HUD";
};

void FirstFlow() {
  eventbus::Bus bus;
  eventbus::Entity knight = bus.CreateEntity();

  auto armor = BeforeDamage::Subscribe(bus, {.on = knight}, [](BeforeDamage& e) {
    if (e.type() == "pierce") e.amount().PostAdd(-2);
  });
  auto health = DoDamage::Subscribe(bus, [&](const DoDamage& e, auto& context) {
    auto asked =
        BeforeDamage::Send(bus, context.target(), {.amount = e.amount(), .type = e.type()});
    if (asked.consumed()) return;
    OnDamaged::Send(bus, context.target(), {.amount = asked.amount().result()});
  });
  auto log = OnDamaged::Subscribe(bus, [](const OnDamaged& e) { std::cout << e.amount() << "\n"; });

  DoDamage::Send(bus, knight, {.amount = 10, .type = "pierce"});  // Prints 8.
}

void Listening(eventbus::Bus& bus) {
  Hud hud;
  eventbus::Subscriptions all;
  all.Add(OnDamaged::Subscribe<&Hud::Show>(bus, hud));
  all.Add(OnDamaged::Subscribe(bus, {.priority = eventbus::kHigh, .once = true},
                               [] { std::cout << "first blood\n"; }));
  OnDamaged::Send(bus, {.amount = 1});
  OnDamaged::Send(bus, {.amount = 2});
}

void Bubbling(eventbus::Bus& bus) {
  eventbus::Entity squad = bus.CreateEntity();
  eventbus::Entity scout = bus.CreateEntity(squad);
  OnDamaged::Subscribe(bus, {.on = squad}, [](const OnDamaged&, auto& context) {
    if (context.target() != context.current()) std::cout << "one of the squad is hurt\n";
  }).Detach();
  OnDamaged::Send(bus, scout, {.amount = 3});
  bus.Destroy(squad);  // With the scout, and the listener.
}

void Keys(eventbus::Bus& bus) {
  auto boss =
      OnDamaged::Subscribe(bus, {.on = eventbus::GameId{42}}, [] { std::cout << "roar\n"; });
  auto all = OnDamaged::Subscribe(bus, [](const OnDamaged&, eventbus::Context<OnDamaged>& context) {
    if (auto id = context.key<eventbus::GameId>()) std::cout << id->value << " is hurt\n";
  });
  OnDamaged::Send(bus, eventbus::GameId{42}, {.amount = 4});
  OnDamaged::Send(bus, eventbus::GameId{7}, {.amount = 4});  // Only `all` hears it.
}

void Later(eventbus::Bus& bus) {
  Hud hud{"the next frame"};
  auto show = OnDamaged::Subscribe<&Hud::Show>(bus, hud);

  OnDamaged::Post(bus, {.amount = 5});
  std::thread physics(
      [poster = bus.MakePoster()]() mutable { OnDamaged::Post(poster, {.amount = 6}); });
  physics.join();
  bus.Flush();  // Once a frame.

  {
    eventbus::Hold hold(bus);
    OnDamaged::Send(bus, {.amount = 7});
    std::cout << "nothing yet\n";
  }  // Heard here.
}

}  // namespace

int main() {
  FirstFlow();
  eventbus::Bus bus(
      {.on_error = [](const eventbus::Error& e) { std::cout << e.message() << "\n"; }});
  Listening(bus);
  Bubbling(bus);
  Keys(bus);
  Later(bus);
  auto echo = DoDamage::Subscribe(bus, [&] { DoDamage::Send(bus); });
  DoDamage::Send(bus);
}
