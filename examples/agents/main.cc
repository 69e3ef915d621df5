// Stopping one agent of several: an event sent to an object's address reaches only that object.

#include <iostream>
#include <string>
#include <string_view>
#include <utility>

#include "eventbus/eventbus.h"

namespace {

constexpr eventbus::Named kStop("Stop");

class Agent {
 public:
  Agent(eventbus::Bus& bus, std::string name) : name_(std::move(name)) {
    listening_.Add(kStop.Subscribe<&Agent::StopAi>(bus, {.on = this}, this));
    listening_.Add(kStop.Subscribe<&Agent::StopAnimator>(bus, {.on = this}, this));
  }

 private:
  void StopAi(std::string_view why) { std::cout << name_ << " stops: " << why << "\n"; }
  void StopAnimator() { std::cout << name_ << " stands still\n"; }

  std::string name_;
  eventbus::Subscriptions listening_;  // They end with the agent.
};

}  // namespace

int main() {
  eventbus::Bus bus;
  Agent alice(bus, "Alice");
  Agent bob(bus, "Bob");
  auto audio = kStop.Subscribe(bus, {.on = &bob}, [] { std::cout << "Bob falls silent\n"; });

  kStop.Send(bus, &alice, {"an alarm"});
  kStop.Send(bus, &bob, {"a locked door"});

  {
    Agent carol(bus, "Carol");
    kStop.Post(bus, &carol, {"never heard"});
  }
  bus.Flush();  // Carol has gone, and so have her listeners.

  std::cout << "-- everyone\n";
  kStop.Send(bus, {"the game is over"});
}
