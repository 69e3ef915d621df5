// Everything models do out of line, and the state that they share with the code that does it.
#ifndef EVENTBUS_DETAIL_MODELS_H_
#define EVENTBUS_DETAIL_MODELS_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "eventbus/bus.h"
#include "eventbus/detail/compiler.h"
#include "eventbus/detail/core.h"
#include "eventbus/detail/dispatcher.h"
#include "eventbus/detail/entity_map.h"
#include "eventbus/detail/envelope.h"
#include "eventbus/entity.h"
#include "eventbus/model_type.h"

namespace eventbus::detail {

// Two bits for each of 32 fields.
struct Marks {
  static constexpr std::size_t CountFor(std::size_t fields) { return fields / 32 + 1; }
  static constexpr std::size_t IndexOf(std::uint32_t field) { return field / 32; }
  static constexpr std::uint32_t BitOf(std::uint32_t field) {
    return std::uint32_t{1} << field % 32;
  }

  std::uint32_t changed = 0;   // Since the last Changed<T>.
  std::uint32_t unforced = 0;  // NoteChange found it silent, and nothing has happened since.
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

  Shape shape = Shape::kValue;  // The field's.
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

// What a setter reads comes last, next to the model's marks and fields.
struct ModelState {
  const ModelType* type = nullptr;
  Model* older = nullptr;  // The entity's previous component.
  Seat* seat = nullptr;    // Owned. Only a model that was made as a child has one.
  Children* children = nullptr;
  Dispatcher* dispatcher = nullptr;
  Entity entity;
  bool changed = false;  // Waits for its Changed<T>.
  bool muted = false;    // Removed, or part of a subtree that was.
  bool buried = false;   // No longer on its entity.
};

// The free part of the list of models that wait for their Changed<T>.
struct ChangedModels {
  Model** end = nullptr;
  Model** limit = nullptr;
};

// Lets Get<T> find a type's components as a send finds its channel: see Cell.
struct ComponentCell {
  std::uint64_t layout = 0;  // 0 in an empty cell.
  const EntityMap<Model>* on_entity = nullptr;
};

// Whether a change event would come to nothing, so that it need not be built. One that a listener
// of another raises counts towards max_cascade if anyone at all listens.
template <class E>
EVENTBUS_ALWAYS_INLINE bool IsUnheard(const Dispatcher& dispatcher, Entity target) {
  constexpr ChannelId kChannel{E::kTraits.id, E::kTraits.layout};
  return dispatcher.NobodyListens(kChannel) ||
         (!E::kTraits.bubbles && !dispatcher.in_change && dispatcher.NobodyHears(kChannel, target));
}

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

  virtual Model* Get(const ModelType& type, Entity entity) = 0;  // Fills the type's cell.
  virtual Model* FindChild(const Children& map, std::string_view key) const = 0;
  virtual std::string KeyOf(const Model& model) const = 0;

  virtual void ReportMissing(const FieldOfModel& collection, Position position,
                             std::size_t size) = 0;
  // A model that is already removed, for a call that has failed but must return one.
  virtual Model& Placeholder(const ModelType& type) = 0;

  ChangedModels changed;
  ComponentCell cells[Dispatcher::kCells] = {};
};

inline Models& ModelsOf(Bus& bus) { return DispatcherOf(bus).core->models(); }

}  // namespace eventbus::detail

#endif  // EVENTBUS_DETAIL_MODELS_H_
