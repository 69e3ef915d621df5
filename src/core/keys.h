// The game's own keys for entities, both ways round.
#ifndef EVENTBUS_SRC_CORE_KEYS_H_
#define EVENTBUS_SRC_CORE_KEYS_H_

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "absl/container/inlined_vector.h"
#include "eventbus/detail/compiler.h"
#include "eventbus/entity.h"
#include "eventbus/target.h"
#include "src/core/entities.h"
#include "src/core/key_table.h"
#include "src/core/paged_array.h"

namespace eventbus::detail {

// As a user would write it, for messages.
EVENTBUS_API std::string Describe(Key key);

class Keys {
 public:
  explicit Keys(Entities& entities) : entities_(entities) {}

  EVENTBUS_ALWAYS_INLINE Entity Find(Key key) const {
    return entity_of_[key.kind()].Find(key.bits());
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

  void ShrinkToFit();

 private:
  Entities& entities_;
  std::array<KeyTable, Key::kKinds> entity_of_;
  PagedArray<absl::InlinedVector<Key, 1>> keys_of_;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_CORE_KEYS_H_
