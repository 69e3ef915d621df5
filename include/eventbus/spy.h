// Records events for a game's tests. Made for GoogleMock's matchers, but needs no test framework.
#ifndef EVENTBUS_SPY_H_
#define EVENTBUS_SPY_H_

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iomanip>
#include <limits>
#include <memory>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "eventbus/detail/observer.h"
#include "eventbus/detail/same_event.h"
#include "eventbus/eventbus.h"  // IWYU pragma: export

namespace eventbus {

// Field by field. A collector's number is its result, and whether it was consumed does not count.
template <AnyEvent E>
bool operator==(const E& a, const E& b) {
  return detail::SameEvents(a, b);
}

// Where an event went. It equals its entity, the key that it was sent to, or else kGlobalOnly.
class SpiedTarget {
 public:
  // NOLINTBEGIN(google-explicit-constructor)
  SpiedTarget(const Where& where) : SpiedTarget(where.entity().value_or(Entity{}), where.key()) {}
  SpiedTarget(Target auto target) : SpiedTarget(Where(target)) {}
  // NOLINTEND(google-explicit-constructor)
  SpiedTarget(Entity entity, std::optional<Key> key)
      : entity_(entity), key_(key && key->is_global() ? std::nullopt : key) {}

  Entity entity() const { return entity_; }  // Null in a global send, or if the key had none.
  const std::optional<Key>& key() const { return key_; }

  friend bool operator==(const SpiedTarget& a, const SpiedTarget& b) {
    if (a.entity_ && b.entity_) return a.entity_ == b.entity_;
    return a.key_ == b.key_ && (a.key_ || a.entity_ == b.entity_);
  }

  // As the console spells it.
  friend std::ostream& operator<<(std::ostream& out, const SpiedTarget& target) {
    const Key key = target.key_.value_or(Mask{-1});
    if (const auto id = key.As<GameId>()) out << '@' << id->value;
    if (const auto id = key.As<NetId>()) out << "@net:" << id->value;
    if (const auto object = key.As<const void*>()) out << "@address:" << *object;
    if (const auto mask = key.As<Mask>(); mask && target.key_) out << "@mask:" << mask->value;
    if (!target.entity_) return target.key_ ? out : out << "@global";
    return out << (target.key_ ? " = @entity:" : "@entity:") << target.entity_.index() << '.'
               << target.entity_.generation();
  }

 private:
  Entity entity_;
  std::optional<Key> key_;
};

// A named event's arguments, with their own copies of the strings: `Payload{25, "potion"}`.
class Payload {
 public:
  Payload() = default;
  Payload(std::initializer_list<Value> values) : Payload(Arguments(values)) {}
  explicit Payload(Arguments arguments) : values_(arguments.begin(), arguments.end()) {
    for (Value& value : values_) {
      if (!value.Fits<std::string>()) continue;
      value = *strings_.emplace_back(std::make_shared<const std::string>(*value.As<std::string>()));
    }
  }

  std::size_t size() const { return values_.size(); }
  const Value& operator[](std::size_t index) const { return values_[index]; }

  friend bool operator==(const Payload& a, const Payload& b) {
    return std::ranges::equal(a.values_, b.values_, detail::SameValues);
  }

  friend std::ostream& operator<<(std::ostream& out, const Payload& payload) {
    out << '{';
    for (std::size_t i = 0; i < payload.size(); ++i) {
      std::visit([&](auto held) { Write(out << (i > 0 ? ", " : ""), held); }, payload[i].variant());
    }
    return out << '}';
  }

 private:
  static void Write(std::ostream& out, std::integral auto number) { out << number; }
  static void Write(std::ostream& out, bool flag) { out << (flag ? "true" : "false"); }
  static void Write(std::ostream& out, std::string_view text) { out << std::quoted(text); }
  static void Write(std::ostream& out, Entity entity) {
    entity ? out << SpiedTarget(entity) : out << "@null";
  }
  static void Write(std::ostream& out, double number) {
    const std::streamsize before = out.precision(std::numeric_limits<double>::max_digits10);
    (out << number).precision(before);
  }

  std::vector<Value> values_;
  std::vector<std::shared_ptr<const std::string>> strings_;  // Copies share them.
};

struct SpyOptions {
  Where on{};          // Keeps only what is on its way to a listener with this `on`.
  bool force = false;  // Makes a silent field of a model on that entity speak, to everyone.
};

// Records each E that is delivered while it lives, in the order in which the deliveries begin,
// whoever consumes or stops it. An event derived from E is recorded as an E. To the bus a spy is a
// bus-wide listener that does nothing, and either may outlive the other.
template <class E>
class Spy final : private detail::Observer {
  static constexpr bool kIsNamed = std::same_as<E, Named>;

 public:
  using Recorded = std::conditional_t<kIsNamed, Payload, E>;

  explicit Spy(Bus& bus, const SpyOptions& options = {})
    requires AnyEvent<E>
      : Spy(bus, options.on, detail::ChannelId::Of(E::kType), bus.Subscribe<E>([] {})) {
    if (options.force) forcing_ = bus.Subscribe<E>({.on = options.on, .force = true}, [] {});
  }

