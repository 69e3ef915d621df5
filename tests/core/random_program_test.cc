// Random programs, which also act from inside listeners, give the same calls on the bus as on the
// reference. EVENTBUS_SEEDS sets how many are run.

#include <array>
#include <cstdlib>
#include <deque>
#include <map>
#include <memory>
#include <random>
#include <vector>

#include "eventbus/hold.h"
#include "tests/bus_test.h"
#include "tests/core/events.eventbus.h"
#include "tests/core/reference_bus.h"

namespace eventbus {
namespace {

using namespace ::test;  // NOLINT(google-build-using-namespace)

using reference::Reply;

// The real bus behind the reference's interface.
class RealBus {
 public:
  explicit RealBus(reference::Callback callback) : callback_(std::move(callback)) {}

  bool Create(int parent) {
    const Entity entity = bus_.CreateEntity(At(parent));
    if (entity) numbers_[entity] = static_cast<int>(entities_.size());
    entities_.push_back(entity ? entity : kDead);
    return static_cast<bool>(entity);
  }

  bool SetParent(int child, int parent) { return bus_.SetParent(At(child), At(parent)); }
  bool Destroy(int root) { return bus_.Destroy(At(root)); }

  void Subscribe(const reference::Terms& terms) {
    const Where on = terms.on >= 0                     ? At(terms.on)
                     : terms.on == reference::kBusWide ? kAnywhere
                                                       : kGlobalOnly;
    const SubscribeOptions options{
        .on = on, .priority = terms.priority, .once = terms.once, .immediate = terms.immediate};
    const auto& entry = entries_.emplace_back(this, static_cast<int>(handles_.size()), terms.type);
    handles_.push_back(WithType(terms.type, [&]<class E>() {
      // Each of the places that a callable can live.
      if (entry.number % 3 == 0)
        return E::template Subscribe<&Entry::Hear<E>>(bus_, options, entry);
      if (entry.number % 3 == 1) {
        return E::Subscribe(bus_, options,
                            [entry](const E& e, Context<E>& c) { entry.Hear(e, c); });
      }
      return E::Subscribe(bus_, options,
                          [own = std::make_unique<Entry>(entry)](const E& e, Context<E>& c) {
                            own->Hear(e, c);
                            EXPECT_GE(own->number, 0);
                          });
    }));
  }

  void Unsubscribe(int listener) { handles_[listener].Unsubscribe(); }
  void SetPaused(int i, bool paused) { paused ? handles_[i].Pause() : handles_[i].Resume(); }
  bool Active(int listener) const { return handles_[listener].active(); }

  bool Send(reference::Type type, int target) {
    return WithType(type, [&]<class E>() {
      return (target < 0 ? E::Send(bus_) : E::Send(bus_, At(target))).consumed();
    });
  }

  bool Post(reference::Type type, int target) {
    return WithType(
        type, [&]<class E>() { return target < 0 ? E::Post(bus_) : E::Post(bus_, At(target)); });
  }

  int Flush() { return static_cast<int>(bus_.Flush()); }

  void Hold(const std::function<void()>& body) {
    const eventbus::Hold hold(bus_);
    body();
  }

 private:
  struct Entry {
    Entry(RealBus* owner, int listener, reference::Type of)
        : real(owner), number(listener), type(of) {}

    template <class E>
    void Hear(const E& /*event*/, Context<E>& context) const {
      const Reply reply = real->callback_(number, type, real->numbers_.at(context.target()),
                                          real->numbers_.at(context.current()));
      if constexpr (E::kTraits.bubbles) {
        if (reply == Reply::kStop) context.StopPropagation();
        if (reply == Reply::kStopImmediately) context.StopImmediatePropagation();
      }
      if constexpr (E::kTraits.consumable) {
        if (reply == Reply::kConsume) context.Consume();
      }
    }

    RealBus* real;
    int number;
    reference::Type type;
  };

  static constexpr Entity kDead = Entity::FromBits(0xffff'ffff);

  template <class F>
  static auto WithType(reference::Type type, F f) -> decltype(f.template operator()<Ping>()) {
    if (type == reference::kPing) return f.template operator()<Ping>();
    if (type == reference::kAlarm) return f.template operator()<Alarm>();
    if (type == reference::kClick) return f.template operator()<Click>();
    return type == reference::kHit ? f.template operator()<Hit>() : f.template operator()<Burn>();
  }

  Entity At(int number) const { return number < 0 ? Entity{} : entities_[number]; }

  reference::Callback callback_;
  std::map<Entity, int> numbers_ = {{Entity{}, reference::kNoEntity}};
  std::vector<Entity> entities_;
  std::deque<Entry> entries_;
  Bus bus_{{.on_error = [](const Error& error) { ADD_FAILURE() << error.message(); }}};
  std::vector<Subscription> handles_;
};

// Draws each step from a seed, and logs all that it can observe.
template <class World>
class Program {
 public:
  explicit Program(unsigned seed) : random_(seed) {}

