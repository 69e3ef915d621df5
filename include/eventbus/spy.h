// Records events for a game's tests. Made for GoogleMock's matchers, but needs no test framework.
#ifndef EVENTBUS_SPY_H_
#define EVENTBUS_SPY_H_

#include <algorithm>
#include <concepts>
#include <cstddef>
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

#include "eventbus/detail/same_event.h"
#include "eventbus/detail/witness.h"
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
class Spy final : private detail::Witness {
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
    if (detail::Core* core = core_.get()) core->RemoveWitness(*this);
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

  // False once its listener has ended: by UnsubscribeAll, or with the schema or the bus.
  bool active() const { return listener_.active(); }

  void Clear() {
    events_.clear();
    targets_.clear();
    consumed_.clear();
    running_.clear();
  }

 private:
  struct Running {
    const detail::Envelope* envelope;
    std::optional<std::size_t> index;  // Of its record.
  };

  Spy(Bus& bus, const Where& on, detail::ChannelId channel, Subscription listener)
      : bus_(bus),
        core_(detail::DispatcherOf(bus).core->Ref()),
        on_(on),
        channel_(channel),
        listener_(std::move(listener)) {
    core_.get()->AddWitness(*this);
  }

  bool Watches(const EventType& type) const override {
    if (kIsNamed) return type.traits.id == detail::NamedEvent::kTraits.id;
    return type.traits.id == channel_.id || (type.base != nullptr && Watches(*type.base));
  }

  void BeforeDelivery(const detail::Envelope& envelope) override {
    running_.push_back({&envelope, std::nullopt});
    const void* event = active() ? EventIn(envelope) : nullptr;
    if (event == nullptr || !IsInView(envelope, event)) return;
    running_.back().index = events_.size();
    if constexpr (kIsNamed) {
      events_.emplace_back(static_cast<const detail::NamedEvent*>(event)->arguments);
    } else {
      events_.push_back(*static_cast<const E*>(event));
    }
    targets_.emplace_back(envelope.target, envelope.origin.key);
    consumed_.push_back(false);
  }

  void AfterDelivery(const detail::Envelope& envelope, Outcome outcome) override {
    // Any that lie above it were ended by an exception.
    while (!running_.empty() && running_.back().envelope != &envelope) running_.pop_back();
    if (running_.empty()) return;
    const std::optional<std::size_t> index = running_.back().index;
    running_.pop_back();
    if (!index) return;
    consumed_[*index] = outcome.consumed();
    if constexpr (Collector<E>) {
      events_[*index] = *static_cast<const E*>(EventIn(envelope));
      static_cast<Outcome&>(events_[*index]) = outcome;
    }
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
  Subscription listener_;  // Without one, the event might not be delivered, or even built.
  Subscription forcing_;
  std::vector<Recorded> events_;
  std::vector<SpiedTarget> targets_;
  std::vector<bool> consumed_;
  std::vector<Running> running_;  // Outermost first.
};

Spy(Bus&, const Named&, const SpyOptions& = {}) -> Spy<Named>;

}  // namespace eventbus

#endif  // EVENTBUS_SPY_H_
