// The game's own keys for entities, both ways round.
#ifndef EVENTBUS_SRC_CORE_KEYS_H_
#define EVENTBUS_SRC_CORE_KEYS_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "eventbus/detail/compiler.h"
#include "eventbus/entity.h"
#include "eventbus/target.h"
#include "src/core/entities.h"

namespace eventbus::detail {

// As a user would write it, for messages.
EVENTBUS_API std::string Describe(Key key);

class Keys {
 public:
  explicit Keys(Entities& entities) : entities_(entities) {}

  Entity Find(Key key) const {
    const auto found = entity_of_.find(key);
    return found == entity_of_.end() ? Entity{} : found->second;
  }

  // A new entity is transient.
  Entity FindOrCreate(Key key);

  // The entity is alive, and the key has none.
  void Add(Entity entity, Key key);

  // In the order that they were given. None for a dead entity.
  EVENTBUS_API std::span<const Key> Of(Entity entity) const;

  // The first key of the entity that is of the same kind as `example`.
  std::optional<Key> FirstLike(Entity entity, Key example) const;

  // Frees the entity along with its keys.
  void Free(std::uint32_t index) noexcept;

  // Frees the entity if it is transient and nobody listens on it.
  void FreeIfUnused(std::uint32_t index) noexcept;

 private:
  Entities& entities_;
  absl::flat_hash_map<Key, Entity> entity_of_;
  absl::flat_hash_map<std::uint32_t, absl::InlinedVector<Key, 1>> keys_of_;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_CORE_KEYS_H_