  std::vector<int> Run() {
    Create();
    for (int step = 0; step < 400; ++step) {
      fuel_ = 30;
      if (Below(25) == 0) {
        log_.push_back(world_.Flush());
      } else {
        Step();
      }
    }
    for (int i = 0; i < listeners_; ++i) log_.push_back(world_.Active(i));
    return log_;
  }

 private:
  int Below(int bound) { return static_cast<int>(random_() % static_cast<unsigned>(bound)); }
  int Recent(int count, int window) { return count - 1 - Below(std::min(count, window)); }
  int AnyEntity() { return Recent(entities_, entity_window_); }
  int EntityOrNone() { return Below(4) == 0 ? reference::kNoEntity : AnyEntity(); }
  reference::Type AnyType() {
    return static_cast<reference::Type>((first_type_ + Below(types_)) % reference::kTypes);
  }

  void Create() {
    log_.push_back(world_.Create(entities_ == 0 ? reference::kNoEntity : EntityOrNone()));
    ++entities_;
  }

  void Subscribe() {
    world_.Subscribe({.type = AnyType(),
                      .on = Below(4) == 0 ? reference::kBusWide : EntityOrNone(),
                      .priority = Below(priorities_),
                      .once = Below(8) == 0,
                      .immediate = Below(6) == 0});
    ++listeners_;
  }

  void Step() {
    if (fuel_-- <= 0) return;
    const int choice = Below(100);
    if (choice < 28 || listeners_ == 0) {
      for (int i = Below(20) == 0 ? Below(50) : 0; i >= 0; --i) Subscribe();
    } else if (choice < 50) {
      for (int i = Below(20) == 0 ? Below(100) : 0; i >= 0; --i)
        world_.Unsubscribe(Recent(listeners_, 100));
    } else if (choice < 54) {
      const int listener = Recent(listeners_, 50);
      world_.SetPaused(listener, Below(2) == 0);
    } else if (choice < 83) {
      const reference::Type type = AnyType();
      const int target = EntityOrNone();
      log_.push_back(choice < 78 ? world_.Send(type, target) : world_.Post(type, target));
    } else if (choice < 87) {
      world_.Hold([&] {
        for (int i = Below(6); i > 0; --i) Step();
      });
    } else if (choice < 94) {
      Create();
    } else {
      const int entity = AnyEntity();
      log_.push_back(choice < 96 ? world_.Destroy(entity)
                                 : world_.SetParent(entity, EntityOrNone()));
    }
  }

  Reply Hear(int listener, reference::Type type, int target, int current) {
    log_.insert(log_.end(), {listener, type, target, current});
    if (Below(10) == 0) world_.Unsubscribe(listener);
    while (Below(4) == 0) Step();
    const auto reply = static_cast<Reply>(Below(30) == 0 ? Below(4) : 0);
    const bool allowed = reply == Reply::kConsume ? type == reference::kClick : Bubbles(type);
    return allowed ? reply : Reply::kNothing;
  }

  std::mt19937 random_;
  // Each program has a temper of its own, so that some pile everything onto a few lists.
  int first_type_ = Below(reference::kTypes);
  int types_ = 1 + Below(reference::kTypes);
  int priorities_ = 1 << Below(4);
  int entity_window_ = 1 << Below(6);
  int entities_ = 0;
  int listeners_ = 0;
  int fuel_ = 0;
  std::vector<int> log_;
  World world_{[this](auto... arguments) { return Hear(arguments...); }};
};

TEST(RandomPrograms, MatchTheReferenceCallForCall) {
  const char* wanted = std::getenv("EVENTBUS_SEEDS");
  const unsigned seeds = wanted != nullptr ? static_cast<unsigned>(std::stoul(wanted)) : 40;
  for (unsigned seed = 0; seed < seeds; ++seed) {
    ASSERT_TRUE(Program<RealBus>(seed).Run() == Program<reference::Bus>(seed).Run()) << seed;
  }
}

}  // namespace
}  // namespace eventbus
