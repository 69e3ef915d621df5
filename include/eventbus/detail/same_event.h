// Whether two events of one type say the same, for tests.
#ifndef EVENTBUS_DETAIL_SAME_EVENT_H_
#define EVENTBUS_DETAIL_SAME_EVENT_H_

#include <cmath>
#include <cstdint>
#include <utility>
#include <variant>
#include <vector>

#include "eventbus/detail/same.h"
#include "eventbus/field_ref.h"
#include "eventbus/model_type.h"
#include "eventbus/value.h"

namespace eventbus::detail {

// Numbers compare by value, whatever their types, and NaN is the same as NaN.
inline bool SameValues(const Value& a, const Value& b) {
  const auto is_real = [](const Value& v) { return std::holds_alternative<double>(v.variant()); };
  if (a.Fits<double>() && b.Fits<double>() && (is_real(a) || is_real(b))) {
    const double x = *a.As<double>();
    const double y = *b.As<double>();
    return x == y || (std::isnan(x) && std::isnan(y));
  }
  return a.Fits<std::int64_t>() ? a.As<std::int64_t>() == b.As<std::int64_t>()
                                : a.variant() == b.variant();
}

inline bool SameElements(const FieldRef& a, const FieldRef& b);

// Of two messages, or two single values. A number with modifiers is its result.
inline bool SameContents(const FieldRef& a, const FieldRef& b) {
  if (!a.has() || !b.has()) return a.has() == b.has();
  if (a.field() != nullptr && a.field()->type != ValueType::kMessage) {
    return SameValues(*a.value(), *b.value());
  }
  for (const FieldType& field : a.fields()) {
    const bool many = field.shape == Shape::kList || field.shape == Shape::kMap;
    if (!(many ? SameElements : SameContents)(a.Get(field.name), b.Get(field.name))) return false;
  }
  return true;
}

inline bool SameElements(const FieldRef& a, const FieldRef& b) {
  if (a.size() != b.size()) return false;
  std::vector<std::pair<Value, FieldRef>> others;
  b.ForEach([&](const Value& key, const FieldRef& element) { others.emplace_back(key, element); });
  bool same = true;
  auto other = others.begin();
  a.ForEach([&](const Value& key, const FieldRef& element) {
    same = same && SameValues(key, other->first) && SameContents(element, other->second);
    ++other;
  });
  return same;
}

inline bool SameChanges(const ChangeView& a, const ChangeView& b) {
  const auto same = [&](const void* x, const void* y) {
    return x != nullptr && y != nullptr ? SameValue(*a.field, x, y) : x == y;
  };
  return same(a.previous, b.previous) && same(a.value, b.value);
}

template <AnyEvent E>
bool SameEvents(const E& a, const E& b) {
  if constexpr (requires { typename E::Fields; }) {
    Inspection inspection;
    return SameContents({inspection, E::kType, &a, Rights::kRead},
                        {inspection, E::kType, &b, Rights::kRead});
  } else if constexpr (requires { a.previous(); }) {
    return SameChanges(E::kType.view_change(&a), E::kType.view_change(&b));
  } else if constexpr (requires { a.child(); }) {
    return a.child() == b.child() && a.parent() == b.parent() && a.key() == b.key();
  } else if constexpr (requires { a.fields(); }) {
    return &a.component() == &b.component() && a.fields() == b.fields();
  } else if constexpr (requires { a.component(); }) {
    return &a.component() == &b.component();
  } else {
    return true;
  }
}

}  // namespace eventbus::detail

#endif  // EVENTBUS_DETAIL_SAME_EVENT_H_
