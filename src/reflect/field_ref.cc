// A FieldRef on a message or a single value, and its errors.

#include "eventbus/field_ref.h"

#include <algorithm>
#include <string>

#include "absl/strings/str_cat.h"
#include "src/named/describe.h"
#include "src/reflect/values.h"

namespace eventbus {
namespace {

using detail::Rights;
using detail::VisitModifiers;
using detail::VisitType;

Value DefaultOf(const FieldType& field) {
  return VisitType(field.type, [&]<class T>() {
    using Stated = std::conditional_t<std::is_same_v<T, std::string>, std::string_view, T>;
    return Value(field.default_value ? detail::Load<Stated>(field.default_value) : Stated{});
  });
}

}  // namespace

FieldRef::FieldRef(detail::Inspection& inspection, const EventType& type, const void* event,
                   Rights rights)
    : inspection_(&inspection),
      fields_(type.fields != nullptr ? type.fields->stored : std::span<const FieldType>()),
      event_(type.fields != nullptr ? &type : nullptr),
      at_(const_cast<void*>(event)),
      shape_(Shape::kBase),
      rights_(rights) {}

FieldRef::FieldRef(detail::Inspection& inspection, const MessageType& type, const void* message,
                   Rights rights)
    : inspection_(&inspection),
      fields_(type.fields),
      event_(inspection.type),
      at_(const_cast<void*>(message)),
      rights_(rights) {}

// Finding the way.

bool FieldRef::is_message() const {
  return field_ == nullptr || (field_->type == ValueType::kMessage && !is_collection());
}

void* FieldRef::Find() const {
  if (at_ == nullptr || shape_ != Shape::kOptional) return at_;
  return const_cast<void*>(field_->container->data(at_));
}

void* FieldRef::FindOrMake() const {
  return shape_ == Shape::kOptional ? field_->container->emplace(at_, nullptr) : at_;
}

FieldRef FieldRef::Pointing(const FieldType& field, Shape shape, const void* at) const {
  FieldRef inner;
  inner.inspection_ = inspection_;
  inner.field_ = &field;
  inner.at_ = const_cast<void*>(at);
  inner.shape_ = shape;
  inner.rights_ = rights_;
  if (inner.is_message()) inner.fields_ = field.message->fields;
  return inner;
}

FieldRef FieldRef::Child(const FieldType& field, void* message) const {
  return field.shape == Shape::kBase ? Base(field, message) : Member(field, message);
}

FieldRef FieldRef::Base(const FieldType& field, void* event) const {
  FieldRef base(*inspection_, *event_->base, event_->to_base(event), rights_);
  base.field_ = &field;
  return base;
}

FieldRef FieldRef::Member(const FieldType& field, void* message) const {
  if (shape_ == Shape::kBase) message = event_->fields->StoredIn(message);
  FieldRef child = Pointing(field, field.shape, message != nullptr ? field.In(message) : nullptr);
  if (&field == BaseField()) child.event_ = event_->base;
  return child;
}

const FieldType* FieldRef::BaseField() const {
  if (event_ == nullptr || event_->base == nullptr) return nullptr;
  const std::span<const FieldType> stored = event_->fields->stored;
  return &fields_[std::ranges::find(stored, Shape::kBase, &FieldType::shape) - stored.begin()];
}

// The field with this name, or else the base that has it. Null after an error.
const FieldType* FieldRef::Towards(std::string_view name) const {
  if (!Require(is_message(), "a message")) return nullptr;
  const auto own = std::ranges::find(fields_, name, &FieldType::name);
  if (own != fields_.end()) return &*own;
  std::string known;
  for (const FieldType& field : fields_) (known += " ") += field.name;
  for (const EventType* base = event_ ? event_->base : nullptr; base; base = base->base) {
    for (const FieldType& field : base->fields->stored) {
      if (field.name == name) return BaseField();
      (known += " ") += field.name;
    }
  }
  Fail(absl::StrCat("has no field ", detail::Quote(name), "; it has", known.empty() ? " none" : ":",
                    known));
  return nullptr;
}

FieldRef FieldRef::Get(std::string_view name) const {
  if (rights_ != Rights::kRead) {
    FieldRef reader = *this;
    reader.rights_ = Rights::kRead;
    return reader.Get(name);
  }
  const FieldType* field = Towards(name);
  if (field == nullptr) return {};
  return field->name == name ? Child(*field, Find()) : Child(*field, Find()).Get(name);
}

FieldRef FieldRef::Mutable(std::string_view name) const {
  const FieldType* field = Towards(name);
  if (field == nullptr || !MayWrite(true, "")) return {};
  if (field->name != name) return Child(*field, FindOrMake()).Mutable(name);
  if (rights_ != Rights::kWriteMarked || field->shape == Shape::kBase)
    return Child(*field, FindOrMake());
  FieldRef child = Child(*field, FindOrMake());
  child.rights_ = Rights::kWrite;
  const bool marked = field->is_mutable || field->shape == Shape::kModifiers;
  return child.Require(marked, "marked `mutable` or `modifiers`") ? child : FieldRef();
}

// Single values.

std::optional<Value> FieldRef::value() const {
  if (!Require(!is_message() && !is_collection(), "a single value")) return std::nullopt;
  if (bit_ != kNoBit) return static_cast<bool>(detail::BoolsAt(at_)[bit_]);
  if (!has()) return DefaultOf(*field_);
  if (shape_ != Shape::kModifiers) return detail::ValueAt(field_->type, Find());
  std::optional<Value> result;
  VisitModifiers(field_->type, at_, [&](const auto& number) { result = number.result(); });
  return result;
}

// Converts first: `place` may change the event, and `value` may point into it.
bool FieldRef::Store(const Value& value, const std::function<void*()>& place) const {
  const std::optional<std::string_view> name = value.As<std::string_view>();
  if (const EnumType* type = field_->enumeration; type != nullptr && name) {
    const auto found = std::ranges::find(type->values, *name, &EnumValue::name);
    if (found != type->values.end()) return Store(found->number, place);
    return Fail(absl::StrCat("is a ", std::string(type->name), ", which has no value ",
                             detail::Quote(*name)));
  }
  return VisitType(field_->type, [&]<class T>() {
    std::optional<T> converted = value.As<T>();
    if (converted) detail::Store(place(), std::move(*converted));
    return converted || Fail(absl::StrCat("takes ", std::string(detail::NameOfType<T>()), ", not ",
                                          detail::Describe(value)));
  });
}

bool FieldRef::Set(const Value& value) const {
  if (!MayWrite(!is_message() && !is_collection(), "a single value")) return false;
  if (shape_ == Shape::kModifiers) return Fail("has modifiers: use Add, Multiply or PostAdd");
  if (bit_ == kNoBit) return Store(value, [this] { return FindOrMake(); });
  bool bit = false;
  if (!Store(value, [&] { return &bit; })) return false;
  detail::BoolsAt(at_)[bit_] = bit;
  return true;
}

bool FieldRef::Clear() const {
  if (!MayWrite(field_ != nullptr && shape_ != Shape::kBase, "a field that can be cleared")) {
    return false;
  }
  if (shape_ == Shape::kOptional || is_collection()) {
    field_->container->clear(at_);
  } else if (is_message()) {
    field_->message->destroy(at_);
    field_->message->construct(at_);
  } else {
    return Set(DefaultOf(*field_));
  }
  return true;
}

// Modifiers.

std::optional<Value> FieldRef::base() const {
  std::optional<Value> base;
  if (Require(shape_ == Shape::kModifiers, "a number with modifiers")) {
    VisitModifiers(field_->type, at_, [&](const auto& number) { base = number.base(); });
  }
  return base;
}

bool FieldRef::Modify(Step step, double operand) const {
  if (!MayWrite(shape_ == Shape::kModifiers, "a number with modifiers")) return false;
  if (field_->type == ValueType::kFloat && !Value(operand).Fits<float>()) {
    return Fail(absl::StrCat("takes float, not ", detail::Describe(operand)));
  }
  VisitModifiers(field_->type, at_, [&]<class M>(M& number) {
    const auto amount = static_cast<typename M::Operand>(operand);
    if (step == Step::kAdd) number.Add(amount);
    if (step == Step::kMultiply) number.Multiply(amount);
    if (step == Step::kPostAdd) number.PostAdd(amount);
  });
  return true;
}

// Errors.

bool FieldRef::Require(bool condition, std::string_view what) const {
  return *this && (condition || Fail(absl::StrCat("is not ", std::string(what))));
}

bool FieldRef::MayWrite(bool condition, std::string_view what) const {
  if (!Require(condition, what)) return false;
  if (rights_ != Rights::kRead) return at_ != nullptr || Fail("has no such entry");
  const bool is_event = field_ == nullptr && inspection_->type->traits.kind != Kind::kCollector;
  inspection_->write_failed = true;
  return Fail(is_event ? "is immutable, as every trigger and notification is"
                       : "is read-only here; only Mutable gives a field to write to");
}

bool FieldRef::Fail(std::string_view problem) const {
  if (rights_ != Rights::kRead) inspection_->write_failed = true;
  if (detail::Core* core = inspection_->core.get()) {
    std::string message(inspection_->type->name);
    if (field_ != nullptr) (message += ": the field ") += field_->name;
    core->ReportMisuse((message += " ") += problem);
  }
  return false;
}

void FieldRef::ReportUnreadable(const Value& value, std::string_view type) const {
  Fail(absl::StrCat("holds ", detail::Describe(value), ", which does not fit ", std::string(type)));
}

}  // namespace eventbus
