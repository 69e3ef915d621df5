// One row of a dispatch table: everything the bus knows about a type of event.
#ifndef EVENTBUS_EVENT_TYPE_H_
#define EVENTBUS_EVENT_TYPE_H_

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <new>
#include <string_view>
#include <type_traits>
#include <utility>

namespace eventbus {

enum class Kind : std::uint8_t { kTrigger, kNotification, kCollector };
enum class Scope : std::uint8_t { kAny, kTargeted, kGlobal };
enum class Route : std::uint8_t { kLocal, kToServer, kToOwner, kToClients };

// The stable id of the event or model with this full name: its 64-bit FNV-1a hash.
constexpr std::uint64_t IdOf(std::string_view name) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char c : name) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return hash;
}

// The part of a row that is also known at compile time, as `E::kTraits`.
struct EventTraits {
  std::uint64_t id = 0;
  // Never 0. Differs whenever the name, the flags or anything in the class's memory differs.
  std::uint64_t layout = 0;
  Kind kind = Kind::kNotification;
  Scope scope = Scope::kAny;
  Route route = Route::kLocal;
  bool consumable = false;
  bool bubbles = false;
  bool unreliable = false;
};

// How to keep an event whose type is known only at run time.
struct EventStorage {
  std::uint32_t size = 0;
  std::uint32_t alignment = 1;
  void (*copy)(void* to, const void* from) = nullptr;  // Constructs at `to`, as does `move`.
  void (*move)(void* to, void* from) = nullptr;
  void (*destroy)(void* event) = nullptr;

  template <class E>
  static constexpr EventStorage For() {
    return {.size = sizeof(E),
            .alignment = alignof(E),
            .copy = [](void* to, const void* from) { ::new (to) E(*static_cast<const E*>(from)); },
            .move = [](void* to, void* from) { ::new (to) E(std::move(*static_cast<E*>(from))); },
            .destroy = [](void* event) { static_cast<E*>(event)->~E(); }};
  }
};

struct EventFields;  // In "eventbus/schema.h".
struct ChangeView;   // In "eventbus/model_type.h".

// The row itself, `E::kType`. Each module that compiles a schema has its own copy, so types are
// compared by `traits`, never by address.
struct EventType {
  std::string_view name{};
  EventTraits traits{};
  EventStorage storage{};
  // The memory that the event's strings, lists and maps own. Null where there can be none.
  std::size_t (*heap_bytes)(const void* event) = nullptr;
  // The event's base class and the conversion to it, or both null.
  const EventType* base = nullptr;
  void* (*to_base)(void* event) = nullptr;
  const EventFields* fields = nullptr;  // Null for an event that no schema declares.
  // What a model's `<Field>Changed` or `Changed<T>` has instead of `fields`. Otherwise null.
  ChangeView (*view_change)(const void* event) = nullptr;
  // For the row that named events share: what one of them is called. Otherwise null.
  std::string_view (*name_of)(const void* event) = nullptr;
};

template <class E>
concept AnyEvent = std::same_as<decltype(E::kTraits), const EventTraits>;

namespace detail {

// The library's own events are targeted, and have one layout for each version of it.
constexpr EventTraits BuiltInTraits(std::string_view name, Kind kind, bool bubbles = false) {
  return {.id = IdOf(name),
          .layout = ~IdOf(name),
          .kind = kind,
          .scope = Scope::kTargeted,
          .bubbles = bubbles};
}

template <class E>
constexpr EventType BuiltInType(std::string_view name,
                                ChangeView (*view_change)(const void*) = nullptr) {
  return {.name = name,
          .traits = E::kTraits,
          .storage = EventStorage::For<E>(),
          .view_change = view_change};
}

}  // namespace detail

}  // namespace eventbus

#endif  // EVENTBUS_EVENT_TYPE_H_
