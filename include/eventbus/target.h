// What an event can be sent to, and where a listener can listen.
#ifndef EVENTBUS_TARGET_H_
#define EVENTBUS_TARGET_H_

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>

#include "eventbus/entity.h"

namespace eventbus {

// The game's own names for an entity. Each kind is its own space, and 0 is an ordinary key.
struct GameId {
  std::uint64_t value = 0;
  friend constexpr bool operator==(GameId, GameId) = default;
};

struct NetId {
  std::uint64_t value = 0;
  friend constexpr bool operator==(NetId, NetId) = default;
};

// `Mask{-1}` names no entity: it is the global send, and kGlobalOnly in a subscription.
struct Mask {
  std::int64_t value = 0;
  friend constexpr bool operator==(Mask, Mask) = default;
};

// An object's address is a key too. Text and handles are left out: nobody means their address.
template <class T>
concept Address = std::is_pointer_v<T> && std::convertible_to<T, const void*> &&
                  !std::convertible_to<T, const char*> && !std::convertible_to<T, const Entity*>;

// Any one of the four kinds of key.
class Key {
 public:
  // NOLINTBEGIN(google-explicit-constructor)
  constexpr Key(GameId id) : value_(id.value), space_(Space::kGameId) {}
  constexpr Key(NetId id) : value_(id.value), space_(Space::kNetId) {}
  constexpr Key(Mask mask) : value_(static_cast<std::uint64_t>(mask.value)), space_(Space::kMask) {}
  template <Address T>
  Key(T object) : value_(reinterpret_cast<std::uintptr_t>(object)), space_(Space::kAddress) {}
  // NOLINTEND(google-explicit-constructor)

  // The key as a GameId, a NetId, a Mask or a pointer, if it is of that kind.
  template <class K>
  constexpr std::optional<K> As() const {
    if (space_ != Key(K{}).space_) return std::nullopt;
    if constexpr (Address<K>) {
      return reinterpret_cast<K>(static_cast<std::uintptr_t>(value_));  // NOLINT(*-int-to-ptr)
    } else {
      return K{static_cast<decltype(K::value)>(value_)};
    }
  }

  static constexpr std::size_t kKinds = 4;
  constexpr std::size_t kind() const { return static_cast<std::size_t>(space_); }
  constexpr std::uint64_t bits() const { return value_; }

  constexpr bool is_global() const { return *this == Key(Mask{-1}); }
  constexpr bool SameKindAs(Key other) const { return space_ == other.space_; }

  friend constexpr bool operator==(Key, Key) = default;

  template <class Hash>
  friend Hash AbslHashValue(Hash hash, Key key) {
    return Hash::combine(std::move(hash), key.value_, key.space_);
  }

 private:
  // As wide as the value, so that a key is copied as it was written: in whole words.
  enum class Space : std::uint64_t { kGameId, kNetId, kMask, kAddress };

  std::uint64_t value_;
  Space space_;
};

// Targets are template parameters so that a braced list is never taken for one.
template <class T>
concept Target = std::same_as<T, Entity> || std::convertible_to<T, Key>;

// The `on` of a subscription: a target, kAnywhere or kGlobalOnly.
class Where {
 public:
  constexpr Where() = default;
  // NOLINTBEGIN(google-explicit-constructor)
  constexpr Where(Entity entity) : entity_(entity) {}
  template <std::convertible_to<Key> K>
  constexpr Where(K key) : key_(key) {}
  // NOLINTEND(google-explicit-constructor)

  // At most one of these has a value.
  constexpr const std::optional<Entity>& entity() const { return entity_; }
  constexpr const std::optional<Key>& key() const { return key_; }

 private:
  std::optional<Entity> entity_;
  std::optional<Key> key_;
};

constexpr Where kAnywhere{};            // Hears every send, once.
constexpr Where kGlobalOnly{Mask{-1}};  // Hears only sends that have no target.

}  // namespace eventbus

#endif  // EVENTBUS_TARGET_H_
