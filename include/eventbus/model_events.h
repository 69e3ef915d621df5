// The events that each type of model has: those of its fields, and those of its life.
#ifndef EVENTBUS_MODEL_EVENTS_H_
#define EVENTBUS_MODEL_EVENTS_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "eventbus/detail/compiler.h"
#include "eventbus/detail/generated.h"
#include "eventbus/detail/models.h"
#include "eventbus/event_base.h"
#include "eventbus/event_type.h"
#include "eventbus/model_type.h"
#include "eventbus/recursive.h"

namespace eventbus {
namespace detail {

// As in "eventbus.Changed<game.Health>".
template <class T>
class NameAbout {
 public:
  constexpr explicit NameAbout(std::string_view event) {
    for (const std::string_view part : {event, {"<"}, T::kTraits.name, {">"}}) {
      for (const char c : part) text_[size_++] = c;
    }
  }

  constexpr std::string_view view() const { return {text_, size_}; }

 private:
  char text_[sizeof("eventbus.ComponentRemoved<>") + T::kTraits.name.size()] = {};
  std::size_t size_ = 0;
};

template <class T>
constexpr EventTraits TraitsAbout(std::string_view name, bool bubbles = false) {
  EventTraits traits = BuiltInTraits(name, Kind::kNotification, bubbles);
  traits.layout = ExtendLayout(T::kTraits.layout ^ traits.id, {});
  return traits;
}

// Where a member's value is, or null if it has none.
template <class Value>
const void* ValueIn(const Value& member) {
  return std::addressof(member);
}
template <class Value>
const void* ValueIn(const Box<Value>& member) {
  return member ? std::addressof(*member) : nullptr;
}
template <class Value>
const void* ValueIn(const std::optional<Value>& member) {
  return member ? detail::ValueIn(*member) : nullptr;
}

template <class Value>
class Change {
 public:
  using value_type = Value;

  Change(Value previous, Value value) : previous_(std::move(previous)), value_(std::move(value)) {}

  const Value& previous() const { return previous_; }
  const Value& value() const { return value_; }  // As of this change. The field may have moved on.

 private:
  Value previous_;
  Value value_;
};

template <>
class Change<void> {
 public:
  using value_type = void;
};

}  // namespace detail

// What a model calls `<Field>Changed`. It has previous() and value() unless it is a collection's.
template <class T, std::uint32_t kIndex, class Value = void>
class FieldChanged : public Subscribable<FieldChanged<T, kIndex, Value>>,
                     public detail::Change<Value> {
 public:
  using detail::Change<Value>::Change;
  using Owner = T;

  static constexpr std::uint32_t kField = kIndex;
  static constexpr EventTraits kTraits =
      detail::TraitsAbout<T>(T::kFieldTraits[kIndex].event_name, T::kFieldTraits[kIndex].bubbles);
  EVENTBUS_LOCAL static const EventType kType;

 private:
  static ChangeView View([[maybe_unused]] const void* event) {
    if constexpr (std::is_void_v<Value>) {
      return {};
    } else {
      const auto& change = *static_cast<const FieldChanged*>(event);
      return {.field = T::kType.fields[kIndex].type,
              .previous = detail::ValueIn(change.previous()),
              .value = detail::ValueIn(change.value())};
    }
  }
};

// Sent once for each changed model at the end of a Flush, whether or not its fields are silent.
template <class T>
class Changed : public Subscribable<Changed<T>> {
  EVENTBUS_LOCAL static constexpr detail::NameAbout<T> kName{"eventbus.Changed"};

 public:
  static constexpr EventTraits kTraits = detail::TraitsAbout<T>(kName.view());
  EVENTBUS_LOCAL static const EventType kType;

  explicit Changed(T& model) : model_(&model) {
    for (std::size_t i = 0; i < detail::Marks::CountFor(T::kFieldCount); ++i) {
      bits_[i / 2] |= std::uint64_t{MarksOf(model)[i].changed} << i % 2 * 32;
    }
  }

  T& component() const { return *model_; }

  // Whether a field changed, named by its event: `Has<Character::HealthChanged>()`.
  template <class E>
  bool Has() const {
    static_assert(std::is_same_v<typename E::Owner, T>, "eventbus: that is another model's field");
    return HasField(E::kField);
  }

  // The names of the fields that changed, as declared.
  std::vector<std::string_view> fields() const {
    std::vector<std::string_view> names;
    for (std::uint32_t i = 0; i < T::kType.fields.size(); ++i) {
      if (HasField(i)) names.push_back(T::kType.fields[i].type->name);
    }
    return names;
  }

 private:
  static ChangeView View(const void* event) {
    return {.fields = T::kType.fields, .changed = static_cast<const Changed*>(event)->bits_.data()};
  }

  bool HasField(std::uint32_t field) const { return (bits_[field / 64] >> field % 64 & 1) != 0; }

  T* model_;
  std::array<std::uint64_t, T::kFieldCount / 64 + 1> bits_{};
};

// ComponentAdded<T> or ComponentRemoved<T>.
template <class T, bool kAdded>
class ComponentEvent : public Subscribable<ComponentEvent<T, kAdded>> {
  EVENTBUS_LOCAL static constexpr detail::NameAbout<T> kName{kAdded ? "eventbus.ComponentAdded"
                                                                    : "eventbus.ComponentRemoved"};

 public:
  static constexpr EventTraits kTraits = detail::TraitsAbout<T>(kName.view());
  EVENTBUS_LOCAL static const EventType kType;

  explicit ComponentEvent(T& component) : component_(&component) {}

  // A removed one has its last values. The elements of its lists and maps of models have left it.
  T& component() const { return *component_; }

 private:
  T* component_;
};

template <class T>
using ComponentAdded = ComponentEvent<T, true>;
template <class T>
using ComponentRemoved = ComponentEvent<T, false>;

template <class T, std::uint32_t kIndex, class Value>
constinit const EventType FieldChanged<T, kIndex, Value>::kType =
    detail::BuiltInType<FieldChanged>(T::kFieldTraits[kIndex].event_name, &View);
template <class T>
constinit const EventType Changed<T>::kType = detail::BuiltInType<Changed>(kName.view(), &View);
template <class T, bool kAdded>
constinit const EventType ComponentEvent<T, kAdded>::kType =
    detail::BuiltInType<ComponentEvent>(kName.view());

}  // namespace eventbus

#endif  // EVENTBUS_MODEL_EVENTS_H_
