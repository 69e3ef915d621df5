#include "src/core/hierarchy.h"

#include <algorithm>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "eventbus/before_destroy.h"
#include "src/core/scoped_value.h"

namespace eventbus {

constinit const EventType BeforeDestroy::kType =
    detail::BuiltInType<BeforeDestroy>("eventbus.BeforeDestroy");

namespace detail {

Entity Hierarchy::Create(Entity parent) {
  if (parent && !entities_.IsAliveAndWell(parent)) return {};
  const Entity entity = entities_.Create();
  if (parent) {
    absl::Cleanup undo = [&] { entities_.Free(entity.index()); };
    PrepareToAttach(entity);
    std::move(undo).Cancel();
    Attach(entity, parent);
    holds_.DeliverChanges();
  }
  return entity;
}

bool Hierarchy::SetParent(Entity child, Entity parent) {
  if (!entities_.IsAliveAndWell(child)) return false;
  if (parent && !entities_.IsAliveAndWell(parent)) return false;
  if (entities_.ParentOf(child.index()) == parent.index()) return true;
  if (entities_.Contains(child.index(), parent.index()) || !MayLeaveParent(child)) return false;
  if (parent) PrepareToAttach(child);
  Detach(child);
  if (parent) Attach(child, parent);
  holds_.DeliverChanges();
  return true;
}

bool Hierarchy::MayLeaveParent(Entity child) const {
  return std::ranges::all_of(hooks_, [&](Hook* hook) { return hook->MayLeaveParent(child); });
}

inline void Hierarchy::PrepareToAttach(Entity child) const {
  for (Hook* hook : hooks_) hook->BeforeAttach(child);
}

void Hierarchy::Attach(Entity child, Entity parent) {
  entities_.Attach(child.index(), parent.index());
  for (Hook* hook : hooks_) hook->AfterAttach(child);
}

void Hierarchy::Detach(Entity child) {
  if (entities_.ParentOf(child.index()) == 0) return;
  for (Hook* hook : hooks_) hook->BeforeDetach(child);
  entities_.Detach(child.index());
}

bool Hierarchy::Destroy(Entity root) {
  if (!entities_.IsAliveAndWell(root) || !MayLeaveParent(root)) return false;
  // Runs last, also when a listener throws.
  const absl::Cleanup reap = [this] { listeners_.Reap(); };
  const ScopedValue destroying(destroying_, true);
  {
    const std::size_t first = doomed_.size();
    const absl::Cleanup forget = [&] { doomed_.resize(first); };
    Doom(root);
    const std::size_t end = doomed_.size();
    // If a listener throws, the entities still go, and the rest of them unannounced.
    const absl::Cleanup free = [&] { Free(std::span(doomed_).subspan(first)); };
    for (std::size_t i = first; i < end; ++i) Announce(doomed_[i]);
  }
  holds_.DeliverChanges();
  return true;
}

inline void Hierarchy::Announce(Entity doomed) {
  const BeforeDestroy event{};
  const auto forgo = [&] { holds_.Forgo({BeforeDestroy::kType, &event, doomed}, Fate::kRefused); };
  if (holds_.unheard()) [[unlikely]] {
    forgo();  // In a frame of its own, which a runaway does not pay for.
  } else {
    dispatcher_.Send(doomed, event);
  }
}

inline void Hierarchy::Doom(Entity root) {
  const std::size_t first = doomed_.size();
  entities_.ForEachUndoomed(root.index(),
                            [&](std::uint32_t index) { doomed_.push_back(entities_.At(index)); });
  for (const Entity entity : std::span(doomed_).subspan(first)) {
    entities_[entity.index()].doomed = true;
  }
}

inline void Hierarchy::Free(std::span<const Entity> doomed) {
  for (const Entity entity : doomed) listeners_.EndOnEntity(entity.index());
  Detach(doomed.back());
  for (Hook* hook : hooks_) hook->BeforeFree(doomed);
  for (const Entity entity : doomed) keys_.Free(entity.index());
}

}  // namespace detail
}  // namespace eventbus
