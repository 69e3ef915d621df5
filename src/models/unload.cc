#include "src/models/unload.h"

#include <algorithm>
#include <cstddef>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"

namespace eventbus::detail {
namespace {

// By layout. Null for a type that has no registration left.
using Successors = absl::flat_hash_map<std::uint64_t, const ModelType*>;

std::vector<const EventType*> EventsOf(const ModelType& type) {
  std::vector<const EventType*> events = {type.added.type, type.removed.type, type.changed.type};
  for (const ModelField& field : type.fields) events.push_back(field.event.type);
  return events;
}

bool IsLost(const ModelType& type, const Successors& successors) {
  const auto found = successors.find(type.traits.layout);
  if (found != successors.end() && found->second == nullptr) return true;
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

void Unload(const Schema& schema, Parts& core, const Layouts& layouts, Components& components,
            Tree& tree) {
  Successors successors;
  for (const ModelType* type : schema.models) {
    successors[type->traits.layout] = layouts.FindRegistered(type->traits.id);
  }

  absl::flat_hash_set<const ModelType*> lost_types;
  std::vector<Model*> living_lost;
  components.ForEach([&](Model& model) {
    ModelState& state = StateOf(model);
    if (IsLost(*state.type, successors)) {
      lost_types.insert(state.type);
      if (!state.buried) living_lost.push_back(&model);
    } else if (const auto found = successors.find(state.type->traits.layout);
               found != successors.end()) {
      state.type = found->second;
    }
  });
  RemoveAll(living_lost, tree);

  for (const ModelType* type : lost_types) {
    for (const EventType* event : EventsOf(*type)) core.holds.Rehome(*event, nullptr);
  }
  for (const ModelType* type : schema.models) {
    const std::vector<const EventType*> events = EventsOf(*type);
    const ModelType* successor = successors[type->traits.layout];
    const std::vector<const EventType*> heirs =
        successor != nullptr ? EventsOf(*successor) : decltype(heirs)(events.size());
    for (std::size_t i = 0; i < events.size(); ++i) core.registry.Withdraw(*events[i], heirs[i]);
  }
  components.FreeBuriedIf(
      [&](const Model& model) { return lost_types.contains(StateOf(model).type); });
}

}  // namespace eventbus::detail
