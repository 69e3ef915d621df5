// Writes any message or event by walking its table.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "eventbus/wire.h"
#include "src/core/errors.h"
#include "src/reflect/values.h"
#include "src/wire/codec.h"
#include "src/wire/values.h"
#include "src/wire/writer.h"

namespace eventbus::detail {
namespace {

// What becomes of a zero, or of a message that has only zeros.
enum class Zero : bool { kOmit, kWrite };

std::uint64_t BaseToWire(ValueType type, const void* modifiers) {
  std::uint64_t base = 0;
  VisitModifiers(type, const_cast<void*>(modifiers),
                 [&](const auto& number) { Store(&base, number.base()); });
  return ToWire(type, &base);
}

class Encoder {
 public:
  Encoder(const Bus* bus, std::string& out, DeadEntities dead = DeadEntities::kBecomeNull)
      : bus_(bus), start_(out.size()), dead_(dead), writer_(out) {}

  template <class Type>
  absl::Status Run(const Type& type, const void* value) {
    Write(type, value);
    if (fault_) [[unlikely]] {
      writer_.RewindTo(start_);
      return absl::InvalidArgumentError(
          absl::StrCat("cannot encode ", std::string(type.name), ": ", *fault_));
    }
    writer_.Flush();
    return absl::OkStatus();
  }

 private:
  static Zero ZeroOf(const FieldType& field) {
    return field.presence == Presence::kImplicit ? Zero::kOmit : Zero::kWrite;
  }

  void Write(const MessageType& type, const void* message) {
    for (const FieldType& field : type.fields) Field(field, field.In(message));
  }

  void Write(const EventType& type, const void* event) {
    const void* stored = type.fields->StoredIn(event);
    for (const FieldType& field : type.fields->stored) {
      if (field.shape == Shape::kBase) [[unlikely]] {
        Nested(field, TagOf(field.number, WireType::kSized), ZeroOf(field),
               [&] { Write(*type.base, type.to_base(const_cast<void*>(event))); });
      } else {
        Field(field, field.In(stored));
      }
    }
  }

  EVENTBUS_ALWAYS_INLINE void Field(const FieldType& field, const void* member) {
    if (const std::uint32_t tag = field.short_tag; tag != 0) [[likely]] {
      EVENTBUS_ASSUME(tag < 0x80);
      Value(field, tag, member, ZeroOf(field));
    } else {
      OtherField(field, member);
    }
  }

  EVENTBUS_NOINLINE void OtherField(const FieldType& field, const void* member) {
    const std::uint32_t tag = TagOf(field.number, field.wire_type);
    if (field.shape == Shape::kValue) {
      Value(field, tag, member, ZeroOf(field));
    } else if (field.shape == Shape::kModifiers) {
      Number(tag, field.wire_type, BaseToWire(field.type, member), ZeroOf(field));
    } else if (field.packed) {
      Packed(field, member);
    } else {
      ForEachIn(field, member, [&](const void* key, const void* value) {
        if (key == nullptr) return Value(field, tag, value, Zero::kWrite);
        Nested(field, TagOf(field.number, WireType::kSized), Zero::kWrite, [&] {
          Value(KeyOf(field), TagOf(kKeyNumber, WireTypeOf(field.key_type)), key, Zero::kWrite);
          Value(field, TagOf(kValueNumber, field.wire_type), value, Zero::kWrite);
        });
      });
    }
  }

  void Packed(const FieldType& field, const void* list) {
    Sized(TagOf(field.number, WireType::kSized), Zero::kOmit, [&] {
      ForEachIn(field, list, [&](const void* /*key*/, const void* value) {
        writer_.Number(field.wire_type, ToWire(field.type, value));
      });
    });
  }

