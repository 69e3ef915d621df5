// Reads and writes the fields of an event whose type is known only at run time.
#ifndef EVENTBUS_FIELD_REF_H_
#define EVENTBUS_FIELD_REF_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include "eventbus/detail/compiler.h"
#include "eventbus/detail/core.h"
#include "eventbus/event_type.h"
#include "eventbus/schema.h"
#include "eventbus/value.h"

namespace eventbus {

namespace detail {

// What all the references into one event share.
struct Inspection {
  CoreRef core;
  const EventType* type = nullptr;
  bool write_failed = false;
};

enum class Rights : std::uint8_t {
  kRead,
  kWriteMarked,  // A collector's `mutable` and `modifiers` fields.
  kWrite,
};

}  // namespace detail

// Refers to an event, or to a field, element or nested message in one. Like a pointer, it lasts
// until the event ends or the list, map, oneof or optional that it points into changes.
//
// A mistake is reported to the bus's `on_error`, changes nothing, and gives false, nothing or a
// null reference. Whatever is done to a null reference fails in silence, so a chain of calls
// reports one error.
class EVENTBUS_API FieldRef {
 public:
  using Visitor = std::function<void(const Value& key, const FieldRef& element)>;

  FieldRef() = default;
  // A built event, and the struct of a message or of an event's Fields.
  FieldRef(detail::Inspection& inspection, const EventType& type, const void* event,
           detail::Rights rights);
  FieldRef(detail::Inspection& inspection, const MessageType& type, const void* message,
           detail::Rights rights);

  explicit operator bool() const { return inspection_ != nullptr; }

  // The field's row, which an element shares. Null for the event itself.
  const FieldType* field() const { return field_; }

  // Messages. Get and Mutable also find the fields of the event's base.

  std::span<const FieldType> fields() const { return fields_; }  // Empty for anything else.
  FieldRef Get(std::string_view name) const;                     // For reading only.
  // For writing too. If this is an absent message, it becomes present.
  FieldRef Mutable(std::string_view name) const;
  bool Set(std::string_view name, const Value& value) const { return Mutable(name).Set(value); }

  // Single values. An enum is its number, and can also be set by its name.

  // False for an absent optional, case of a oneof or map entry, which reads as its default.
  bool has() const { return Find() != nullptr; }
  // A string points into the event. A number with modifiers is its result.
  std::optional<Value> value() const;
  template <ValueLike T>
  std::optional<T> As() const {
    const std::optional<Value> found = value();
    if (found && !found->Fits<T>()) ReportUnreadable(*found, detail::NameOfType<T>());
    return found ? found->As<T>() : std::nullopt;
  }
  bool Set(const Value& value) const;
  bool Clear() const;  // Of any shape: makes it absent, empty or its default.

  // Lists and maps. An element can be written if the collection can.

  std::size_t size() const;
  FieldRef At(const Value& index_or_key) const;
  void ForEach(const Visitor& visit) const;  // A list's keys are its indices.
  bool Append(const Value& value) const;
  bool Put(const Value& key, const Value& value) const;
  // For messages: a list's new last element, or an optional one made present; a map's fresh entry.
  FieldRef Emplace() const;
  FieldRef Emplace(const Value& key) const;

  // A collector's numbers with modifiers: see Modifiers.

  std::optional<Value> base() const;
  bool Add(double amount) const { return Modify(Step::kAdd, amount); }
  bool Multiply(double factor) const { return Modify(Step::kMultiply, factor); }
  bool PostAdd(double amount) const { return Modify(Step::kPostAdd, amount); }

 private:
  enum class Step : std::uint8_t { kAdd, kMultiply, kPostAdd };

  static constexpr std::size_t kNoBit = ~std::size_t{0};

  bool is_collection() const { return shape_ == Shape::kList || shape_ == Shape::kMap; }
  bool is_message() const;
  void* Find() const;
  void* FindOrMake() const;
  FieldRef Pointing(const FieldType& field, Shape shape, const void* at) const;
  FieldRef Child(const FieldType& field, void* message) const;
  FieldRef Base(const FieldType& field, void* event) const;
  FieldRef Member(const FieldType& field, void* message) const;
  const FieldType* BaseField() const;
  const FieldType* Towards(std::string_view name) const;

  bool Store(const Value& value, const std::function<void*()>& place) const;
  template <class Use>
  bool WithKey(const Value& key, Use use) const;
  bool Modify(Step step, double operand) const;

  bool Require(bool condition, std::string_view what) const;
  bool MayWrite(bool condition, std::string_view what) const;
  bool Fail(std::string_view problem) const;
  void ReportUnreadable(const Value& value, std::string_view type) const;

  detail::Inspection* inspection_ = nullptr;
  const FieldType* field_ = nullptr;
  std::span<const FieldType> fields_;
  const EventType* event_ = nullptr;  // If this is an event or its base, built or not.
  void* at_ = nullptr;                // Null inside something absent.
  std::size_t bit_ = kNoBit;          // With a std::vector<bool> at `at_`, which element.
  Shape shape_ = Shape::kValue;       // kBase for any built event.
  detail::Rights rights_ = detail::Rights::kRead;
};

}  // namespace eventbus

#endif  // EVENTBUS_FIELD_REF_H_
