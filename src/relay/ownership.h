// Which peer owns each entity.
#ifndef EVENTBUS_SRC_RELAY_OWNERSHIP_H_
#define EVENTBUS_SRC_RELAY_OWNERSHIP_H_

#include <cstdint>
#include <optional>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "eventbus/entity.h"
#include "eventbus/peer.h"
#include "src/core/entities.h"

namespace eventbus::detail {

// A destroyed entity keeps its owner until two flushes have ended, which is as long as an event
// that was posted while it lived can wait. A Poster may name it at any later time, so each index
// also remembers the last entity that a client owned there.
class Ownership {
 public:
  explicit Ownership(Entities& entities) : entities_(entities) {}

  bool Set(Entity entity, std::optional<Peer> owner) {
    if (!entities_.IsAlive(entity)) return false;
    if (owner) {
      owners_[entity] = *owner;
      entities_[entity.index()].transient = false;
    } else {
      owners_.erase(entity);
    }
    return true;
  }

  // Nothing for an entity whose owner has been forgotten.
  std::optional<Peer> Of(Entity entity) const {
    while (entity) {
      if (const auto found = owners_.find(entity); found != owners_.end()) return found->second;
      if (!entities_.IsAlive(entity)) return OfLongDead(entity);
      if (owners_.empty()) break;
      entity = entities_.At(entities_.ParentOf(entity.index()));
    }
    return kServer;
  }

  void BeforeDetach(Entity child) {
    if (entities_[child.index()].doomed) Pin(child);
  }

  void BeforeFree(std::span<const Entity> doomed) {
    if (owners_.empty()) return;
    // Parents first, so that each looks only one step up.
    for (const Entity entity : std::views::reverse(doomed)) Pin(entity);
    died_in_this_flush_.insert(died_in_this_flush_.end(), doomed.begin(), doomed.end());
  }

  void AfterFlush() {
    for (const Entity entity : died_in_last_flush_) {
      const Peer owner = owners_.extract(entity).mapped();
      if (owner != kServer) graves_[entity.index()] = {entity.generation(), owner};
    }
    died_in_last_flush_.clear();
    std::swap(died_in_last_flush_, died_in_this_flush_);
  }

 private:
  struct Grave {
    std::uint32_t generation = 0;
    Peer owner{};
  };

  void Pin(Entity entity) {
    if (!owners_.empty()) owners_.try_emplace(entity, Of(entity).value_or(kServer));
  }

  std::optional<Peer> OfLongDead(Entity entity) const {
    const auto found = graves_.find(entity.index());
    if (found == graves_.end()) return kServer;
    const auto [generation, owner] = found->second;
    if (entity.generation() < generation) return std::nullopt;
    return entity.generation() == generation ? owner : kServer;
  }

  Entities& entities_;
  absl::flat_hash_map<Entity, Peer> owners_;
  absl::flat_hash_map<std::uint32_t, Grave> graves_;  // By index.
  std::vector<Entity> died_in_this_flush_;
  std::vector<Entity> died_in_last_flush_;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_RELAY_OWNERSHIP_H_
