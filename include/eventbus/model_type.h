// One row of a schema's table of models: everything the bus knows about a type of model.
#ifndef EVENTBUS_MODEL_TYPE_H_
#define EVENTBUS_MODEL_TYPE_H_

#include <concepts>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "eventbus/event_type.h"
#include "eventbus/schema.h"

namespace eventbus {

class Model;

namespace detail {
struct Marks;

// A model whose snapshot is yet to be taken, and the default Fields that it goes into.
struct Sitting {
  const Model* model;
  void* fields;
};
}  // namespace detail

// The part of a row that is also known at compile time, as `T::kTraits`.
struct ModelTraits {
  std::string_view name{};
  std::uint64_t id = 0;
  std::uint64_t layout = 0;  // As in EventTraits.
};

// The same for each field, as `T::kFieldTraits`.
struct FieldTraits {
  std::string_view event_name{};
  bool silent = false;
  bool bubbles = false;
  bool may_lack_equality = false;  // It holds a `cpp_type`, so its == may not compile.
};

// An event about one model.
struct ModelEvent {
  const EventType* type = nullptr;
  void (*raise)(Model& model) = nullptr;  // Null if the event has values, which only a setter has.
};

struct ModelField {
  const FieldType* type = nullptr;   // Its row in the model's Fields.
  const ModelType* child = nullptr;  // If it holds models.
  ModelEvent event{};
  bool silent = false;
  // For a collection: as `event.raise`, but delivers at once if no other change is before it.
  void (*announce)(Model& model) = nullptr;
};

// The row itself, `T::kType`. A model's only pointer to code is the one to its row, so it can
// outlive the module that made it.
struct ModelType {
  ModelTraits traits{};
  const MessageType* message = nullptr;  // Its Fields, which each `void*` below points at.
  std::span<const ModelField> fields{};  // As declared.

  ModelEvent added{};
  ModelEvent removed{};
  ModelEvent changed{};  // Raising it starts the model's changes afresh.

  Model* (*make)() = nullptr;
  void (*free)(Model* model) = nullptr;
  detail::Marks* (*marks)(Model& model) = nullptr;
  void (*fill)(Model& model, void* moved_fields) = nullptr;  // Null stands for the defaults.
  void (*assign)(Model& model, void* moved_fields) = nullptr;
  // Leaves the children's for later, so that a tree of any depth needs no deep stack.
  void (*snapshot)(detail::Sitting sitting, std::vector<detail::Sitting>& later) = nullptr;
};

// What a change event says, for code that knows its type only at run time.
struct ChangeView {
  // Of a `<Field>Changed`, unless it is a collection's. A value is null where it is absent.
  const FieldType* field = nullptr;
  const void* previous = nullptr;
  const void* value = nullptr;
  // Of a `Changed<T>`: the model's fields, and a bit for each, set if it changed.
  std::span<const ModelField> fields{};
  const std::uint64_t* changed = nullptr;
};

template <class T>
concept AnyModel = std::same_as<decltype(T::kTraits), const ModelTraits>;

}  // namespace eventbus

#endif  // EVENTBUS_MODEL_TYPE_H_
