// Cuts a message's bytes into fields, without knowing its schema.
#ifndef EVENTBUS_SRC_WIRE_TOKENS_H_
#define EVENTBUS_SRC_WIRE_TOKENS_H_

#include <cstdint>
#include <string_view>

#include "eventbus/detail/compiler.h"
#include "src/wire/bytes.h"
#include "src/wire/values.h"

namespace eventbus::detail {

// One occurrence of a field.
struct Token {
  std::uint32_t number = 0;
  WireType wire_type = WireType::kVarint;
  std::uint64_t bits = 0;    // Of a number.
  std::string_view bytes{};  // Of anything sized.

  bool Is(std::uint32_t field_number, ValueType type) const {
    return number == field_number && wire_type == WireTypeOf(type);
  }
};

// Reads what follows the tag.
EVENTBUS_ALWAYS_INLINE void ReadValue(ByteReader& reader, Token& token) {
  switch (token.wire_type) {
    case WireType::kVarint:
      token.bits = reader.Varint();
      return;
    case WireType::kFixed64:
      token.bits = reader.Fixed<std::uint64_t>();
      return;
    case WireType::kFixed32:
      token.bits = reader.Fixed<std::uint32_t>();
      return;
    case WireType::kSized:
      token.bytes = reader.Sized();
      return;
    case WireType::kStartGroup:
    case WireType::kEndGroup:
      return;
  }
  reader.Fail();
}

EVENTBUS_ALWAYS_INLINE Token ReadToken(ByteReader& reader) {
  const auto tag = static_cast<std::uint32_t>(reader.Varint(5));
  Token token{.number = tag >> 3, .wire_type = WireTypeIn(tag)};
  if (token.number == 0) reader.Fail();
  ReadValue(reader, token);
  return token;
}

// Gives the reader as it stands after the end of the group that has just started.
inline ByteReader SkipGroup(ByteReader reader, std::uint32_t number, int levels_left) {
  if (levels_left <= 0) reader.Fail();
  while (reader.ok()) {
    const Token token = ReadToken(reader);
    if (token.wire_type == WireType::kStartGroup) {
      reader = SkipGroup(reader, token.number, levels_left - 1);
    } else if (token.wire_type == WireType::kEndGroup) {
      if (token.number != number) reader.Fail();
      break;
    }
  }
  return reader;
}

// Visits every field but groups, which no event holds. False if the bytes are malformed, or as
// soon as `visit` returns false.
template <class Visitor>
EVENTBUS_ALWAYS_INLINE bool ForEachToken(std::string_view bytes, int levels_left, Visitor visit) {
  ByteReader reader(bytes);
  while (!reader.empty()) {
    const Token token = ReadToken(reader);
    if (token.wire_type == WireType::kStartGroup) [[unlikely]] {
      reader = SkipGroup(reader, token.number, levels_left);
    } else if (!reader.ok() || token.wire_type == WireType::kEndGroup || !visit(token)) {
      return false;
    }
  }
  return reader.ok();
}

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_WIRE_TOKENS_H_
