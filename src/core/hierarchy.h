// Creating, moving and destroying entities, with the events that go with each.
#ifndef EVENTBUS_SRC_CORE_HIERARCHY_H_
#define EVENTBUS_SRC_CORE_HIERARCHY_H_

#include <cstdint>
#include <span>
#include <vector>

#include "eventbus/detail/dispatcher.h"
#include "eventbus/entity.h"
#include "src/core/entities.h"
#include "src/core/holds.h"
#include "src/core/hook.h"
#include "src/core/keys.h"
#include "src/core/listeners.h"
#include "src/core/shrink.h"

namespace eventbus::detail {

class Hierarchy {
 public:
  Hierarchy(Dispatcher& dispatcher, Entities& entities, Keys& keys, Listeners& listeners,
            Holds& holds, const std::vector<Hook*>& hooks)
      : dispatcher_(dispatcher),
        entities_(entities),
        keys_(keys),
        listeners_(listeners),
        holds_(holds),
        hooks_(hooks) {}

  Entity Create(Entity parent);
  bool SetParent(Entity child, Entity parent);
  bool Destroy(Entity root);

  // The parts of a move, for a layer that makes one as part of a larger change. They check nothing,
  // call no BeforeAttach, and leave the changes that they raise undelivered.
  void Attach(Entity child, Entity parent);
  void Detach(Entity child);

  void ShrinkToFit() { Shrink(doomed_); }

  bool destroying() const { return destroying_; }

 private:
  bool MayLeaveParent(Entity child) const;
  void PrepareToAttach(Entity child) const;
  void Announce(Entity doomed);
  void Doom(Entity root);
  void Free(std::span<const Entity> doomed);

  Dispatcher& dispatcher_;
  Entities& entities_;
  Keys& keys_;
  Listeners& listeners_;
  Holds& holds_;
  const std::vector<Hook*>& hooks_;
  std::vector<Entity> doomed_;  // The victims of each running Destroy, outermost first.
  bool destroying_ = false;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_CORE_HIERARCHY_H_
