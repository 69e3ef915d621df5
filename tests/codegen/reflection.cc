#include "tests/codegen/reflection.h"

#include <cstdint>
#include <cstring>
#include <type_traits>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "eventbus/entity.h"
#include "eventbus/modifiers.h"

namespace eventbus::test {
namespace {

// Calls `use` with a zero of the C++ type of a number, a bool or text.
template <class Use>
void WithZeroOf(ValueType type, Use use) {
  if (type == ValueType::kDouble) return use(0.0);
  if (type == ValueType::kFloat) return use(0.0f);
  if (type <= ValueType::kSfixed32) return use(std::int32_t{});
  if (type <= ValueType::kSfixed64) return use(std::int64_t{});
  if (type <= ValueType::kFixed32) return use(std::uint32_t{});
  if (type <= ValueType::kFixed64) return use(std::uint64_t{});
  if (type == ValueType::kBool) return use(false);
  use(std::string());
}

class Filler {
 public:
  explicit Filler(std::mt19937& random) : random_(random) {}

  void FillMessage(const MessageType& type, void* message) {
    ++depth_;
    for (const FieldType& field : type.fields) FillMember(field, field.In(message));
    --depth_;
  }

 private:
  static constexpr int kMaxDepth = 4;

  template <class T>
  T Any() {
    const auto number = static_cast<int>(random_() % 50);
    if constexpr (std::is_same_v<T, std::string>) {
      return std::string(number, 'a');
    } else {
      return static_cast<T>(number);
    }
  }

  void FillValue(const FieldType& field, void* value) {
    if (field.message != nullptr) {
      FillMessage(*field.message, value);
    } else if (field.enumeration != nullptr) {
      const auto values = field.enumeration->values;
      std::memcpy(value, &values[random_() % values.size()].number, sizeof(std::int32_t));
    } else if (field.type == ValueType::kEntity) {
      *static_cast<Entity*>(value) = Entity::FromBits(random_());
    } else {
      WithZeroOf(field.type, [&]<class T>(const T&) { *static_cast<T*>(value) = Any<T>(); });
    }
  }

  void FillMember(const FieldType& field, void* member) {
    if (field.shape == Shape::kValue) return FillValue(field, member);
    for (auto count = depth_ < kMaxDepth ? random_() % 3 : 0; count > 0; --count) {
      if (field.container->emplace == nullptr) {
        static_cast<std::vector<bool>*>(member)->push_back(Any<bool>());
        continue;
      }
      WithZeroOf(field.key_type, [&]<class Key>(const Key&) {
        Key key = Any<Key>();
        FillValue(field, field.container->emplace(member, &key));
      });
    }
  }

  std::mt19937& random_;
  int depth_ = 0;
};

std::string PrintScalar(ValueType type, const void* value, bool has_modifiers = false) {
  std::string text;
  WithZeroOf(type, [&]<class T>(const T&) {
    if constexpr (std::is_same_v<T, std::string>) {
      text = absl::StrCat("'", absl::CEscape(*static_cast<const T*>(value)), "'");
    } else if constexpr (std::is_same_v<T, bool>) {
      text = *static_cast<const T*>(value) ? "true" : "false";
    } else {
      text = absl::StrCat(has_modifiers ? static_cast<const Modifiers<T>*>(value)->base()
                                        : *static_cast<const T*>(value));
    }
  });
  return text;
}

std::string PrintValue(const FieldType& field, const void* value) {
  if (field.message != nullptr) return absl::StrCat("{ ", Print(*field.message, value), "}");
  if (field.type == ValueType::kEntity) {
    return absl::StrCat("{ net_id: ", static_cast<const Entity*>(value)->bits(), " }");
  }
  if (field.enumeration == nullptr) {
    return PrintScalar(field.type, value, field.shape == Shape::kModifiers);
  }
  std::int32_t number = 0;
  std::memcpy(&number, value, sizeof number);
  for (const EnumValue& named : field.enumeration->values) {
    if (named.number == number) return std::string(named.name);
  }
  return absl::StrCat(number);
}

std::string PrintMember(const FieldType& field, const void* member) {
  struct Printer {
    const FieldType& field;
    std::string text{};
  } printer{field};
  const Container::Visitor print = [](void* context, const void* key, const void* value) {
    auto& [type, text] = *static_cast<Printer*>(context);
    std::string printed = PrintValue(type, value);
    if (key != nullptr) {
      printed = absl::StrCat("{ key: ", PrintScalar(type.key_type, key), " value: ", printed, " }");
    }
    absl::StrAppend(&text, std::string(type.name), ": ", printed, " ");
  };
  if (field.container == nullptr) {
    print(&printer, nullptr, member);
  } else {
    field.container->for_each(member, print, &printer);
  }
  return printer.text;
}

}  // namespace

void FillAtRandom(const MessageType& type, void* message, std::mt19937& random) {
  Filler(random).FillMessage(type, message);
}

std::string Print(const MessageType& type, const void* message) {
  std::string text;
  for (const FieldType& field : type.fields) text += PrintMember(field, field.In(message));
  return text;
}

std::string Print(const EventType& type, const void* event) {
  std::string text;
  for (const FieldType& field : type.fields->stored) {
    if (field.shape == Shape::kBase) {
      const void* base = type.to_base(const_cast<void*>(event));
      absl::StrAppend(&text, std::string(field.name), ": { ", Print(*type.base, base), "} ");
    } else {
      text += PrintMember(field, field.In(type.fields->StoredIn(event)));
    }
  }
  return text;
}

}  // namespace eventbus::test
