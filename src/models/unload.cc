#include "src/models/unload.h"

#include <algorithm>
#include <cstddef>

namespace eventbus::detail {
namespace {

// The rows that may be about to unload, and what takes the place of each.
class Successors {
 public:
  Successors(const Schema& schema, Copies copies, const Layouts& layouts)
      : schema_(schema), copies_(copies), layouts_(layouts) {}

  // The row itself if it stays, and null if it goes and its type has no registration left.
  const ModelType* Of(const ModelType& type) const {
    const auto has_layout = [&](const ModelType* row) {
      return row != nullptr && row->traits.layout == type.traits.layout;
    };
    const auto own = std::ranges::find_if(schema_.models, has_layout);
    if (own == schema_.models.end() || (copies_ == Copies::kOwn && *own != &type)) return &type;
    const ModelType* heir = layouts_.FindRegistered(type.traits.id);
    return has_layout(heir) ? heir : nullptr;
  }

 private:
  const Schema& schema_;
  Copies copies_;
  const Layouts& layouts_;
};

// The three that every model has, and then those of its fields.
std::size_t EventCountOf(const ModelType& type) { return 3 + type.fields.size(); }

const EventType* EventOf(const ModelType& type, std::size_t i) {
  const EventType* const common[] = {type.added.type, type.removed.type, type.changed.type};
  return i < 3 ? common[i] : type.fields[i - 3].event.type;
}

void CancelEventsOf(const ModelType& type, Holds& holds) {
  for (std::size_t i = 0; i < EventCountOf(type); ++i) holds.CancelAllOf(*EventOf(type, i));
}

bool IsLost(const ModelType& type, const Successors& successors) {
  if (successors.Of(type) == nullptr) return true;
  return std::ranges::any_of(type.fields, [&](const ModelField& field) {
    const Shape shape = field.type->shape;
    return field.child != nullptr && shape != Shape::kList && shape != Shape::kMap &&
           IsLost(*field.child, successors);
  });
}

// Gives each model its new row, or else removes it.
void MoveOrRemove(const Successors& successors, Components& components, Tree& tree) {
  components.ForEach([&](Model& model) {
    ModelState& state = StateOf(model);
    if (IsLost(*state.type, successors)) {
      Components::SetMuted(model, true);
    } else {
      state.type = successors.Of(*state.type);
    }
  });
  components.ForEach([&](Model& model) {
    const ModelState& state = StateOf(model);
    if (state.buried || !IsLost(*state.type, successors)) return;
    if (state.seat != nullptr && state.seat->holder != nullptr) tree.Dismiss(model.entity());
    tree.RemoveComponent(model);
  });
}

}  // namespace

void Unload(const Schema& schema, Copies copies, Parts& core, const Layouts& layouts,
            Components& components, Tree& tree) {
  const Successors successors(schema, copies, layouts);
  MoveOrRemove(successors, components, tree);

  for (const ModelType* type : schema.models) {
    const ModelType* successor = successors.Of(*type);
    if (successor == nullptr && copies == Copies::kOwn) {
      CancelEventsOf(*type, core.holds);  // The listeners, and the events of other copies, stay.
      continue;
    }
    for (std::size_t i = 0; i < EventCountOf(*type); ++i) {
      core.registry.Withdraw(*EventOf(*type, i),
                             successor != nullptr ? EventOf(*successor, i) : nullptr);
    }
  }

  // A type at a time, since a set of them would allocate.
  for (;;) {
    const ModelType* lost = nullptr;
    components.ForEach([&](const Model& model) {
      const ModelState& state = StateOf(model);
      if (lost == nullptr && state.buried && IsLost(*state.type, successors)) lost = state.type;
    });
    if (lost == nullptr) return;
    CancelEventsOf(*lost, core.holds);
    components.FreeBuriedIf([&](const Model& model) { return StateOf(model).type == lost; });
  }
}

}  // namespace eventbus::detail