  EVENTBUS_ALWAYS_INLINE void Value(const FieldType& field, std::uint32_t tag, const void* value,
                                    Zero zero) {
    const WireType type = WireTypeIn(tag);
    if (type == WireType::kFixed32) {
      Number(tag, WireType::kFixed32, Load<std::uint32_t>(value), zero);
    } else if (type == WireType::kVarint) {
      Number(tag, WireType::kVarint, ToWire(field.type, value), zero);
    } else if (type == WireType::kFixed64) {
      Number(tag, WireType::kFixed64, Load<std::uint64_t>(value), zero);
    } else {
      SizedValue(field, tag, value, zero);
    }
  }

  EVENTBUS_ALWAYS_INLINE void Number(std::uint32_t tag, WireType type, std::uint64_t bits,
                                     Zero zero) {
    if (bits != 0 || zero == Zero::kWrite) writer_.Field(tag, type, bits);
  }

  EVENTBUS_ALWAYS_INLINE void SizedValue(const FieldType& field, std::uint32_t tag,
                                         const void* value, Zero zero) {
    if (field.type == ValueType::kMessage) {
      Nested(field, tag, zero, [&] { Write(*field.message, value); });
    } else if (field.type == ValueType::kEntity) {
      Nested(field, tag, zero, [&] { NetIdOf(field, *static_cast<const Entity*>(value)); });
    } else if (const auto& text = *static_cast<const std::string*>(value);
               !text.empty() || zero == Zero::kWrite) {
      if (bus_ != nullptr && field.type == ValueType::kString && !IsUtf8(text)) {
        Fail(field, "is not UTF-8; a field for other data has the type bytes");
      }
      writer_.Field(tag, WireType::kSized, text.size());
      writer_.Bytes(text);
    }
  }

  EVENTBUS_NOINLINE void NetIdOf(const FieldType& field, Entity entity) {
    if (!entity) return;
    if (bus_ == nullptr) {
      Abort(AboutField(field, "holds an entity, so Encode needs the bus as its first argument"));
    }
    if (const std::optional<NetId> id = bus_->KeyOf<NetId>(entity)) {
      writer_.Field(TagOf(kNetIdNumber, WireType::kVarint), WireType::kVarint, id->value);
    } else if (bus_->IsAlive(entity)) {
      Fail(field, "holds an entity that has no NetId; give it one with SetKey");
    } else if (dead_ == DeadEntities::kStayDead) {
      writer_.Field(TagOf(kDeadNumber, WireType::kVarint), WireType::kVarint, 1);
    }
  }

  template <class Body>
  EVENTBUS_ALWAYS_INLINE void Nested(const FieldType& field, std::uint32_t tag, Zero zero,
                                     Body body) {
    ++depth_;
    const bool written = Sized(tag, zero, body);
    if (written && depth_ > kMaxNesting && bus_ != nullptr) {
      Fail(field, kTooDeep);
    }
    --depth_;
  }

  // Returns whether the field was written.
  template <class Body>
  EVENTBUS_ALWAYS_INLINE bool Sized(std::uint32_t tag, Zero zero, Body body) {
    const std::size_t start = writer_.position();
    writer_.Field(tag, WireType::kSized, 0);
    const std::size_t slot = writer_.position() - 1;
    body();
    if (zero == Zero::kOmit && writer_.position() == slot + 1) {
      writer_.RewindTo(start);
      return false;
    }
    writer_.FillSize(slot);
    return true;
  }

  EVENTBUS_NOINLINE void Fail(const FieldType& field, std::string_view fault) {
    if (!fault_) fault_ = AboutField(field, fault);
  }

  const Bus* bus_;
  std::size_t start_;
  int depth_ = 0;
  DeadEntities dead_;
  std::optional<std::string> fault_;  // The first.
  FieldWriter writer_;
};

}  // namespace

absl::Status Encode(const Bus* bus, const MessageType& type, const void* message,
                    std::string& out) {
  return Encoder(bus, out).Run(type, message);
}

absl::Status Encode(const Bus* bus, const EventType& type, const void* event, std::string& out) {
  return Encoder(bus, out).Run(type, event);
}

absl::Status Encode(const Bus& bus, const EventType& type, const void* event, DeadEntities dead,
                    std::string& out) {
  return Encoder(&bus, out, dead).Run(type, event);
}

}  // namespace eventbus::detail
