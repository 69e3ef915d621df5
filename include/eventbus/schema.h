// The constant tables that describe a schema at run time. With them one routine can encode, build,
// inspect or print any event.
#ifndef EVENTBUS_SCHEMA_H_
#define EVENTBUS_SCHEMA_H_

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "eventbus/event_type.h"

namespace eventbus {

// The protobuf type of one value, with its C++ type.
enum class ValueType : std::uint8_t {
  kDouble,
  kFloat,
  kInt32,  // These three are std::int32_t,
  kSint32,
  kSfixed32,
  kInt64,  // these std::int64_t,
  kSint64,
  kSfixed64,
  kUint32,  // these std::uint32_t,
  kFixed32,
  kUint64,  // and these std::uint64_t.
  kFixed64,
  kBool,
  kString,  // Both are std::string.
  kBytes,
  kEnum,     // Has the bytes of a std::int32_t; see FieldType::enumeration.
  kMessage,  // See FieldType::message.
  kEntity,   // eventbus::Entity, and eventbus.EntityRef on the wire.
};

// How a member holds its values.
enum class Shape : std::uint8_t {
  kValue,     // The member is the value.
  kOptional,  // A std::optional, a Box or one case of a Oneof.
  kList,      // A std::vector.
  kMap,       // A std::map.
  // Only in EventFields::stored:
  kModifiers,  // A Modifiers<T>.
  kBase,       // No member: the value is the event's base class, found by EventType::to_base.
};

// What the wire makes of a singular field.
enum class Presence : std::uint8_t {
  kImplicit,  // Zero and absent are the same.
  kExplicit,  // Whatever value the member has is written, zero too.
  kRequired,  // Likewise, and a message without it is malformed.
};

// Reaches the values in an optional, list or map member without knowing its C++ type.
struct Container {
  using Visitor = void (*)(void* context, const void* key, const void* value);

  std::size_t (*size)(const void* member) = nullptr;
  void (*clear)(void* member) = nullptr;  // Leaves a oneof alone if it holds another case.
  // In order. `key` is null outside a map.
  void (*for_each)(const void* member, Visitor visit, void* context) = nullptr;

  // The next two are null for a list of bools, which has no addressable elements: use that member
  // as the std::vector<bool> that it is.

  // The first of size() adjacent values; for an empty optional, null. Null for a map.
  const void* (*data)(const void* member) = nullptr;
  // Gives a value to write to: an optional's own, made if absent; a list's new last element; or a
  // fresh value under `*key`, which is moved from.
  void* (*emplace)(void* member, void* key) = nullptr;

  // Only for a map: the value under `*key`, or null.
  const void* (*find)(const void* member, const void* key) = nullptr;
};

struct EnumValue {
  std::string_view name{};
  std::int32_t number = 0;
};

struct EnumType {
  std::string_view name{};
  std::span<const EnumValue> values{};  // As declared, so a number's first name is its usual one.
};

struct MessageType;
struct ModelType;  // In "eventbus/model_type.h".

namespace detail {

enum class WireType : std::uint8_t { kVarint, kFixed64, kSized, kStartGroup, kEndGroup, kFixed32 };

constexpr WireType WireTypeOf(ValueType type) {
  using enum ValueType;
  if (type == kDouble || type == kFixed64 || type == kSfixed64) return WireType::kFixed64;
  if (type == kFloat || type == kFixed32 || type == kSfixed32) return WireType::kFixed32;
  const bool sized = type == kString || type == kBytes || type == kMessage || type == kEntity;
  return sized ? WireType::kSized : WireType::kVarint;
}

constexpr std::uint32_t TagOf(std::uint32_t number, WireType type) {
  return number << 3 | static_cast<std::uint32_t>(type);
}

}  // namespace detail

struct FieldType {
  std::string_view name{};  // As the schema spells it.
  std::uint32_t number = 0;
  std::uint32_t offset = 0;  // Of the member in its struct. The cases of a oneof share one member.
  ValueType type = ValueType::kInt32;
  Shape shape = Shape::kValue;
  ValueType key_type = ValueType::kInt32;  // Of a map.
  Presence presence = Presence::kImplicit;
  bool packed = false;
  bool is_mutable = false;  // A collector's listeners may write it.
  // These two follow from the above, and spare the codec the work. The second is the tag of a plain
  // value that may be absent, if that is one byte, and otherwise 0.
  detail::WireType wire_type = detail::WireTypeOf(type);
  std::uint8_t short_tag = shape == Shape::kValue && presence != Presence::kRequired && number < 16
                               ? static_cast<std::uint8_t>(detail::TagOf(number, wire_type))
                               : std::uint8_t{0};
  std::string_view oneof{};              // The name of the oneof that it is a case of.
  const Container* container = nullptr;  // For kOptional, kList and kMap.
  const MessageType* message = nullptr;
  const EnumType* enumeration = nullptr;
  // What the field reads as while absent, or null for zero. Has the value's C++ type, except that
  // text is a std::string_view.
  const void* default_value = nullptr;

  void* In(void* message_value) const { return static_cast<std::byte*>(message_value) + offset; }
  const void* In(const void* message_value) const {
    return static_cast<const std::byte*>(message_value) + offset;
  }
};

// A plain message, an event's Fields, or a `cpp_type`.
struct MessageType {
  std::string_view name{};
  std::span<const FieldType> fields{};  // In order of number.
  std::uint32_t size = 0;
  std::uint32_t alignment = 1;
  // It is or holds a `cpp_type`, whose members start as the game's constructor leaves them: a
  // quaternion's w may be 1. A decoder must itself zero those that the wire leaves out.
  bool has_game_defaults = false;
  void (*construct)(void* at) = nullptr;  // With every field at its default.
  void (*destroy)(void* value) = nullptr;
  std::size_t (*heap_bytes)(const void* value) = nullptr;  // Null where there can be none.
};

// The fields of an event, before it is built and after.
struct EventFields {
  // To make an event, construct and fill one of these, its `Fields`, and pass that to `build`.
  const MessageType* message = nullptr;
  void (*build)(void* event_at, void* moved_fields) = nullptr;

  // The same fields in the same order, as a live event stores them in StoredIn(event).
  std::span<const FieldType> stored{};
  std::uint32_t stored_offset = 0;

  void* StoredIn(void* event) const { return static_cast<std::byte*>(event) + stored_offset; }
  const void* StoredIn(const void* event) const {
    return static_cast<const std::byte*>(event) + stored_offset;
  }
};

// A file's dispatch table, such as `combat::kCombatSchema` for combat.proto.
struct Schema {
  std::string_view file{};
  std::span<const EventType* const> events{};  // As declared.
  std::span<const ModelType* const> models{};
};

// A generated plain struct or an event's Fields. Its table is `T::kType`.
template <class T>
concept AnyMessage = std::same_as<decltype(T::kType), const MessageType>;

}  // namespace eventbus

#endif  // EVENTBUS_SCHEMA_H_