  Spy(Bus& bus, const Named& named, const SpyOptions& options = {})
    requires kIsNamed
      : Spy(bus, options.on, detail::HashedName(named.name()).channel(),
            named.Subscribe(bus, [] {})) {}

  ~Spy() override {
    if (detail::Core* core = core_.get()) core->RemoveObserver(*this);
  }

  // These three run in parallel. A collector is as its sender got it back.
  const std::vector<Recorded>& events() const { return events_; }
  const std::vector<SpiedTarget>& targets() const { return targets_; }
  const std::vector<bool>& consumed() const { return consumed_; }

  // For the matcher `Pair(target, event)`.
  std::vector<std::pair<SpiedTarget, Recorded>> sends() const {
    std::vector<std::pair<SpiedTarget, Recorded>> sends;
    for (std::size_t i = 0; i < events_.size(); ++i) sends.emplace_back(targets_[i], events_[i]);
    return sends;
  }

  void Clear() {
    events_.clear();
    targets_.clear();
    consumed_.clear();
    running_.clear();
  }

 private:
  struct Running {
    const detail::Delivery* delivery;
    const void* event;
    std::size_t index;  // Of its record.
  };

  Spy(Bus& bus, const Where& on, detail::ChannelId channel, Subscription listener)
      : bus_(bus),
        core_(detail::DispatcherOf(bus).core->Ref()),
        on_(on),
        channel_(channel),
        listener_(std::move(listener)) {
    core_.get()->AddObserver(*this);
  }

  bool Watches(std::uint64_t channel_id) const override { return channel_id == channel_.id; }

  void Undelivered(const detail::Envelope& envelope, detail::Pass /*pass*/,
                   detail::Fate fate) override {
    if (fate == detail::Fate::kUnheard) Record(envelope);  // After the game's UnsubscribeAll.
  }

  void BeforeDelivery(const detail::Envelope& envelope, detail::Pass pass,
                      const detail::Delivery& delivery) override {
    if (pass == detail::Pass::kImmediate || !Record(envelope)) return;
    running_.push_back({&delivery, EventIn(envelope), events_.size() - 1});
  }

  void BeforeListener(const detail::Delivery&, const detail::ListenerView&) override {}
  void AfterListener(const detail::Delivery&, bool /*threw*/) override {}

  void AfterDelivery(const detail::Delivery& delivery) override {
    if (running_.empty() || running_.back().delivery != &delivery) return;
    const Running ended = running_.back();
    running_.pop_back();
    consumed_[ended.index] = delivery.consumed;
    if constexpr (Collector<E>) {
      Outcome& outcome = events_[ended.index] = *static_cast<const E*>(ended.event);
      outcome = delivery.consumed ? Outcome::Consumed() : Outcome();
    }
  }

  // False if the event is not for this spy.
  bool Record(const detail::Envelope& envelope) {
    const void* event = EventIn(envelope);
    if (event == nullptr || !IsInView(envelope, event)) return false;
    if constexpr (kIsNamed) {
      events_.emplace_back(static_cast<const detail::NamedEvent*>(event)->arguments);
    } else {
      events_.push_back(*static_cast<const E*>(event));
    }
    targets_.emplace_back(envelope.target, envelope.origin.key);
    consumed_.push_back(false);
    return true;
  }

  // The E in it, or null.
  const void* EventIn(const detail::Envelope& envelope) const {
    void* event = envelope.event;
    if (envelope.channel.layout == channel_.layout) return event;
    for (const EventType* type = envelope.type; type->base != nullptr; type = type->base) {
      event = type->to_base(event);
      if (type->base->traits.layout == channel_.layout) return event;
    }
    return nullptr;
  }

  bool IsInView(const detail::Envelope& envelope, [[maybe_unused]] const void* event) const {
    const std::optional<Key>& key = on_.key();
    if (envelope.global() || (key ? key == envelope.origin.key : !on_.entity())) return true;
    const Entity place = key ? bus_.FindEntity(*key) : *on_.entity();
    if (place && place == envelope.target) return true;
    if (!envelope.type->traits.bubbles) return false;
    Entity above = bus_.Parent(envelope.target);
    if constexpr (std::derived_from<E, detail::Placement>) {
      above = static_cast<const E*>(event)->parent();  // The child may have left it.
    }
    while (above && above != place) above = bus_.Parent(above);
    return static_cast<bool>(above);
  }

  Bus& bus_;
  detail::CoreRef core_;
  Where on_;
  detail::ChannelId channel_;
  Subscription listener_;  // Without one, an event is not held, and a change may not be raised.
  Subscription forcing_;
  std::vector<Recorded> events_;
  std::vector<SpiedTarget> targets_;
  std::vector<bool> consumed_;
  std::vector<Running> running_;  // Outermost first.
};

Spy(Bus&, const Named&, const SpyOptions& = {}) -> Spy<Named>;

}  // namespace eventbus

#endif  // EVENTBUS_SPY_H_
