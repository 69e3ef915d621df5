// The handle of something that events can be sent to.
#ifndef EVENTBUS_ENTITY_H_
#define EVENTBUS_ENTITY_H_

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <utility>

namespace eventbus {

// Made by Bus::CreateEntity, and meaningful only on that bus. `Entity{}` is null. Once its entity
// is destroyed a handle is never valid again.
class Entity {
 public:
  constexpr Entity() = default;

  // The inverse of bits(), for handles that pass through a script or a user-data word.
  static constexpr Entity FromBits(std::uint64_t bits) { return Entity(bits); }
  constexpr std::uint64_t bits() const { return bits_; }

  // Small, dense, and reused with a later generation once the entity is destroyed.
  constexpr std::uint32_t index() const { return static_cast<std::uint32_t>(bits_); }
  constexpr std::uint32_t generation() const { return static_cast<std::uint32_t>(bits_ >> 32); }

  // False only for null. Bus::IsAlive tells whether the entity still exists.
  constexpr explicit operator bool() const { return bits_ != 0; }

  friend constexpr auto operator<=>(Entity, Entity) = default;

  template <class Hash>
  friend Hash AbslHashValue(Hash hash, Entity entity) {
    return Hash::combine(std::move(hash), entity.bits_);
  }

 private:
  constexpr explicit Entity(std::uint64_t bits) : bits_(bits) {}

  std::uint64_t bits_ = 0;
};

}  // namespace eventbus

template <>
struct std::hash<eventbus::Entity> {
  std::size_t operator()(eventbus::Entity entity) const noexcept {
    return std::hash<std::uint64_t>{}(entity.bits());
  }
};

#endif  // EVENTBUS_ENTITY_H_
