// A FieldRef on a list or a map.

#include <cstddef>
#include <optional>
#include <string>

#include "absl/strings/str_cat.h"
#include "eventbus/field_ref.h"
#include "src/named/describe.h"
#include "src/reflect/values.h"

namespace eventbus {

std::size_t FieldRef::size() const {
  return Require(is_collection(), "a list or a map") && has() ? field_->container->size(at_) : 0;
}

template <class Use>
bool FieldRef::WithKey(const Value& key, Use use) const {
  return detail::VisitType(field_->key_type, [&]<class K>() {
    std::optional<K> converted = key.As<K>();
    return converted ? use(*converted)
                     : Fail(absl::StrCat("has keys of ", std::string(detail::NameOfType<K>()),
                                         ", not ", detail::Describe(key)));
  });
}

FieldRef FieldRef::At(const Value& index_or_key) const {
  if (!Require(is_collection(), "a list or a map")) return {};
  if (shape_ == Shape::kMap) {
    const void* found = nullptr;
    const auto search = [&](const auto& wanted) {
      if (has()) found = field_->container->find(at_, &wanted);
      return true;
    };
    return WithKey(index_or_key, search) ? Pointing(*field_, Shape::kValue, found) : FieldRef();
  }
  const std::size_t index = index_or_key.As<std::size_t>().value_or(kNoBit);
  if (index >= size()) {
    Fail(absl::StrCat("has ", size(), " elements, and none at ", detail::Describe(index_or_key)));
    return {};
  }
  FieldRef element = Pointing(*field_, Shape::kValue, at_);
  if (detail::IsListOfBools(*field_)) {
    element.bit_ = index;
    return element;
  }
  const std::size_t stride =
      element.is_message() ? field_->message->size
                           : detail::VisitType(field_->type, []<class T>() { return sizeof(T); });
  element.at_ =
      static_cast<std::byte*>(const_cast<void*>(field_->container->data(at_))) + index * stride;
  return element;
}

void FieldRef::ForEach(const Visitor& visit) const {
  if (size() == 0) return;
  if (shape_ == Shape::kList) {
    for (std::size_t index = 0; index < size(); ++index) visit(index, At(index));
    return;
  }
  detail::ForEachIn(*field_, at_, [&](const void* key, const void* value) {
    visit(*detail::ValueAt(field_->key_type, key), Pointing(*field_, Shape::kValue, value));
  });
}

bool FieldRef::Append(const Value& value) const {
  if (!MayWrite(shape_ == Shape::kList && !field_->message, "a list of values")) return false;
  if (!detail::IsListOfBools(*field_)) {
    return Store(value, [this] { return field_->container->emplace(at_, nullptr); });
  }
  bool bit = false;
  if (!Store(value, [&] { return &bit; })) return false;
  detail::BoolsAt(at_).push_back(bit);
  return true;
}

bool FieldRef::Put(const Value& key, const Value& value) const {
  return MayWrite(shape_ == Shape::kMap && !field_->message, "a map of values") &&
         WithKey(key, [&](auto& converted) {
           return Store(value, [&] { return field_->container->emplace(at_, &converted); });
         });
}

FieldRef FieldRef::Emplace() const {
  const bool fits = (shape_ == Shape::kList || shape_ == Shape::kOptional) && field_->message;
  if (!MayWrite(fits, "a list of messages or an optional message")) return {};
  return Pointing(*field_, Shape::kValue, field_->container->emplace(at_, nullptr));
}

FieldRef FieldRef::Emplace(const Value& key) const {
  FieldRef entry;
  if (!MayWrite(shape_ == Shape::kMap && field_->message, "a map of messages")) return entry;
  WithKey(key, [&](auto& converted) {
    entry = Pointing(*field_, Shape::kValue, field_->container->emplace(at_, &converted));
    return true;
  });
  return entry;
}

}  // namespace eventbus
