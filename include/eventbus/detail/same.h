// Whether a field already has a value: like ==, except that a NaN is the same as a NaN.
#ifndef EVENTBUS_DETAIL_SAME_H_
#define EVENTBUS_DETAIL_SAME_H_

#include <concepts>
#include <string>
#include <type_traits>

#include "eventbus/detail/compiler.h"
#include "eventbus/entity.h"
#include "eventbus/schema.h"

namespace eventbus::detail {

template <class T>
concept Simple = std::is_scalar_v<T> || std::same_as<T, std::string> || std::same_as<T, Entity>;

template <Simple T>
EVENTBUS_ALWAYS_INLINE bool Same(const T& a, const T& b) {
  if constexpr (std::is_floating_point_v<T>) {
    return a == b || (a != a && b != b);  // NOLINT(misc-redundant-expression)
  } else {
    return a == b;
  }
}

// Settles most comparisons without the tables. Only a value with a NaN in it differs from itself.
template <class T>
bool PlainlyDiffer(const T& a, const T& b) {
  if constexpr (std::equality_comparable<T>) {
    return a != b && b == b;  // NOLINT(misc-redundant-expression)
  } else {
    return false;
  }
}

// Compare two of the field's values, and two whole members of its shape.
EVENTBUS_API bool SameValue(const FieldType& field, const void* a, const void* b);
EVENTBUS_API bool SameMember(const FieldType& field, const void* a, const void* b);

}  // namespace eventbus::detail

#endif  // EVENTBUS_DETAIL_SAME_H_
