// One value whose type is known only at run time: an argument of a named event, or a field.
#ifndef EVENTBUS_VALUE_H_
#define EVENTBUS_VALUE_H_

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>

#include "eventbus/entity.h"

namespace eventbus {

// What a Value can be read as. An enum counts as an integer.
template <class T>
concept ValueLike = std::is_arithmetic_v<T> || std::is_enum_v<T> || std::same_as<T, Entity> ||
                    std::same_as<T, std::string_view> || std::same_as<T, std::string>;

// A bool, an integer, a real, a string or an entity. Like std::string_view, it owns no text.
class Value {
 public:
  using Variant = std::variant<bool, std::int64_t, std::uint64_t, double, std::string_view, Entity>;

  // NOLINTBEGIN(google-explicit-constructor)
  template <class T>
    requires std::is_arithmetic_v<T>
  constexpr Value(T number) : held_(static_cast<Widest<T>>(number)) {}
  template <class T>
    requires std::is_enum_v<T>
  constexpr Value(T choice) : Value(static_cast<std::underlying_type_t<T>>(choice)) {}
  constexpr Value(std::string_view text) : held_(text) {}
  constexpr Value(const char* text) : Value(std::string_view(text == nullptr ? "" : text)) {}
  Value(const std::string& text) : Value(std::string_view(text)) {}
  constexpr Value(Entity entity) : held_(entity) {}
  // NOLINTEND(google-explicit-constructor)

  constexpr const Variant& variant() const { return held_; }

  // An integer fits a real, and any integer type that holds it. A real fits a real type whose range
  // holds it. Anything else fits only its own kind.
  template <ValueLike T>
  constexpr bool Fits() const {
    return As<std::conditional_t<std::same_as<T, std::string>, std::string_view, T>>().has_value();
  }

  // Empty unless the value fits.
  template <ValueLike T>
  constexpr std::optional<T> As() const {
    if constexpr (std::is_enum_v<T>) {
      const auto number = As<std::underlying_type_t<T>>();
      return number ? std::optional(static_cast<T>(*number)) : std::nullopt;
    } else if constexpr (std::same_as<T, std::string>) {
      return Narrow<T, std::string_view>();
    } else if constexpr (std::is_arithmetic_v<T> && !std::same_as<T, bool>) {
      if (std::holds_alternative<std::int64_t>(held_)) return Narrow<T, std::int64_t>();
      if constexpr (std::floating_point<T>) {
        if (std::holds_alternative<double>(held_)) return Narrow<T, double>();
      }
      return Narrow<T, std::uint64_t>();
    } else {
      return Narrow<T, T>();
    }
  }

 private:
  template <class T>
  using Widest = std::conditional_t<
      std::same_as<T, bool>, bool,
      std::conditional_t<std::floating_point<T>, double,
                         std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>>>;

  template <class T, class Held>
  constexpr std::optional<T> Narrow() const {
    const Held* held = std::get_if<Held>(&held_);
    if (held == nullptr || !InRange<T>(*held)) return std::nullopt;
    return static_cast<T>(*held);
  }

  template <class T, class Held>
  static constexpr bool InRange(Held held) {
    using Limits = std::numeric_limits<T>;
    if constexpr (std::integral<T> && !std::same_as<T, bool>) {
      return std::cmp_greater_equal(held, Widest<T>{Limits::lowest()}) &&
             std::cmp_less_equal(held, Widest<T>{(Limits::max)()});
    } else if constexpr (std::same_as<T, float> && std::same_as<Held, double>) {
      constexpr double kRoundsToInfinity = 0x1.ffffffp127;
      const double size = held < 0 ? -held : held;
      return !(size >= kRoundsToInfinity && size < std::numeric_limits<double>::infinity());
    } else {
      return true;
    }
  }

  Variant held_;
};

namespace detail {

// What error messages call a T.
template <ValueLike T>
constexpr std::string_view NameOfType() {
  if constexpr (std::is_enum_v<T>) {
    return NameOfType<std::underlying_type_t<T>>();
  } else if constexpr (std::same_as<T, bool>) {
    return "bool";
  } else if constexpr (std::integral<T>) {
    constexpr std::string_view kName = sizeof(T) == 1   ? "uint8"
                                       : sizeof(T) == 2 ? "uint16"
                                       : sizeof(T) == 4 ? "uint32"
                                                        : "uint64";
    return kName.substr(std::is_signed_v<T> ? 1 : 0);
  } else if constexpr (std::floating_point<T>) {
    return std::same_as<T, float> ? "float" : "double";
  } else {
    return std::same_as<T, Entity> ? "entity" : "string";
  }
}

}  // namespace detail

}  // namespace eventbus

#endif  // EVENTBUS_VALUE_H_
