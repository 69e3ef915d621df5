// Any event or message as one line of protobuf's text format. Every generated header brings this.
#ifndef EVENTBUS_PRINT_H_
#define EVENTBUS_PRINT_H_

#include <cstdint>
#include <iosfwd>
#include <string>

#include "eventbus/detail/compiler.h"
#include "eventbus/event_type.h"
#include "eventbus/schema.h"

namespace eventbus {

EVENTBUS_API std::string ToText(const EventType& type, const void* event);
EVENTBUS_API std::string ToText(const MessageType& type, const void* message);

template <class T>
concept Printable = AnyEvent<T> || AnyMessage<T>;

// As in `amount: 10 at { x: 1 }`. A number with modifiers is its result. An entity, which has no
// NetId without its bus, is `{ index: 3 generation: 1 }`.
template <Printable T>
std::string ToText(const T& value) {
  return ToText(T::kType, &value);
}

// As in `combat.DoDamage { amount: 10 }`.
template <class Traits, Printable T>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                             const T& value) {
  const std::string text = ToText(value);
  return out << std::string(T::kType.name) + " { " + text + (text.empty() ? "}" : " }");
}

// For GoogleTest. A generated header declares it in its own namespace too, and adds one for each
// enum. All are templates, so that an overload of the game's own is preferred.
template <Printable T>
void PrintTo(const T& value, std::ostream* out) {
  eventbus::operator<<(*out, value);
}

namespace detail {

// The value's name, or else its number.
EVENTBUS_API void PrintEnum(const EnumType& type, std::int32_t number, std::ostream& out);

}  // namespace detail
}  // namespace eventbus

#endif  // EVENTBUS_PRINT_H_
