// Keeps the models' fields true to the hierarchy of entities, and raises the tree events.
#ifndef EVENTBUS_SRC_MODELS_TREE_H_
#define EVENTBUS_SRC_MODELS_TREE_H_

#include <cstddef>
#include <span>

#include "eventbus/detail/models.h"
#include "eventbus/entity.h"
#include "src/core/parts.h"
#include "src/models/components.h"
#include "src/models/nodes.h"
#include "src/models/seats.h"

namespace eventbus::detail {

// Checks nothing, and delivers nothing. If memory runs out, what makes or puts a model has changed
// nothing; the rest can only lose events.
class Tree {
 public:
  Tree(Parts& core, Nodes& nodes, Components& components);

  const Seats& seats() const { return seats_; }

  Entity CreateRoot();

  // These make a model with its own children. The second makes its entity too, and Puts it.
  Model& AddComponent(const ModelType& type, Entity entity, void* fields);
  Model& AddChild(Children& children, Position position, void* fields);

  // Attaches a child, in place of any that has its key. Raises no event of the field for it.
  void Put(Model& child, Children& children, Position position);
  // Detaches the entity, and has it destroyed in turn.
  void Dismiss(Entity entity);
  // Destroys those whose turn was lost for lack of memory. No change may be waiting. This delivers.
  void DestroyStrays();

  // Buries a component whose entity stays, and dismisses its children.
  void RemoveComponent(Model& model);

  // As in Hook.
  void BeforeAttach(Entity child) { nodes_.Edit(child.index()); }
  void AfterAttach(Entity child);
  void BeforeDetach(Entity child);
  void BeforeFree(std::span<const Entity> doomed);

  void ShrinkToFit();

 private:
  template <class E>
  void Raise(Entity target, bool bubble = true);
  template <class E>
  E Describe(Entity child) const;

  void Scrap(Model& model);
  void Scrap(Entity child);
  void PassDown(Entity top, Heritage from_above);
  void Uproot(Entity top);
  void Part(Entity child, bool bubble);

  Parts& core_;
  Nodes& nodes_;
  Components& components_;
  Seats seats_;
  std::size_t dismissed_ = 0;  // And not yet destroyed.
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_MODELS_TREE_H_
