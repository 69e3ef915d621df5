// Fills any message from bytes that nobody vouches for, by walking its table.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "eventbus/wire.h"
#include "src/reflect/values.h"
#include "src/wire/codec.h"
#include "src/wire/required.h"
#include "src/wire/tokens.h"
#include "src/wire/values.h"

namespace eventbus::detail {
namespace {

EVENTBUS_ALWAYS_INLINE const FieldType* FindField(const MessageType& type, std::uint32_t number) {
  const std::span<const FieldType> fields = type.fields;
  if (number <= fields.size() && fields[number - 1].number == number) [[likely]] {
    return &fields[number - 1];
  }
  const auto found = std::ranges::lower_bound(fields, number, {}, &FieldType::number);
  return found != fields.end() && found->number == number ? &*found : nullptr;
}

// Undoes the constructors of the game's own types: what the wire leaves out is the schema's
// default, even if a quaternion starts with a w of 1.
void SetSchemaDefaults(const MessageType& type, void* message) {
  for (const FieldType& field : type.fields) {
    void* member = field.In(message);
    const void* given = field.default_value;
    if (field.container != nullptr) {
      field.container->clear(member);
    } else if (field.type == ValueType::kMessage) {
      if (field.message->has_game_defaults) SetSchemaDefaults(*field.message, member);
    } else if (field.type == ValueType::kEntity) {
      *static_cast<Entity*>(member) = {};
    } else if (field.wire_type == WireType::kSized) {
      *static_cast<std::string*>(member) = given ? Load<std::string_view>(given) : "";
    } else {
      FromWire(field.type, given ? ToWire(field.type, given) : 0, member);
    }
  }
}

// The place for the field's next value: see Container::emplace.
void* Emplace(const FieldType& field, void* member, void* key = nullptr) {
  const bool reset = field.message != nullptr && field.message->has_game_defaults &&
                     (field.shape != Shape::kOptional || field.container->size(member) == 0);
  void* value = field.container->emplace(member, key);
  if (reset) SetSchemaDefaults(*field.message, value);
  return value;
}

// Each method returns false at the first fault.
class Decoder {
 public:
  Decoder(const Bus* bus, DeadEntities dead) : bus_(bus), dead_(dead) {}

  absl::Status Run(const MessageType& type, std::string_view bytes, void* message) {
    if (type.has_game_defaults) SetSchemaDefaults(type, message);
    if (Message(type, bytes, message) && HasRequiredFields(type, bytes)) return absl::OkStatus();
    return {code_, absl::StrCat("cannot decode ", std::string(type.name), ": ",
                                fault_.value_or("the bytes are cut short or malformed"))};
  }

 private:
  static constexpr std::size_t kTracked = 64;  // Fields, each by one bit.

  // Encoders write fields in order of number, so this looks for each where it is likely to be, and
  // leaves anything else to InAnyOrder.
  bool Message(const MessageType& type, std::string_view bytes, void* message) {
    ByteReader reader(bytes);
    for (const FieldType& field : type.fields) {
      const std::uint8_t tag = field.short_tag;
      if (tag == 0) return reader.ok() && InAnyOrder(type, reader.Rest(), message);
      if (!reader.Skip(tag)) continue;
      const WireType wire_type = WireTypeIn(tag);
      void* const member = field.In(message);
      if (wire_type == WireType::kFixed32) {
        Store(member, reader.Fixed<std::uint32_t>());
      } else if (wire_type == WireType::kVarint) {
        FromWire(field.type, reader.Varint(), member);
      } else if (wire_type == WireType::kFixed64) {
        Store(member, reader.Fixed<std::uint64_t>());
      } else if (!SizedValue(field, reader.Sized(), member)) {
        return false;
      }
    }
    return reader.empty() ? reader.ok() : InAnyOrder(type, reader.Rest(), message);
  }

  EVENTBUS_NOINLINE bool InAnyOrder(const MessageType& type, std::string_view bytes,
                                    void* message) {
    std::uint64_t seen = 0;
    const bool ok = ForEachToken(bytes, levels_left_, [&](const Token& token) {
      const FieldType* field = FindField(type, token.number);
      if (field == nullptr) return true;
      if (field->shape != Shape::kValue) return ShapedField(*field, token, field->In(message));
      if (token.wire_type != field->wire_type) return true;  // As good as unknown.
      if (field->presence == Presence::kRequired) [[unlikely]] {
        const auto index = static_cast<std::size_t>(field - type.fields.data());
        if (index < kTracked) seen |= std::uint64_t{1} << index;
      }
      return Value(*field, token, field->In(message));
    });
    for (const FieldType& field : type.fields) {
      may_lack_field_ |= field.presence == Presence::kRequired && (seen & 1) == 0;
      seen >>= 1;
    }
    return ok;
  }

  bool HasRequiredFields(const MessageType& type, std::string_view bytes) {
    const FieldType* missing = may_lack_field_ ? FindMissingField(type, {&bytes, 1}) : nullptr;
    return missing == nullptr || Fail(*missing, "is required, and missing");
  }

