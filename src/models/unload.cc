#include "src/models/unload.h"

#include <algorithm>
#include <cstddef>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"

namespace eventbus::detail {
namespace {

// The rows that may be about to unload, and what takes the place of each.
class Successors {
 public:
  Successors(const Schema& schema, Copies copies, const Layouts& layouts) : copies_(copies) {
    for (const ModelType* type : schema.models) {
      const ModelType* heir = layouts.FindRegistered(type->traits.id);
      const bool fits = heir != nullptr && heir->traits.layout == type->traits.layout;
      by_layout_[type->traits.layout] = {type, fits ? heir : nullptr};
    }
  }

  // The row itself if it stays, and null if it goes and its type has no registration left.
  const ModelType* Of(const ModelType& type) const {
    const auto found = by_layout_.find(type.traits.layout);
    if (found == by_layout_.end()) return &type;
    const auto [own, heir] = found->second;
    return copies_ == Copies::kAll || own == &type ? heir : &type;
  }

 private:
  struct Succession {
    const ModelType* own;
    const ModelType* heir;
  };

  Copies copies_;
  absl::flat_hash_map<std::uint64_t, Succession> by_layout_;
};

std::vector<const EventType*> EventsOf(const ModelType& type) {
  std::vector<const EventType*> events = {type.added.type, type.removed.type, type.changed.type};
  for (const ModelField& field : type.fields) events.push_back(field.event.type);
  return events;
}

bool IsLost(const ModelType& type, const Successors& successors) {
  if (successors.Of(type) == nullptr) return true;
  return std::ranges::any_of(type.fields, [&](const ModelField& field) {
    const Shape shape = field.type->shape;
    return field.child != nullptr && shape != Shape::kList && shape != Shape::kMap &&
           IsLost(*field.child, successors);
  });
}

void RemoveAll(const std::vector<Model*>& models, Tree& tree) {
  for (Model* model : models) Components::SetMuted(*model, true);
  for (Model* model : models) {
    const Seat* seat = StateOf(*model).seat;
    if (seat != nullptr && seat->holder != nullptr) tree.Dismiss(model->entity());
    tree.RemoveComponent(*model);
  }
}

}  // namespace

void Unload(const Schema& schema, Copies copies, Parts& core, const Layouts& layouts,
            Components& components, Tree& tree) {
  const Successors successors(schema, copies, layouts);
  absl::flat_hash_set<const ModelType*> lost_types;
  std::vector<Model*> living_lost;
  components.ForEach([&](Model& model) {
    ModelState& state = StateOf(model);
    if (IsLost(*state.type, successors)) {
      lost_types.insert(state.type);
      if (!state.buried) living_lost.push_back(&model);
    } else {
      state.type = successors.Of(*state.type);
    }
  });
  RemoveAll(living_lost, tree);

  for (const ModelType* type : schema.models) {
    const ModelType* successor = successors.Of(*type);
    if (successor == nullptr && copies == Copies::kOwn) {
      lost_types.insert(type);  // The listeners, and the events of other copies, stay.
      continue;
    }
    const std::vector<const EventType*> events = EventsOf(*type);
    const std::vector<const EventType*> heirs =
        successor != nullptr ? EventsOf(*successor) : decltype(heirs)(events.size());
    for (std::size_t i = 0; i < events.size(); ++i) core.registry.Withdraw(*events[i], heirs[i]);
  }
  for (const ModelType* type : lost_types) {
    for (const EventType* event : EventsOf(*type)) core.holds.CancelAllOf(*event);
  }
  components.FreeBuriedIf(
      [&](const Model& model) { return lost_types.contains(StateOf(model).type); });
}

}  // namespace eventbus::detail
