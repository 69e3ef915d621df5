// Keeps the models' fields true to the hierarchy of entities, and raises the tree events.
#ifndef EVENTBUS_SRC_MODELS_TREE_H_
#define EVENTBUS_SRC_MODELS_TREE_H_

#include <span>

#include "eventbus/detail/models.h"
#include "eventbus/entity.h"
#include "src/core/parts.h"
#include "src/models/components.h"
#include "src/models/nodes.h"
#include "src/models/seats.h"

namespace eventbus::detail {

// Checks nothing, and delivers nothing.
class Tree {
 public:
  Tree(Parts& core, Nodes& nodes, Components& components)
      : core_(core), nodes_(nodes), components_(components) {}

  const Seats& seats() const { return seats_; }

  Entity CreateRoot();

  // Makes a child for the field, with its own children, but does not attach it.
  Model& MakeChild(const Children& children, void* fields);
  // Attaches a child, in place of any that has its key. Raises no event of the field for it.
  void Put(Model& child, Children& children, Position position);
  // Detaches the entity, and has it destroyed in turn.
  void Dismiss(Entity entity);
  // Buries a component whose entity stays, and dismisses its children.
  void RemoveComponent(Model& model);

  // As in Hook.
  void AfterAttach(Entity child);
  void BeforeDetach(Entity child);
  void BeforeFree(std::span<const Entity> doomed);

  void ShrinkToFit() { seats_.ShrinkToFit(); }

 private:
  template <class E>
  void Raise(Entity target, bool bubble = true);
  template <class E>
  E Describe(Entity child) const;

  void PassDown(Entity top, Heritage from_above);
  void Uproot(Entity top);
  void Part(Entity child, bool bubble);

  Parts& core_;
  Nodes& nodes_;
  Components& components_;
  Seats seats_;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_MODELS_TREE_H_
