// The table of entities, and their hierarchy.
#ifndef EVENTBUS_SRC_CORE_ENTITIES_H_
#define EVENTBUS_SRC_CORE_ENTITIES_H_

#include <cstdint>
#include <vector>

#include "eventbus/detail/dispatcher.h"
#include "eventbus/entity.h"
#include "src/core/paged_array.h"

namespace eventbus::detail {

// Inside the bus a live entity is known by its index, and index 0 is no entity. Nothing here
// recurses or sends.
class Entities {
 public:
  // What only changes need. What sends read is kept apart, so that more of it stays in cache.
  struct Details {
    std::uint32_t first_child = 0;
    std::uint32_t next_sibling = 0;      // Also chains the free entries.
    std::uint32_t previous_sibling = 0;  // The first child's is the last child.
    std::uint32_t first_channel = 0;     // Starts the chain of this entity's listener lists.
    bool doomed = false;
    bool transient = false;  // Exists only because somebody listens on its key.
    bool has_keys = false;
  };

  explicit Entities(Dispatcher& dispatcher);

  Entity Create();
  // Takes the entity from its parent, and orphans any children.
  void Free(std::uint32_t index) noexcept;

  bool IsAlive(Entity entity) const { return dispatcher_.IsAlive(entity); }
  bool IsAliveAndWell(Entity entity) const {
    return IsAlive(entity) && !details_[entity.index()].doomed;
  }

  Entity At(std::uint32_t index) const { return dispatcher_.EntityAt(index); }
  std::uint32_t ParentOf(std::uint32_t index) const { return parents_[index]; }
  Details& operator[](std::uint32_t index) { return details_[index]; }

  // Makes `child`, which has no parent, the last child of `parent`.
  void Attach(std::uint32_t child, std::uint32_t parent);
  void Detach(std::uint32_t child);

  // Whether `index` is `root` or lies below it. Takes at most as many steps as the subtree has
  // entities or `index` has ancestors, so a chain is quick to build from either end.
  bool Contains(std::uint32_t root, std::uint32_t index) const;

  // The entity after `index` in a parents-first walk of the subtree of `root`, or 0.
  std::uint32_t NextBelow(std::uint32_t root, std::uint32_t index) const;

  // The subtree of `root`, children first, leaving out the subtrees that are already doomed.
  template <class Visitor>
  void ForEachUndoomed(std::uint32_t root, Visitor visit) const {
    std::uint32_t index = FirstUndoomedLeaf(root);
    while (index != root) {
      visit(index);
      const std::uint32_t sibling = SkipDoomed(details_[index].next_sibling);
      index = sibling != 0 ? FirstUndoomedLeaf(sibling) : ParentOf(index);
    }
    visit(root);
  }

  // Cuts off the free entries at the end, and has the others reused lowest first.
  void ShrinkToFit();

 private:
  std::uint32_t SkipDoomed(std::uint32_t sibling) const;
  std::uint32_t FirstUndoomedLeaf(std::uint32_t index) const;
  bool IsReusable(std::uint32_t index) const;
  void Grow();

  Dispatcher& dispatcher_;
  std::vector<Entity> handles_;
  std::vector<std::uint32_t> parents_;
  PagedArray<Details> details_;
  std::uint32_t first_free_ = 0;
  std::uint32_t last_forgotten_generation_ = 0;  // The highest that ShrinkToFit has cut off.
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_CORE_ENTITIES_H_
