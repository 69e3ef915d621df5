// From a ValueType to the C++ type that holds it.
#ifndef EVENTBUS_SRC_REFLECT_VALUES_H_
#define EVENTBUS_SRC_REFLECT_VALUES_H_

#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "eventbus/entity.h"
#include "eventbus/modifiers.h"
#include "eventbus/schema.h"
#include "eventbus/value.h"

namespace eventbus::detail {

// Calls `visit.operator()<T>()`. The type is not kMessage.
template <class Visitor>
auto VisitType(ValueType type, Visitor visit) {
  switch (type) {
    case ValueType::kDouble:
      return visit.template operator()<double>();
    case ValueType::kFloat:
      return visit.template operator()<float>();
    case ValueType::kInt64:
    case ValueType::kSint64:
    case ValueType::kSfixed64:
      return visit.template operator()<std::int64_t>();
    case ValueType::kUint32:
    case ValueType::kFixed32:
      return visit.template operator()<std::uint32_t>();
    case ValueType::kUint64:
    case ValueType::kFixed64:
      return visit.template operator()<std::uint64_t>();
    case ValueType::kBool:
      return visit.template operator()<bool>();
    case ValueType::kString:
    case ValueType::kBytes:
      return visit.template operator()<std::string>();
    case ValueType::kEntity:
      return visit.template operator()<Entity>();
    default:
      return visit.template operator()<std::int32_t>();
  }
}

// Calls `visit(modifiers)` for a member of Shape::kModifiers.
template <class Visitor>
void VisitModifiers(ValueType type, void* at, Visitor visit) {
  VisitType(type, [&]<class T>() {
    if constexpr (std::is_arithmetic_v<T> && !std::is_same_v<T, bool>) {
      visit(*static_cast<Modifiers<T>*>(at));
    }
  });
}

// An enum only has the bytes of a std::int32_t, so these two copy bytes.

template <class T>
decltype(auto) Load(const void* from) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    T value;
    std::memcpy(&value, from, sizeof(T));
    return value;
  } else {
    return *static_cast<const T*>(from);
  }
}

template <class T>
void Store(void* to, T value) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    std::memcpy(to, &value, sizeof(T));
  } else {
    *static_cast<T*>(to) = std::move(value);
  }
}

// Never empty. It is built where FieldRef::value returns it, since a copy of a new Value stalls.
inline std::optional<Value> ValueAt(ValueType type, const void* at) {
  return VisitType(type, [&]<class T>() { return std::optional<Value>(Load<T>(at)); });
}

inline bool IsListOfBools(const FieldType& field) {
  return field.shape == Shape::kList && field.type == ValueType::kBool;
}

// Such a list has no address for an element, so its Container cannot reach them.
inline std::vector<bool>& BoolsAt(void* member) { return *static_cast<std::vector<bool>*>(member); }

// Calls `visit(key, value)` for each value in an optional, list or map member.
template <class Visitor>
void ForEachIn(const FieldType& field, const void* member, Visitor visit) {
  const auto call = [](void* context, const void* key, const void* value) {
    (*static_cast<Visitor*>(context))(key, value);
  };
  field.container->for_each(member, call, &visit);
}

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_REFLECT_VALUES_H_
