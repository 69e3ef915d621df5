// A lap counter with masks: each car's display hears its own laps, and all hear the flag.

#include <iostream>
#include <string>
#include <string_view>

#include "eventbus/eventbus.h"

namespace {

constexpr eventbus::Named kNextLap("next_lap");
constexpr eventbus::Named kFlag("flag");

class Display {
 public:
  Display(eventbus::Bus& bus, eventbus::Mask car) : name_("car " + std::to_string(car.value)) {
    listening_.Add(kNextLap.Subscribe<&Display::OnNextLap>(bus, {.on = car}, this));
    listening_.Add(kFlag.Subscribe<&Display::OnFlag>(bus, {.on = car}, this));
  }

 private:
  void OnNextLap() { std::cout << name_ << " is on lap " << ++lap_ << "\n"; }
  void OnFlag(std::string_view colour) { std::cout << name_ << " sees " << colour << "\n"; }

  std::string name_;
  int lap_ = 1;
  eventbus::Subscriptions listening_;
};

}  // namespace

int main() {
  eventbus::Bus bus;
  Display seven(bus, eventbus::Mask{7});
  Display forty_two(bus, eventbus::Mask{42});

  // With no mask a listener hears every car, and can ask which one it was.
  auto timing = kNextLap.Subscribe(bus, [](double seconds, eventbus::BasicContext& context) {
    const eventbus::Mask car = *context.key<eventbus::Mask>();
    std::cout << "  timing: car " << car.value << " took " << seconds << " s\n";
  });

  kNextLap.Send(bus, eventbus::Mask{42}, {61.5});
  kNextLap.Send(bus, eventbus::Mask{7}, {63});
  kFlag.Send(bus, eventbus::Mask{7}, {"blue"});
  kNextLap.Send(bus, eventbus::Mask{42}, {59.25});
  kFlag.Send(bus, {"the chequered flag"});  // A global event reaches every mask.
}
