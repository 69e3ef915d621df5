// Compares values by their tables, for the types that have no `==` that will do.

#include "eventbus/detail/same.h"

#include <algorithm>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "src/reflect/values.h"

namespace eventbus::detail {
namespace {

bool SameSimple(ValueType type, const void* a, const void* b) {
  return VisitType(type, [&]<class T>() { return Same(Load<T>(a), Load<T>(b)); });
}

struct Item {
  const void* key;
  const void* value;
};

using Items = absl::InlinedVector<Item, 4>;

Items ItemsOf(const FieldType& field, const void* member) {
  Items items;
  ForEachIn(field, member,
            [&](const void* key, const void* value) { items.push_back({key, value}); });
  return items;
}

}  // namespace

bool SameValue(const FieldType& field, const void* a, const void* b) {
  if (field.type != ValueType::kMessage) return SameSimple(field.type, a, b);
  return std::ranges::all_of(field.message->fields, [&](const FieldType& inner) {
    return SameMember(inner, inner.In(a), inner.In(b));
  });
}

bool SameMember(const FieldType& field, const void* a, const void* b) {
  if (field.shape == Shape::kValue) return SameValue(field, a, b);
  if (IsListOfBools(field)) return Load<std::vector<bool>>(a) == Load<std::vector<bool>>(b);
  return field.container->size(a) == field.container->size(b) &&
         std::ranges::equal(ItemsOf(field, a), ItemsOf(field, b), [&](Item x, Item y) {
           return (x.key == nullptr || SameSimple(field.key_type, x.key, y.key)) &&
                  SameValue(field, x.value, y.value);
         });
}

}  // namespace eventbus::detail
