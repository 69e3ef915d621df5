#include "eventbus/detail/same.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <vector>

#include "absl/container/inlined_vector.h"

namespace eventbus::detail {
namespace {

template <class T>
bool SameAs(const void* a, const void* b) {
  return Same(*static_cast<const T*>(a), *static_cast<const T*>(b));
}

bool SameSimple(ValueType type, const void* a, const void* b) {
  switch (type) {
    case ValueType::kDouble:
      return SameAs<double>(a, b);
    case ValueType::kFloat:
      return SameAs<float>(a, b);
    case ValueType::kBool:
      return SameAs<bool>(a, b);
    case ValueType::kString:
    case ValueType::kBytes:
      return SameAs<std::string>(a, b);
    case ValueType::kEntity:
      return SameAs<Entity>(a, b);
    case ValueType::kInt64:
    case ValueType::kSint64:
    case ValueType::kSfixed64:
    case ValueType::kUint64:
    case ValueType::kFixed64:
      return std::memcmp(a, b, sizeof(std::int64_t)) == 0;
    default:
      return std::memcmp(a, b, sizeof(std::int32_t)) == 0;
  }
}

struct Item {
  const void* key;
  const void* value;
};

using Items = absl::InlinedVector<Item, 4>;

Items ItemsOf(const Container& container, const void* member) {
  Items items;
  const auto add = [](void* to, const void* key, const void* value) {
    static_cast<Items*>(to)->push_back({key, value});
  };
  container.for_each(member, add, &items);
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
  if (field.shape == Shape::kList && field.type == ValueType::kBool) {
    return *static_cast<const std::vector<bool>*>(a) == *static_cast<const std::vector<bool>*>(b);
  }
  const Container& container = *field.container;
  return container.size(a) == container.size(b) &&
         std::ranges::equal(ItemsOf(container, a), ItemsOf(container, b), [&](Item x, Item y) {
           return (x.key == nullptr || SameSimple(field.key_type, x.key, y.key)) &&
                  SameValue(field, x.value, y.value);
         });
}

}  // namespace eventbus::detail
