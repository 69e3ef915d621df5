// The payload of a named event.
#ifndef EVENTBUS_ARGUMENTS_H_
#define EVENTBUS_ARGUMENTS_H_

#include <concepts>
#include <initializer_list>
#include <span>

#include "eventbus/value.h"

namespace eventbus {

// A view of a braced list such as `{25, "potion"}`, or of any contiguous range of values. It is
// meant for parameters, and owns nothing.
class Arguments : public std::span<const Value> {
 public:
  constexpr Arguments() = default;
  // NOLINTBEGIN(google-explicit-constructor)
  constexpr Arguments(std::initializer_list<Value> list) : span(list.begin(), list.size()) {}
  template <class Range>
    requires std::convertible_to<const Range&, std::span<const Value>>
  constexpr Arguments(const Range& range) : span(range) {}
  // NOLINTEND(google-explicit-constructor)
};

}  // namespace eventbus

#endif  // EVENTBUS_ARGUMENTS_H_
