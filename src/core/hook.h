// How a layer above the core has a say in what the core does.
#ifndef EVENTBUS_SRC_CORE_HOOK_H_
#define EVENTBUS_SRC_CORE_HOOK_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "eventbus/detail/envelope.h"
#include "eventbus/entity.h"
#include "eventbus/event_type.h"
#include "eventbus/schema.h"

namespace eventbus::detail {

// A hook runs none of the game's code unless it says so. It may raise changes, which are delivered
// when the operation is whole.
class Hook {
 public:
  Hook() = default;
  Hook(const Hook&) = delete;
  Hook& operator=(const Hook&) = delete;
  virtual ~Hook() = default;

  // AddHook keeps hooks in order of this, highest first.
  virtual int priority() const { return 0; }

  // Any other hook is dropped when the bus starts to end, as it can no longer reach it to leave.
  virtual bool is_owned_by_bus() const { return false; }

  // Sends of a watched type take the slow way, through BeforeSend. After changing its answer, a
  // hook calls Channels::UncacheAll.
  virtual bool Watches(const EventType& /*type*/) const { return false; }
  // Called for each accepted send, even if nobody listens, and before it is held or heard. Returns
  // whether this bus's listeners are to hear it. May report an error.
  virtual bool BeforeSend(const Envelope& /*envelope*/) { return true; }

  // Whether the entity may be moved or destroyed apart from its parent. May report an error.
  virtual bool MayLeaveParent(Entity /*child*/) { return true; }
  // Makes room for the entity to have a parent, since the next three may not fail for lack of it.
  virtual void BeforeAttach(Entity /*child*/) {}
  virtual void AfterAttach(Entity /*child*/) {}
  virtual void BeforeDetach(Entity /*child*/) {}
  // The entities, children first, have lost their listeners. The last has left its parent.
  virtual void BeforeFree(std::span<const Entity> /*doomed*/) {}

  // A listener with `force` has subscribed on the entity.
  virtual void AfterForce(std::uint32_t /*entity*/) {}

  // May report an error, and refuses the schema by returning false.
  virtual bool MayRegister(const Schema& /*schema*/) { return true; }
  // The module that the schema lives in may be about to unload.
  virtual void AfterUnregister(const Schema& /*schema*/) noexcept {}

  virtual void ShrinkToFit() {}

  // These may send.
  virtual void BeforeFlush() {}
  virtual void AfterFlush() {}
};

inline void AddHook(std::vector<Hook*>& hooks, Hook& hook) {
  const auto is_later = [&](const Hook* other) { return other->priority() < hook.priority(); };
  hooks.insert(std::ranges::find_if(hooks, is_later), &hook);
}

// Stops at the first hook for which `call` is false. For calls that may run the game's code, which
// may add or remove a hook: none that stays is skipped.
template <class Call>
bool AllHooks(const std::vector<Hook*>& hooks, Call call) {
  for (std::size_t i = 0; i < hooks.size();) {
    Hook* const hook = hooks[i];
    if (!call(*hook)) return false;
    const auto place = std::ranges::find(hooks, hook);
    if (place != hooks.end()) i = static_cast<std::size_t>(place - hooks.begin()) + 1;
  }
  return true;
}

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_CORE_HOOK_H_
