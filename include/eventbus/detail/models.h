// Everything models do out of line, and the state that they share with the code that does it.
#ifndef EVENTBUS_DETAIL_MODELS_H_
#define EVENTBUS_DETAIL_MODELS_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "eventbus/bus.h"
#include "eventbus/detail/core.h"
#include "eventbus/detail/dispatcher.h"
#include "eventbus/detail/envelope.h"
#include "eventbus/entity.h"
#include "eventbus/model_type.h"

namespace eventbus::detail {

// Two bits for each of 64 fields.
struct Marks {
  static constexpr std::size_t CountFor(std::size_t fields) { return fields / 64 + 1; }
  static constexpr std::size_t IndexOf(std::uint32_t field) { return field / 64; }
  static constexpr std::uint64_t BitOf(std::uint32_t field) {
    return std::uint64_t{1} << field % 64;
  }

  std::uint64_t changed = 0;  // Since the last Changed<T>.
  std::uint64_t settled = 0;  // NoteChange has nothing to add to what the schema says.
};

// One field of one model.
struct FieldOfModel {
  Model* owner = nullptr;
  std::uint32_t field = 0;
};

// The models that a field holds, in order. They are the entries from `head` on, except for the
// null ones that removals leave in a map.
struct Children : FieldOfModel {
  struct Entry {
    Model* model;
    std::uint64_t turn;  // In a map, ascending.
  };

  Model* At(std::size_t index) const {
    return index < size ? entries[head + index].model : nullptr;
  }

  std::vector<Entry> entries;
  std::size_t head = 0;
  std::size_t size = 0;
  Children* next = nullptr;  // Of the same owner.
};

// Where in a collection: a list reads the index, and a map the key.
struct Position {
  std::size_t index = 0;
  std::string_view key{};
};

struct Seat;

struct ModelState {
  Dispatcher* dispatcher = nullptr;
  const ModelType* type = nullptr;
  Entity entity;
  Model* older = nullptr;  // The entity's previous component.
  Seat* seat = nullptr;    // Owned. Only a model that was made as a child has one.
  Children* children = nullptr;
  Marks* marks = nullptr;
  bool changed = false;  // Waits for its Changed<T>.
  bool muted = false;    // Removed, or part of a subtree that was.
  bool buried = false;   // No longer on its entity.
};

// An interface for the same reason as Core. Each `fields` is moved from.
class Models {
 public:
  Models() = default;
  Models(const Models&) = delete;
  Models& operator=(const Models&) = delete;
  virtual ~Models() = default;

  // Each of these is a whole operation, and ends by delivering its changes.

  virtual Entity CreateRoot() = 0;
  virtual Model& Add(const ModelType& type, Entity entity, void* fields) = 0;
  virtual bool Remove(const ModelType& type, Entity entity) = 0;
  virtual void Assign(Model& model, void* fields) = 0;

  virtual Model& AddChild(Children& children, Position position, void* fields) = 0;
  virtual bool RemoveChild(Children& children, Position position) = 0;
  virtual void ClearChildren(Children& children) = 0;
  virtual void AfterEdit(const FieldOfModel& collection) = 0;  // Of plain values.
  virtual void DeliverChanges() = 0;

  // These are parts of one.

  // Marks the field for Changed<T>, and returns whether its own event is to be raised.
  virtual bool NoteChange(const FieldOfModel& field) = 0;
  virtual void Raise(const Envelope& envelope) = 0;
  virtual void FillChild(Children& children, Position position, void* fields) = 0;
  virtual Entity ExtractChild(Children& children, Position position) = 0;
  // `from` is the bus that `extracted` is on.
  virtual Model* InsertChild(Children& children, Position position, const Core* from,
                             Entity extracted) = 0;
  virtual void Discard(Entity extracted) = 0;

  virtual Model* Get(const ModelType& type, Entity entity) = 0;
  virtual Model* FindChild(const Children& map, std::string_view key) const = 0;
  virtual std::string KeyOf(const Model& model) const = 0;

  virtual void ReportMissing(const FieldOfModel& collection, Position position,
                             std::size_t size) = 0;
  // A model that is already removed, for a call that has failed but must return one.
  virtual Model& StandIn(const ModelType& type) = 0;
};

inline Models& ModelsOf(Bus& bus) { return DispatcherOf(bus).core->models(); }

}  // namespace eventbus::detail

#endif  // EVENTBUS_DETAIL_MODELS_H_