  EVENTBUS_NOINLINE bool ShapedField(const FieldType& field, Token token, void* member) {
    const bool sized = token.wire_type == WireType::kSized;
    if (field.shape == Shape::kMap) {
      return !sized || Nested(field, [&] { return Entry(field, token.bytes, member); });
    }
    if (token.wire_type == field.wire_type) return Element(field, token, member);
    return !sized || field.shape != Shape::kList || Packed(field, token.bytes, member);
  }

  bool Element(const FieldType& field, const Token& token, void* member) {
    if (field.container->emplace != nullptr) return Value(field, token, Emplace(field, member));
    BoolsAt(member).push_back(token.bits != 0);
    return true;
  }

  bool Packed(const FieldType& field, std::string_view bytes, void* list) {
    ByteReader reader(bytes);
    Token token{.wire_type = field.wire_type};
    while (!reader.empty()) {
      ReadValue(reader, token);
      Element(field, token, list);
    }
    return reader.ok();
  }

  // The key may come after the value, so it has a pass of its own.
  bool Entry(const FieldType& field, std::string_view bytes, void* map) {
    std::string text;
    std::uint64_t number = 0;
    void* key = field.key_type == ValueType::kString ? static_cast<void*>(&text) : &number;
    if (!Occurrences(KeyOf(field), kKeyNumber, bytes, key)) return false;
    void* value = Emplace(field, map, key);
    // An entry with no value stands for an empty message, which may lack a required field.
    if (field.type == ValueType::kMessage) Message(*field.message, {}, value);
    return Occurrences(field, kValueNumber, bytes, value);
  }

  bool Occurrences(const FieldType& field, std::uint32_t number, std::string_view bytes,
                   void* value) {
    return ForEachToken(bytes, levels_left_, [&](const Token& token) {
      return !token.Is(number, field.type) || Value(field, token, value);
    });
  }

  EVENTBUS_ALWAYS_INLINE bool Value(const FieldType& field, const Token& token, void* value) {
    if (token.wire_type == WireType::kSized) return SizedValue(field, token.bytes, value);
    FromWire(field.type, token.bits, value);
    return true;
  }

  EVENTBUS_ALWAYS_INLINE bool SizedValue(const FieldType& field, std::string_view bytes,
                                         void* value) {
    if (field.type == ValueType::kMessage) {
      return Nested(field, [&] { return Message(*field.message, bytes, value); });
    }
    if (field.type == ValueType::kEntity) {
      return Nested(field, [&] { return EntityRef(field, bytes, *static_cast<Entity*>(value)); });
    }
    if (field.type == ValueType::kString && !IsUtf8(bytes)) return Fail(field, "is not UTF-8");
    auto& text = *static_cast<std::string*>(value);
    text.clear();
    text += bytes;  // Quicker than assignment, which allows for overlap.
    return true;
  }

  EVENTBUS_NOINLINE bool EntityRef(const FieldType& field, std::string_view bytes, Entity& entity) {
    std::optional<NetId> id;
    const bool ok = ForEachToken(bytes, levels_left_, [&](const Token& token) {
      if (token.Is(kNetIdNumber, ValueType::kUint64)) id = NetId{token.bits};
      if (token.Is(kDeadNumber, ValueType::kBool) && dead_ == DeadEntities::kStayDead) {
        entity = kDeadEntity;
      }
      return true;
    });
    if (!ok || !id) return ok;
    if (bus_ == nullptr) {
      return Fail(field, "holds an entity, so Decode needs the bus as its first argument");
    }
    entity = bus_->FindEntity(*id);
    if (entity) return true;
    code_ = absl::StatusCode::kNotFound;
    return Fail(field, absl::StrCat("holds NetId{", id->value, "}, which has no entity here"));
  }

  template <class Body>
  EVENTBUS_ALWAYS_INLINE bool Nested(const FieldType& field, Body body) {
    if (levels_left_ == 0) [[unlikely]] {
      return Fail(field, kTooDeep);
    }
    --levels_left_;
    const bool ok = body();
    ++levels_left_;
    return ok;
  }

  EVENTBUS_NOINLINE bool Fail(const FieldType& field, std::string_view fault) {
    fault_ = AboutField(field, fault);
    return false;
  }

  const Bus* bus_;
  int levels_left_ = kMaxNesting;
  bool may_lack_field_ = false;
  DeadEntities dead_;
  absl::StatusCode code_ = absl::StatusCode::kInvalidArgument;
  std::optional<std::string> fault_;
};

}  // namespace

absl::Status Decode(const Bus* bus, const MessageType& type, std::string_view bytes,
                    void* message) {
  return Decoder(bus, DeadEntities::kBecomeNull).Run(type, bytes, message);
}

absl::Status Decode(const Bus& bus, const MessageType& type, std::string_view bytes,
                    DeadEntities dead, void* message) {
  return Decoder(&bus, dead).Run(type, bytes, message);
}

}  // namespace eventbus::detail
