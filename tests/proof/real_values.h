// Translates between a World's plain values and the real bus's types.
#ifndef EVENTBUS_TESTS_PROOF_REAL_VALUES_H_
#define EVENTBUS_TESTS_PROOF_REAL_VALUES_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "eventbus/eventbus.h"
#include "tests/proof/game.eventbus.h"
#include "tests/proof/world.h"

namespace proof {

template <class... T>
struct Types {
  template <class... More>
  using And = Types<T..., More...>;

  template <class Wanted>
  static constexpr int IndexOf() {
    int index = 0;
    static_cast<void>(((std::is_same_v<T, Wanted> || (++index, false)) || ...));
    return index;
  }

  // Calls `visit<T>()` with the type at `index`.
  template <class F>
  static auto Visit(int index, F visit) {
    using Result = std::common_type_t<decltype(visit.template operator()<T>())...>;
    constexpr Result (F::* kEach[])() const = { &F::template operator()<T>... };
    return (visit.*kEach[index])();
  }
};

// In the order of Kind and of Type.
using Components = Types<game::Unit, game::Point, game::Red, game::Green>;
using GameEvents = Types<game::Ping, game::Say, game::Order, game::Click, game::Price, game::Hit,
                         game::Burn, game::Scorch, game::Blaze, game::Inferno>;
using AllEvents =
    GameEvents::And<eventbus::BeforeDestroy, game::Unit::HealthChanged, game::Unit::KillsChanged,
                    game::Unit::TitleChanged, game::Point::XChanged, game::Unit::CrewChanged,
                    game::Unit::CargoChanged, eventbus::Changed<game::Unit>,
                    eventbus::Changed<game::Point>, eventbus::ComponentAdded<game::Unit>,
                    eventbus::ComponentAdded<game::Point>, eventbus::ComponentRemoved<game::Unit>,
                    eventbus::ComponentRemoved<game::Point>, eventbus::NameChanged,
                    eventbus::AddedToRoot, eventbus::RemovedFromRoot, eventbus::AddedToParent,
                    eventbus::RemovedFromParent, eventbus::Added, eventbus::Removed>;
static_assert(AllEvents::IndexOf<eventbus::Removed>() == kRemoved);

// To the bus.

inline eventbus::Entity At(Handle handle) { return eventbus::Entity::FromBits(handle); }

// Each number is in use in every kind's space.
inline eventbus::Key KeyFor(int key) {
  const auto value = static_cast<std::uint64_t>(key / kKeyKinds);
  if (IsGameId(key)) return eventbus::GameId{value};
  if (key % kKeyKinds == 1) return eventbus::NetId{value};
  if (key % kKeyKinds == 2) return eventbus::Mask{key / kKeyKinds};
  return reinterpret_cast<const void*>(static_cast<std::uintptr_t>(value));
}

inline eventbus::Where WhereOf(Target on) {
  if (on.is == Target::kEntity) return At(on.entity);
  if (on.is == Target::kKey) return KeyFor(on.key);
  return on.is == Target::kGlobal ? eventbus::kGlobalOnly : eventbus::kAnywhere;
}

// The ids that With<...>() would give. A schema of hundreds of models would be slow to compile, so
// the types that no entity has are made up.
inline std::vector<std::uint64_t> IdsOf(unsigned with) {
  std::vector<std::uint64_t> ids;
  for (int kind = 0; kind < kKinds; ++kind) {
    if ((with >> kind & 1) == 0) continue;
    ids.push_back(
        Components::Visit(kind, []<class T> { return eventbus::With<T>().component_ids[0]; }));
  }
  if (with >> kKinds != 0) ids.push_back(with >> kKinds);
  return ids;
}

inline eventbus::Named NameOf(Type type) {
  return eventbus::Named(std::string(type % 5 == 0 ? 100 : 1, 'n') + std::to_string(type));
}

// What an event with this value carries along. A few are larger than any chunk of a queue.
inline std::string TextOf(int value) {
  std::string text(value % 101 == 100 ? 70'000 : value % 40, static_cast<char>('a' + value % 26));
  return text;
}

template <class E>
typename E::Fields FieldsOf(int value) {
  constexpr int kType = GameEvents::IndexOf<E>();
  if constexpr (kType == kSay) return {value, TextOf(value)};
  if constexpr (kType == kBurn) return {FieldsOf<game::Hit>(value)};
  if constexpr (kType == kScorch) return {FieldsOf<game::Burn>(value)};
  if constexpr (kType == kBlaze) return {FieldsOf<game::Scorch>(value)};
  if constexpr (kType == kInferno) return {FieldsOf<game::Blaze>(value)};
  if constexpr (kType != kSay && kType <= kHit) return {value};
}

inline game::Unit::Fields FieldsOf(const Sheet& sheet) {
  game::Unit::Fields fields{.health = sheet.values[kHealth],
                            .kills = sheet.values[kKills],
                            .title = std::string(sheet.values[kTitle], 'x'),
                            .position = {.x = sheet.values[kX]}};
  for (const Sheet& each : sheet.crew) fields.crew.push_back(FieldsOf(each));
  for (const Sheet& each : sheet.cargo) fields.cargo[each.key] = FieldsOf(each);
  return fields;
}

template <class F>
auto InCollection(game::Unit& unit, Field field, F use) {
  return field == kCrew ? use(unit.crew()) : use(unit.cargo());
}

// From the bus.

inline int NumberOf(const std::string& key) {
  if (key.empty()) return kNoName;
  return key == "position" ? kPositionName : std::stoi(key);
}

inline Sheet SheetOf(const game::Unit::Fields& fields) {
  Sheet sheet{.values = {fields.health, fields.kills, static_cast<int>(fields.title.size()),
                         fields.position.x}};
  for (const auto& each : fields.crew) sheet.crew.push_back(SheetOf(each));
  for (const auto& [key, each] : fields.cargo) sheet.cargo.emplace_back(SheetOf(each)).key = key;
  return sheet;
}

inline Fault FaultOf(const eventbus::Error& error) {
  if (error.code() == eventbus::Error::Code::kRunaway) return Fault::kRunaway;
  return error.code() == eventbus::Error::Code::kMisuse ? Fault::kMisuse : Fault::kOther;
}

inline Outcome OutcomeOf(eventbus::Outcome outcome, const Event& sent) {
  return {outcome.consumed(), outcome.refused(), sent.value};
}

inline Outcome OutcomeOf(const game::Price& price, const Event& /*sent*/) {
  return {price.consumed(), price.refused(), price.n()};
}

// A text that is not the value's spoils it.
inline int ValueOf(int value, std::string_view text) { return text == TextOf(value) ? value : -1; }

inline int BitsOf(const std::vector<std::string_view>& fields) {
  constexpr std::string_view kNames[] = {"health", "kills", "title", "x", "crew", "cargo"};
  int bits = 0;
  for (const std::string_view name : fields) {
    int field = 0;
    while (field < kPosition && kNames[field] != name) ++field;
    bits |= 1 << field;
  }
  return bits;
}

template <class E>
Event EventOf(const E& e) {
  Event event{static_cast<Type>(AllEvents::IndexOf<E>())};
  if constexpr (std::is_same_v<E, game::Say>) {
    event.value = ValueOf(e.n(), e.text());
  } else if constexpr (requires { e.n(); }) {
    event.value = e.n();
  } else if constexpr (std::is_same_v<E, game::Unit::TitleChanged>) {
    event.value = static_cast<int>(e.value().size());
    event.previous = static_cast<int>(e.previous().size());
  } else if constexpr (requires { e.previous(); }) {
    event.value = e.value();
    event.previous = e.previous();
  } else if constexpr (requires { e.child(); }) {
    event.value = NumberOf(e.key());
    event.subject = e.child().bits();
    event.parent = e.parent().bits();
  } else if constexpr (requires { e.component(); }) {
    event.subject = e.component().entity().bits();
    if constexpr (requires { e.fields(); }) event.value = BitsOf(e.fields());
  }
  return event;
}

// A named event does not tell its listener its name.
inline Event EventOf(int value, std::string_view text) { return {kNamed, ValueOf(value, text)}; }

}  // namespace proof

#endif  // EVENTBUS_TESTS_PROOF_REAL_VALUES_H_
