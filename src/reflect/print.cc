#include "eventbus/print.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <ostream>
#include <string>
#include <variant>

#include "absl/strings/charconv.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "eventbus/dynamic_event.h"
#include "eventbus/field_ref.h"
#include "eventbus/model_type.h"
#include "eventbus/tree_events.h"
#include "src/reflect/print.h"

namespace eventbus {
namespace {

// As protobuf does it: with the digits that every T keeps, or with all if those lose the value.
template <class T>
std::string SpellReal(T number) {
  if (std::isnan(number)) return "nan";
  char text[32];
  const auto write = [&](int digits) {
    return std::to_chars(text, std::end(text), number, std::chars_format::general, digits).ptr;
  };
  char* end = write(std::numeric_limits<T>::digits10);
  T parsed = 0;
  absl::from_chars(text, end, parsed);
  if (parsed != number) end = write(std::numeric_limits<T>::max_digits10);
  return {text, end};
}

struct Speller {
  std::string operator()(bool flag) const { return flag ? "true" : "false"; }
  std::string operator()(std::uint64_t number) const { return absl::StrCat(number); }
  std::string operator()(std::int64_t number) const {
    if (enumeration == nullptr) return absl::StrCat(number);
    const auto found = std::ranges::find(enumeration->values, number, &EnumValue::number);
    return found != enumeration->values.end() ? std::string(found->name) : absl::StrCat(number);
  }
  std::string operator()(double number) const {
    return is_float ? SpellReal(static_cast<float>(number)) : SpellReal(number);
  }
  std::string operator()(std::string_view text) const {
    return absl::StrCat("\"", absl::CEscape({text.data(), text.size()}), "\"");
  }
  std::string operator()(Entity entity) const {
    if (spell_entity != nullptr) return spell_entity(entity);
    if (!entity) return "{ }";
    return absl::StrCat("{ index: ", entity.index(), " generation: ", entity.generation(), " }");
  }

  const EnumType* enumeration = nullptr;
  bool is_float = false;
  detail::SpellEntity spell_entity = nullptr;
};

// Negative zero is not.
bool IsZero(const Value& value) {
  const auto is_zero = []<class T>(T held) {
    if constexpr (std::is_same_v<T, double>) {
      if (std::signbit(held)) return false;
    }
    return held == T{};
  };
  return std::visit(is_zero, value.variant());
}

// Every word is written with a space after it.
class Printer {
 public:
  explicit Printer(detail::SpellEntity spell_entity = nullptr) : spell_entity_(spell_entity) {}

  std::string Finish() && {
    if (!text_.empty()) text_.pop_back();
    return std::move(text_);
  }

  // The library's own events have no table of fields.
  void AddEvent(const EventType& type, const void* event) {
    if (type.view_change != nullptr) return AddChange(type.view_change(event));
    if (type.traits.id == Added::kTraits.id) return AddPlace(*static_cast<const Added*>(event));
    if (type.traits.id == Removed::kTraits.id) return AddPlace(*static_cast<const Removed*>(event));
    AddFields(type, event);
  }

  void AddMember(FieldType field, const void* message) {
    field.presence = Presence::kExplicit;
    AddFields(MessageType{.fields = {&field, 1}}, message);
  }

  template <class Type>
  void AddFields(const Type& type, const void* value) {
    detail::Inspection inspection;
    AddFields(FieldRef(inspection, type, value, detail::Rights::kRead));
  }

  void AddFields(const FieldRef& message) {
    for (const FieldType& field : message.fields()) {
      const FieldRef member = message.Get(field.name);
      if (field.shape == Shape::kList || field.shape == Shape::kMap) {
        member.ForEach([&](const Value& key, const FieldRef& element) { AddEntry(key, element); });
      } else if (member.has()) {
        Add(field.name, member,
            field.presence == Presence::kImplicit && field.shape != Shape::kOptional);
      }
    }
  }

 private:
  void AddChange(const ChangeView& change) {
    if (change.previous != nullptr) AddAs("previous", *change.field, change.previous);
    if (change.value != nullptr) AddAs("value", *change.field, change.value);
    for (std::size_t i = 0; i < change.fields.size(); ++i) {
      if ((change.changed[i / 64] >> i % 64 & 1) == 0) continue;
      text_ += "fields: " + Speller{}(change.fields[i].type->name) + " ";
    }
  }

  void AddPlace(const detail::Placement& place) {
    const Entity child = place.child();
    const Entity parent = place.parent();
    AddAs("child", {.type = ValueType::kEntity}, &child);
    AddAs("parent", {.type = ValueType::kEntity}, &parent);
    if (!place.key().empty()) AddAs("key", {.type = ValueType::kString}, &place.key());
  }

  // A single value, as if it were a field called `name`.
  void AddAs(std::string_view name, const FieldType& like, const void* value) {
    AddMember(
        {.name = name, .type = like.type, .message = like.message, .enumeration = like.enumeration},
        value);
  }

  void AddEntry(const Value& key, const FieldRef& element) {
    const FieldType& field = *element.field();
    if (field.shape == Shape::kList) return Add(field.name, element);
    (text_ += field.name) += " { key: " + std::visit(Speller{}, key.variant()) + " ";
    Add("value", element);
    text_ += "} ";
  }

  void Add(std::string_view name, const FieldRef& single, bool unless_zero = false) {
    const FieldType& field = *single.field();
    if (field.type == ValueType::kMessage) return AddMessage(name, single, unless_zero);
    const Value value = *single.value();
    if (unless_zero && IsZero(value)) return;
    (text_ += name) += field.type == ValueType::kEntity && spell_entity_ == nullptr ? " " : ": ";
    const Speller speller{field.enumeration, field.type == ValueType::kFloat, spell_entity_};
    text_ += std::visit(speller, value.variant()) + " ";
  }

  void AddMessage(std::string_view name, const FieldRef& message, bool unless_empty) {
    const std::size_t before = text_.size();
    const std::size_t opened = ((text_ += name) += " { ").size();
    AddFields(message);
    if (unless_empty && text_.size() == opened) {
      text_.resize(before);
    } else {
      text_ += "} ";
    }
  }

  detail::SpellEntity spell_entity_;
  std::string text_;
};

}  // namespace

std::string ToText(const FieldRef& message) {
  Printer printer;
  printer.AddFields(message);
  return std::move(printer).Finish();
}

std::string ToText(const EventType& type, const void* event) {
  return detail::PrintEvent(type, event, nullptr);
}

std::string ToText(const MessageType& type, const void* message) {
  Printer printer;
  printer.AddFields(type, message);
  return std::move(printer).Finish();
}

std::string detail::PrintEvent(const EventType& type, const void* event, SpellEntity spell) {
  Printer printer(spell);
  printer.AddEvent(type, event);
  return std::move(printer).Finish();
}

std::string detail::PrintMember(FieldType field, const void* message, SpellEntity spell) {
  Printer printer(spell);
  printer.AddMember(field, message);
  return std::move(printer).Finish();
}

void detail::PrintEnum(const EnumType& type, std::int32_t number, std::ostream& out) {
  out << Speller{&type}(std::int64_t{number});
}

}  // namespace eventbus
