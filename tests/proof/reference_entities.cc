// The reference's keys, its tree, and the end of an entity.

#include <algorithm>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "tests/proof/reference.h"

namespace proof {

// D8: no handle is ever used twice.
Handle Reference::NewEntity() {
  entities_.push_back({.alive = true});
  return entities_.size() - 1;
}

// Keys.

Handle Reference::Lookup(int key) const { return keys_.contains(key) ? keys_.at(key) : 0; }

Handle Reference::LookupOrCreate(int key) {
  if (Lookup(key) == 0) {
    Entity& entity = entities_[keys_[key] = NewEntity()];
    entity.keys = {key};
    entity.transient = true;
  }
  return Lookup(key);
}

// An entity that exists only because of `.on = key` goes with its last listener.
void Reference::EndIfUnused(Handle entity) {
  if (!entities_[entity].transient) return;
  if (AnyListener([&](const Options& options) { return options.on.entity == entity; })) return;
  if (!running_.empty()) fading_keys_.insert(entities_[entity].keys.front());
  Forget(entity);
}

Handle Reference::FindEntity(int key) {
  // Like that listener's captures, the entity may last until the end of the outermost delivery.
  if (fading_keys_.contains(key)) client_.LeftOpen();
  return Lookup(key);
}

Handle Reference::EntityFor(int key) {
  const Handle entity = FindEntity(key) != 0 ? Lookup(key) : LookupOrCreate(key);
  entities_[entity].transient = false;
  return entity;
}

bool Reference::SetKey(Handle entity, int key) {
  if (!IsAlive(entity)) return false;
  if (const Handle holder = FindEntity(key)) return holder == entity || Misuse();
  keys_[key] = entity;
  entities_[entity].keys.push_back(key);
  return true;
}

// The tree.

// The entity and its ancestors.
std::vector<Handle> Reference::Lineage(Handle entity) const {
  std::vector<Handle> lineage;
  for (; entity != 0; entity = entities_[entity].parent) lineage.push_back(entity);
  return lineage;
}

std::vector<Handle> Reference::ParentsFirst(Handle top) const {
  std::vector<Handle> order;
  for (std::vector<Handle> next = {top}; !next.empty();) {
    order.push_back(next.back());
    next.pop_back();
    const std::vector<Handle>& children = entities_[order.back()].children;
    next.insert(next.end(), children.rbegin(), children.rend());
  }
  return order;
}

bool Reference::IsWithin(Handle entity, Handle top) const {
  return std::ranges::count(Lineage(entity), top) > 0;
}

// M7: it lives and dies with its owner.
bool Reference::IsSingularChild(Handle entity) const {
  const std::optional<Seat>& seat = entities_[entity].seat;
  return seat && seat->holder != nullptr && seat->field == kPosition;
}

Handle Reference::CreateRoot() {
  const Handle root = NewEntity();
  entities_[root].is_root = entities_[root].rooted = true;
  return root;
}

Handle Reference::CreateEntity(Handle parent) {
  if (parent == 0) return NewEntity();
  if (!IsWell(parent)) return 0;  // D8: a doomed entity cannot be given children.
  const Handle child = NewEntity();
  Attach(child, parent);
  TakeTurns();
  return child;
}

bool Reference::SetParent(Handle child, Handle parent) {
  if (!IsWell(child) || (parent != 0 && !IsWell(parent))) return false;  // D8: nor moved.
  if (Parent(child) == parent) return true;
  if (IsWithin(parent, child)) return false;
  if (IsSingularChild(child)) return Misuse();
  Detach(child);
  if (parent != 0) {
    if (std::optional<Seat>& seat = entities_[child].seat; seat && seat->field) {
      seat = Seat{seat->kind};  // M5: a former element loses its key.
      Raise({kNameChanged}, child);
    }
    Attach(child, parent);
  }
  TakeTurns();
  return true;
}

// M5. NameChanged comes before these, and the owner's field event after.
void Reference::Attach(Handle child, Handle parent) {
  entities_[child].parent = parent;
  entities_[parent].children.push_back(child);
  TellOfRoots(child);
  Raise({kAddedToParent}, child);
  RaisePlacement(kAdded, child);
}

// M5
void Reference::Detach(Handle child) {
  Entity& entity = entities_[child];
  const Handle parent = std::exchange(entity.parent, 0);
  if (parent == 0) return;
  TellOfRoots(child);
  Raise({kRemovedFromParent}, child);
  entity.parent = parent;  // Removed bubbles through the former ancestors.
  RaisePlacement(kRemoved, child);
  entity.parent = 0;
  std::erase(entities_[parent].children, child);

  if (!entity.seat || entity.seat->holder == nullptr) return;
  entity.seat->key = KeyOf(child);
  Component& holder = *std::exchange(entity.seat->holder, nullptr);
  std::erase(holder.children[*entity.seat->field], child);
  Change(holder, *entity.seat->field);
}

void Reference::RaisePlacement(Type type, Handle child) {
  const std::optional<Seat>& seat = entities_[child].seat;
  Raise({.type = type, .value = KeyOf(child), .subject = child, .parent = Parent(child)}, child,
        seat ? seat->field : std::nullopt);
}

// M5: to each of the subtree that has come under a root or left it, parents first.
void Reference::TellOfRoots(Handle top) {
  for (const Handle each : ParentsFirst(top)) {
    Entity& entity = entities_[each];
    const bool rooted = entity.is_root || entities_[entity.parent].rooted;
    if (std::exchange(entity.rooted, rooted) == rooted) continue;
    Raise({rooted ? kAddedToRoot : kRemovedFromRoot}, each);
  }
}

// The end.

// D8: BeforeDestroy goes to each doomed entity, children first, while all is still usable.
bool Reference::Destroy(Handle entity) {
  if (!IsWell(entity)) return false;
  if (IsSingularChild(entity)) return Misuse();
  std::vector<Handle> doomed;
  Doom(entity, doomed);
  {
    const absl::Cleanup bury = [&] { Bury(doomed); };  // D11: also if a listener throws.
    for (const Handle each : doomed) {
      if (!unheard_) SendAccepted({kBeforeDestroy}, {Target::kEntity, each});
    }
  }
  TakeTurns();
  return true;
}

// D8: one that is doomed already is not destroyed again.
void Reference::Doom(Handle entity, std::vector<Handle>& doomed) {
  if (std::exchange(entities_[entity].doomed, true)) return;
  for (const Handle child : entities_[entity].children) Doom(child, doomed);
  doomed.push_back(entity);
}

// D8: then their listeners end. M4: those that remain hear each leave its parent, and lose each
// component.
void Reference::Bury(const std::vector<Handle>& doomed) {
  const std::set<Handle> all(doomed.begin(), doomed.end());
  EndEach([&](const Options& options) { return all.contains(options.on.entity); });
  Detach(doomed.back());

  // M5: what is under a doomed root leaves it.
  for (const Handle top : doomed) {
    if (Parent(top) != 0) continue;
    for (const Handle each : ParentsFirst(top)) {
      if (std::exchange(entities_[each].is_root, false)) entities_[each].rooted = false;
    }
    TellOfRoots(top);
  }

  for (const Handle each : doomed) {
    for (Component* component : entities_[each].components) component->removed = true;
  }
  for (const Handle each : doomed) {
    Entity& entity = entities_[each];
    Detach(each);
    while (!entity.children.empty()) Detach(entity.children.front());  // Doomed further out.
    while (!entity.components.empty()) Lose(*entity.components.front());
  }
  for (const Handle each : doomed) Forget(each);
}

void Reference::Forget(Handle entity) {
  for (const int key : entities_[entity].keys) keys_.erase(key);
  entities_[entity] = {};
}

}  // namespace proof
