#include "src/models/tree.h"

#include <type_traits>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "eventbus/tree_events.h"

namespace eventbus {

constinit const EventType NameChanged::kType =
    detail::BuiltInType<NameChanged>("eventbus.NameChanged");
constinit const EventType AddedToRoot::kType =
    detail::BuiltInType<AddedToRoot>("eventbus.AddedToRoot");
constinit const EventType RemovedFromRoot::kType =
    detail::BuiltInType<RemovedFromRoot>("eventbus.RemovedFromRoot");
constinit const EventType AddedToParent::kType =
    detail::BuiltInType<AddedToParent>("eventbus.AddedToParent");
constinit const EventType RemovedFromParent::kType =
    detail::BuiltInType<RemovedFromParent>("eventbus.RemovedFromParent");
constinit const EventType Added::kType = detail::BuiltInType<Added>("eventbus.Added");
constinit const EventType Removed::kType = detail::BuiltInType<Removed>("eventbus.Removed");

namespace detail {
namespace {

// The first that any of the model's fields still holds, or null.
const Model* FirstChildOf(const Model& model) {
  for (const Children* children = StateOf(model).children; children; children = children->next) {
    const Model* child = children->At(0);  // A singular child stays there when it has left.
    if (child != nullptr && StateOf(*child).seat->holder == children) return child;
  }
  return nullptr;
}

}  // namespace

Tree::Tree(Parts& core, Nodes& nodes, Components& components)
    : core_(core), nodes_(nodes), components_(components) {
  for (std::uint32_t index = 1; index < core.dispatcher.entity_count; ++index) {
    if (core.entities.ParentOf(index) != 0) nodes.Edit(index);
  }
}

template <class E>
void Tree::Raise(Entity target, bool bubble) {
  if (IsUnheard<E>(core_.dispatcher, target)) return;
  core_.holds.RaiseOrLose([&] {
    E event = Describe<E>(target);
    core_.holds.Raise({E::kType, &event, target}, bubble);
  });
}

template <class E>
E Tree::Describe(Entity child) const {
  if constexpr (std::is_base_of_v<Placement, E>) {
    const Entity parent = core_.entities.At(core_.entities.ParentOf(child.index()));
    const Seat* seat = nodes_[child.index()].seat;
    return seat != nullptr ? E(child, parent, seat->field_id, seat->Key())
                           : E(child, parent, 0, "");
  } else {
    return {};
  }
}

Entity Tree::CreateRoot() {
  const Entity root = core_.entities.Create();
  absl::Cleanup undo = [&] { core_.entities.Free(root.index()); };
  Node& node = nodes_.Edit(root.index());
  std::move(undo).Cancel();
  node.own.rooted = node.effective.rooted = true;
  return root;
}

Model& Tree::AddComponent(const ModelType& type, Entity entity, void* fields) {
  Model& model = components_.Make(type, entity);
  absl::Cleanup undo = [&, raised = core_.holds.raised()] {
    core_.holds.CancelAfter(raised);
    Scrap(model);
  };
  type.added.raise(model);
  type.fill(model, fields);
  std::move(undo).Cancel();
  core_.entities[entity.index()].transient = false;
  return model;
}

Model& Tree::AddChild(Children& children, Position position, void* fields) {
  const Entity entity = core_.entities.Create();
  absl::Cleanup undo = [&, raised = core_.holds.raised()] {
    core_.holds.CancelAfter(raised);
    Scrap(entity);
  };
  Model& model = AddComponent(*RowOf(children).child, entity, fields);
  nodes_.Edit(entity.index()).seat = StateOf(model).seat = new Seat{.model = &model};
  Put(model, children, position);
  std::move(undo).Cancel();
  return model;
}

// These two undo the two above, whose work nobody has seen yet.
void Tree::Scrap(Model& model) {
  while (const Model* child = FirstChildOf(model)) Scrap(child->entity());
  components_.BuryUnheard(model);
}

void Tree::Scrap(Entity child) {
  const Node node = nodes_[child.index()];
  if (node.seat != nullptr && node.seat->holder != nullptr) seats_.Leave(*node.seat);
  if (node.newest != nullptr) Scrap(*node.newest);
  nodes_.Reset(child.index());
  core_.entities.Free(child.index());
}

void Tree::Put(Model& child, Children& children, Position position) {
  seats_.Reserve(*StateOf(child).seat, children, position);
  if (const Model* replaced = IsMap(children) ? seats_.Find(children, position) : nullptr) {
    Dismiss(replaced->entity());
  }
  core_.hierarchy.Detach(child.entity());  // An extracted element may have been given a parent.
  if (seats_.Take(*StateOf(child).seat, children, position)) Raise<NameChanged>(child.entity());
  core_.hierarchy.Attach(child.entity(), children.owner->entity());
}

void Tree::Dismiss(Entity entity) {
  if (!std::exchange(nodes_.Edit(entity.index()).own.removed, true)) ++dismissed_;
  core_.hierarchy.Detach(entity);
  PassDown(entity, {});  // For one that had no parent.
  core_.holds.RaiseOrLose([&] { core_.holds.DestroyInTurn(entity); });
}

void Tree::DestroyStrays() {
  for (std::uint32_t index = 1; dismissed_ > 0 && index < core_.dispatcher.entity_count; ++index) {
    if (nodes_[index].own.removed) core_.hierarchy.Destroy(core_.entities.At(index));
  }
}

void Tree::RemoveComponent(Model& model) {
  Components::SetMuted(model, true);
  while (const Model* child = FirstChildOf(model)) Dismiss(child->entity());
  components_.Bury(model);
}

void Tree::AfterAttach(Entity child) {
  Seat* seat = nodes_[child.index()].seat;
  if (seat != nullptr && seat->holder == nullptr && seat->field_id != 0) {
    *seat = {.model = seat->model};  // A former element is now a plain child.
    Raise<NameChanged>(child);
  }
  PassDown(child, nodes_[core_.entities.ParentOf(child.index())].effective);
  Raise<AddedToParent>(child);
  Raise<Added>(child);
}

void Tree::BeforeDetach(Entity child) {
  PassDown(child, {});
  const Seat* seat = nodes_[child.index()].seat;
  const Children* holder = seat != nullptr ? seat->holder : nullptr;
  Part(child, /*bubble=*/true);
  if (holder != nullptr) components_.RaiseEdit(*holder);
}

void Tree::Part(Entity child, bool bubble) {
  Raise<RemovedFromParent>(child);
  Raise<Removed>(child, bubble);
  Seat* seat = nodes_[child.index()].seat;
  if (seat != nullptr && seat->holder != nullptr) seats_.Leave(*seat);
}

void Tree::BeforeFree(std::span<const Entity> doomed) {
  Entities& entities = core_.entities;
  for (const Entity entity : doomed) {
    if (entities.ParentOf(entity.index()) == 0) Uproot(entity);
  }
  const auto orphan = [&](std::uint32_t child) {
    // Its ancestors are doomed too, and have no listeners left to bubble to.
    Part(entities.At(child), /*bubble=*/false);
    entities.Detach(child);
  };
  for (const Entity entity : doomed) {
    if (entities.ParentOf(entity.index()) != 0) orphan(entity.index());
    // Any child that is left is doomed by a Destroy further out.
    while (const std::uint32_t child = entities[entity.index()].first_child) orphan(child);
    components_.BuryAllOn(entity.index());
    if (nodes_[entity.index()].own.removed) --dismissed_;
    nodes_.Reset(entity.index());
  }
}

// Ends the roots of a doomed subtree, which whatever is under them thereby leaves.
void Tree::Uproot(Entity top) {
  const Entities& entities = core_.entities;
  for (std::uint32_t index = top.index(); index != 0;
       index = entities.NextBelow(top.index(), index)) {
    if (!nodes_[index].effective.rooted) continue;
    Node& node = nodes_.Edit(index);
    node.effective.rooted = false;
    if (!std::exchange(node.own.rooted, false)) Raise<RemovedFromRoot>(entities.At(index));
  }
}

// Brings the subtree's heritage up to date, parents first.
void Tree::PassDown(Entity top, Heritage from_above) {
  const Entities& entities = core_.entities;
  for (std::uint32_t index = top.index(); index != 0;
       index = entities.NextBelow(top.index(), index)) {
    const bool is_top = index == top.index();
    const Heritage above = is_top ? from_above : nodes_[entities.ParentOf(index)].effective;
    const Node node = nodes_[index];
    const Heritage now{.rooted = above.rooted || node.own.rooted,
                       .removed = above.removed || node.own.removed};
    if (now == node.effective) {
      if (is_top) return;
      continue;
    }
    nodes_.Edit(index).effective = now;
    if (now.removed != node.effective.removed) {
      nodes_.ForEachModelOn(index, [&](Model& model) { Components::SetMuted(model, now.removed); });
    }
    if (now.rooted && !node.effective.rooted) Raise<AddedToRoot>(entities.At(index));
    if (!now.rooted && node.effective.rooted) Raise<RemovedFromRoot>(entities.At(index));
  }
}

void Tree::ShrinkToFit() {
  nodes_.ShrinkToFit([&](std::uint32_t index) {
    return index < core_.dispatcher.entity_count && core_.entities.ParentOf(index) != 0;
  });
  seats_.ShrinkToFit();
}

}  // namespace detail
}  // namespace eventbus
