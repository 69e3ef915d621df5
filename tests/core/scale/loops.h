// A runaway by every way of sending, and how much stack it takes.
#ifndef EVENTBUS_TESTS_CORE_SCALE_LOOPS_H_
#define EVENTBUS_TESTS_CORE_SCALE_LOOPS_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "eventbus/eventbus.h"
#include "tests/core/events.eventbus.h"
#include "tests/core/scale.eventbus.h"

namespace scale {

// Lives on the stack that it measures.
class Runaway {
 public:
  // `crowd` listeners run ahead of the one that loops, at each level.
  explicit Runaway(int crowd) : crowd_(crowd) {}

  // Whether it got as deep as the default allows, and was reported once.
  bool was_stopped() const {
    return levels_ + 1 >= eventbus::BusOptions{}.max_depth && errors_ == 1;
  }
  std::size_t stack_bytes() const { return top_ - bottom_; }

  // Has a listener of `event` call `send`, and calls it once to begin.
  template <class Event, class Send>
  void Loop(const Event& event, const eventbus::SubscribeOptions& options, Send send) {
    // Neighbours of one type would share a thunk.
    for (int i = 0; i < crowd_; ++i) {
      (i % 2 == 0 ? event.Subscribe(bus, options, [] {}) : event.Subscribe(bus, options, [] {
      })).Detach();
    }
    const auto again = [this, send] {
      NoteLevel();
      send(*this);
    };
    event.Subscribe(bus, options, again).Detach();
    send(*this);
  }

  // Listens to a bubbling event on more levels than a plain send takes.
  template <class E>
  void ListenOnAncestors() {
    eventbus::Entity top = entity;
    for (int i = 0; i < 12; ++i) {
      const eventbus::Entity below = std::exchange(top, bus.CreateEntity());
      bus.SetParent(below, top);
      E::Subscribe(bus, {.on = top}, [] {}).Detach();
    }
  }

  eventbus::Bus bus{{.on_error = [this](const eventbus::Error&) { ++errors_; }}};
  eventbus::Entity entity = bus.EntityFor(eventbus::GameId{1});
  Unit& unit = bus.Add<Unit>(entity);

 private:
  EVENTBUS_NOINLINE void NoteLevel() {
    const volatile char here = 0;
    bottom_ = std::min(bottom_, reinterpret_cast<std::uintptr_t>(&here));
    ++levels_;
  }

  int crowd_;
  int errors_ = 0;
  std::uint32_t levels_ = 0;
  std::uintptr_t top_ = reinterpret_cast<std::uintptr_t>(this);
  std::uintptr_t bottom_ = top_;
};

struct Way {
  const char* name;
  void (*run)(Runaway& r);
};

template <class E>
constexpr eventbus::Subscribable<E> kEvent;

inline constexpr Way kWays[] = {
    {"global",
     [](Runaway& loop) {
       loop.Loop(kEvent<test::Ping>, {}, [](Runaway& r) { test::Ping::Send(r.bus); });
     }},
    {"targeted",
     [](Runaway& loop) {
       loop.Loop(kEvent<test::Ping>, {.on = loop.entity},
                 [](Runaway& r) { test::Ping::Send(r.bus, r.entity); });
     }},
    {"interleaved",
     [](Runaway& loop) {
       for (const int priority : {eventbus::kHigh, eventbus::kLow}) {
         test::Ping::Subscribe(loop.bus, {.priority = priority}, [] {}).Detach();
       }
       loop.Loop(kEvent<test::Ping>, {.on = loop.entity},
                 [](Runaway& r) { test::Ping::Send(r.bus, r.entity); });
     }},
    {"collector",
     [](Runaway& loop) {
       loop.Loop(kEvent<test::Price>, {},
                 [](Runaway& r) { return test::Price::Send(r.bus, r.entity).consumed(); });
     }},
    {"filtered",
     [](Runaway& loop) {
       loop.Loop(kEvent<test::Ping>, {.with = eventbus::With<Unit>()},
                 [](Runaway& r) { test::Ping::Send(r.bus, r.entity); });
     }},
    {"bubbling",
     [](Runaway& loop) {
       loop.Loop(kEvent<test::Alarm>, {.on = loop.entity},
                 [](Runaway& r) { test::Alarm::Send(r.bus, r.entity); });
     }},
    {"bubbling_far",
     [](Runaway& loop) {
       loop.ListenOnAncestors<test::Alarm>();
       loop.Loop(kEvent<test::Alarm>, {.on = loop.entity},
                 [](Runaway& r) { test::Alarm::Send(r.bus, r.entity); });
     }},
    {"key",
     [](Runaway& loop) {
       loop.Loop(kEvent<test::Ping>, {.on = loop.entity},
                 [](Runaway& r) { test::Ping::Send(r.bus, eventbus::GameId{1}); });
     }},
    {"base",
     [](Runaway& loop) {
       loop.Loop(kEvent<test::Hit>, {}, [](Runaway& r) { test::Inferno::Send(r.bus); });
     }},
    {"base_bubbling_from_a_key",
     [](Runaway& loop) {
       loop.Loop(kEvent<test::Hit>, {.on = loop.entity},
                 [](Runaway& r) { test::Inferno::Send(r.bus, eventbus::GameId{1}); });
     }},
    {"named",
     [](Runaway& loop) {
       loop.Loop(eventbus::Named("echo"), {},
                 [](Runaway& r) { eventbus::Named("echo").Send(r.bus, {1, "two"}); });
     }},
    {"named_to_a_key",
     [](Runaway& loop) {
       loop.Loop(eventbus::Named("echo"), {.on = loop.entity},
                 [](Runaway& r) { eventbus::Named("echo").Send(r.bus, eventbus::GameId{1}); });
     }},
    {"global_to_entities",
     [](Runaway& loop) {
       loop.Loop(kEvent<test::Ping>, {.on = loop.entity},
                 [](Runaway& r) { test::Ping::Send(r.bus); });
     }},
    {"subscribing",
     [](Runaway& loop) {
       loop.Loop(kEvent<test::Ping>, {}, [](Runaway& r) {
         const auto first = test::Ping::Subscribe(r.bus, {.priority = 200, .once = true}, [] {});
         test::Ping::Send(r.bus);
       });
     }},
    {"immediate_in_a_hold",
     [](Runaway& loop) {
       const eventbus::Hold hold(loop.bus);
       loop.Loop(kEvent<test::Alarm>, {.on = loop.entity, .immediate = true},
                 [](Runaway& r) { test::Alarm::Send(r.bus, r.entity); });
     }},
    // A change by the listener of another waits its turn, so changes alone never nest.
    {"field_changes",
     [](Runaway& loop) {
       loop.unit.Subscribe<Unit::HealthChanged>([] {}).Detach();
       loop.Loop(kEvent<test::Ping>, {}, [](Runaway& r) {
         r.unit.set_health(r.unit.health() + 1);
         test::Ping::Send(r.bus);
       });
     }},
    {"destroying",
     [](Runaway& loop) {
       loop.Loop(kEvent<eventbus::BeforeDestroy>, {},
                 [](Runaway& r) { r.bus.Destroy(r.bus.CreateEntity()); });
     }},
};

// Alone; behind as many as one chain of thunks takes; and behind many chains.
inline constexpr int kCrowds[] = {0, eventbus::detail::kShortChain - 1, 40};

}  // namespace scale

#endif  // EVENTBUS_TESTS_CORE_SCALE_LOOPS_H_
