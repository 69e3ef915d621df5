// The life of a model: made, changed, buried, and at last freed.
#ifndef EVENTBUS_SRC_MODELS_COMPONENTS_H_
#define EVENTBUS_SRC_MODELS_COMPONENTS_H_

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "eventbus/detail/models.h"
#include "eventbus/model.h"
#include "src/core/parts.h"
#include "src/models/changes.h"
#include "src/models/layouts.h"
#include "src/models/nodes.h"

namespace eventbus::detail {

// Raises events, and delivers none.
class Components {
 public:
  Components(Parts& core, Layouts& layouts, Nodes& nodes, ChangedModels& changed)
      : core_(core), layouts_(layouts), nodes_(nodes), changes_(changed) {}
  Components(const Components&) = delete;
  Components& operator=(const Components&) = delete;
  ~Components();

  // The type was admitted, and the entity has none of it. The caller fills the model.
  Model& Make(const ModelType& type, Entity entity);
  Model& MakeBuried(const ModelType& type, void* fields);

  // Takes the model from its entity. It is in no field, and holds no children, any more.
  void Bury(Model& model);
  void BuryUnheard(Model& model);

  // Oldest first.
  void BuryAllOn(std::uint32_t entity);

  static void SetMuted(Model& model, bool muted);
  // Sends the model's next change of each silent field through NoteChange.
  static void Unsettle(Model& model);

  bool NoteChange(const FieldOfModel& field);
  // Whether an observer is to see the field's event, even if nobody listens.
  bool IsObserved(const FieldOfModel& field) const;
  // Both of those, for a field whose event has no values.
  bool NoteEdit(const FieldOfModel& collection) {
    return NoteChange(collection) || IsObserved(collection);
  }
  void RaiseEdit(const FieldOfModel& collection);
  void RaiseChanged() { changes_.RaiseAll(); }

  // What is buried before a Flush begins may be freed when it ends.
  void MarkRipe();
  void FreeRipe();
  // Without waiting for that. No event points at the chosen models.
  void FreeBuriedIf(absl::FunctionRef<bool(const Model&)> chosen);

  // Living and buried.
  void ForEach(absl::FunctionRef<void(Model&)> visit) const;

  void ShrinkToFit();

 private:
  Model& Construct(const ModelType& type, Entity entity);

  Parts& core_;
  Layouts& layouts_;
  Nodes& nodes_;
  Changes changes_;
  // Chains through `older`, so that a burial allocates nothing. Owned, as are those in `nodes_`.
  Model* newly_buried_ = nullptr;
  Model* ripe_ = nullptr;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_MODELS_COMPONENTS_H_
