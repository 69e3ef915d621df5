// A world of a steady size, in which every kind of thing comes and goes in each frame.
#ifndef EVENTBUS_TESTS_CORE_SCALE_CHURN_H_
#define EVENTBUS_TESTS_CORE_SCALE_CHURN_H_

#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "eventbus/eventbus.h"
#include "tests/core/events.eventbus.h"
#include "tests/core/scale.eventbus.h"

namespace scale {

class Churn {
 public:
  explicit Churn(std::size_t population)
      : army_(bus_.Add<Unit>(bus_.CreateRoot())), actors_(population) {
    army_.Subscribe<Unit::HealthChanged>([this] { ++calls_; }).Detach();
    for (Actor& actor : actors_) Spawn(actor);
  }

  // Replaces a random actor, and returns whether the listeners were called as often as is right.
  bool Frame() {
    calls_ = 0;
    Actor& actor = actors_[random_() % actors_.size()];
    bus_.UnsubscribeOwner(&actor);
    army_.by_id().Remove(actor.id);
    Spawn(actor);

    const eventbus::GameId passing{++serial_};
    test::Pong::Subscribe(bus_, {.on = passing, .once = true}, [this] { ++calls_; }).Detach();
    test::Pong::Post(bus_, passing);
    eventbus::Poster poster = bus_.MakePoster();
    test::Ping::Post(poster, actor.unit->entity());
    NameOf(actor).Post(bus_, actor.unit->entity(), {std::string(200, 'x')});
    bus_.DestroyLater(bus_.CreateEntity(actor.unit->entity()));
    {
      const eventbus::Hold hold(bus_);
      actor.unit->followers().Add().set_health(1);
      test::Ping::Send(bus_, eventbus::NetId{static_cast<std::uint64_t>(actor.id)});
    }
    bus_.Flush();
    if (calls_ != 5) return false;
    if (++frames_ % 60 != 0) return true;
    test::Ping::Send(bus_);
    return calls_ == 5 + actors_.size();
  }

 private:
  struct Actor {
    int id = 0;
    Unit* unit = nullptr;
    eventbus::Subscription named;
  };

  static eventbus::Named NameOf(const Actor& actor) {
    return eventbus::Named("actor " + std::to_string(actor.id));
  }

  void Spawn(Actor& actor) {
    actor.id = static_cast<int>(++serial_);
    actor.unit = &army_.by_id().Add(actor.id);
    const eventbus::Entity entity = actor.unit->entity();
    const int priority = static_cast<int>(random_() % 1000);
    const auto count = [this] { ++calls_; };
    bus_.SetKey(entity, eventbus::NetId{serial_});
    test::Ping::Subscribe(bus_, {.on = entity, .priority = priority}, count).Detach();
    test::Say::Subscribe(bus_, {.priority = priority, .owner = &actor}, count).Detach();
    actor.named = NameOf(actor).Subscribe(bus_, {.with = eventbus::With<Unit>()}, count);
  }

  eventbus::Bus bus_;
  Unit& army_;
  std::vector<Actor> actors_;
  std::mt19937 random_;  // NOLINT(cert-msc51-cpp): every run is the same.
  std::uint64_t serial_ = 0;
  std::uint64_t frames_ = 0;
  std::size_t calls_ = 0;
};

}  // namespace scale

#endif  // EVENTBUS_TESTS_CORE_SCALE_CHURN_H_
