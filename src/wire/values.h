// How each type of value stands in protobuf's encoding.
#ifndef EVENTBUS_SRC_WIRE_VALUES_H_
#define EVENTBUS_SRC_WIRE_VALUES_H_

#include <utf8/core.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "eventbus/detail/compiler.h"
#include "eventbus/schema.h"
#include "eventbus/wire.h"
#include "src/wire/bytes.h"

namespace eventbus::detail {

constexpr WireType WireTypeIn(std::uint32_t tag) { return static_cast<WireType>(tag & 7); }

// Of a map's entry, and of eventbus.EntityRef.
constexpr std::uint32_t kKeyNumber = 1;
constexpr std::uint32_t kValueNumber = 2;
constexpr std::uint32_t kNetIdNumber = 1;
constexpr std::uint32_t kDeadNumber = 2;

// The key of a map's entry, as a field.
inline FieldType KeyOf(const FieldType& map) {
  return {.name = map.name, .number = kKeyNumber, .type = map.key_type};
}

// A number, bool or enum as the bits that the wire carries. Only a zero gives 0; -0.0 does not.
EVENTBUS_ALWAYS_INLINE std::uint64_t ToWire(ValueType type, const void* value) {
  switch (type) {
    case ValueType::kInt32:
    case ValueType::kEnum:
      return static_cast<std::uint64_t>(std::int64_t{Load<std::int32_t>(value)});
    case ValueType::kSint32:
      return protozero::encode_zigzag32(Load<std::int32_t>(value));
    case ValueType::kSint64:
      return protozero::encode_zigzag64(Load<std::int64_t>(value));
    case ValueType::kUint32:
    case ValueType::kFixed32:
    case ValueType::kSfixed32:
    case ValueType::kFloat:
      return Load<std::uint32_t>(value);
    case ValueType::kBool:
      return Load<bool>(value) ? 1 : 0;
    default:
      return Load<std::uint64_t>(value);
  }
}

EVENTBUS_ALWAYS_INLINE void FromWire(ValueType type, std::uint64_t bits, void* value) {
  switch (type) {
    case ValueType::kSint32:
      return Store(value, protozero::decode_zigzag32(static_cast<std::uint32_t>(bits)));
    case ValueType::kSint64:
      return Store(value, protozero::decode_zigzag64(bits));
    case ValueType::kInt32:
    case ValueType::kEnum:
    case ValueType::kUint32:
    case ValueType::kFixed32:
    case ValueType::kSfixed32:
    case ValueType::kFloat:
      return Store(value, static_cast<std::uint32_t>(bits));
    case ValueType::kBool:
      return Store(value, bits != 0);
    default:
      return Store(value, bits);
  }
}

// Most text is ASCII, which is far quicker to pass over than to validate.
EVENTBUS_ALWAYS_INLINE bool IsUtf8(std::string_view text) {
  for (const char *at = text.data(), *end = at + text.size(); at != end; ++at) {
    if (static_cast<unsigned char>(*at) >= 0x80) return utf8::is_valid(at, end);
  }
  return true;
}

constexpr std::string_view kTooDeep = "is nested more than 100 deep";
static_assert(kMaxNesting == 100);

// As in `the field "name" is not UTF-8`.
inline std::string AboutField(const FieldType& field, std::string_view fault) {
  return absl::StrCat("the field \"", std::string(field.name), "\" ", std::string(fault));
}

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_WIRE_VALUES_H_
