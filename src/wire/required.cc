#include "src/wire/required.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "eventbus/wire.h"
#include "src/wire/tokens.h"

namespace eventbus::detail {
namespace {

using Pieces = std::vector<std::string_view>;

bool IsOtherCase(const MessageType& type, const FieldType& field, const Token& token) {
  return !field.oneof.empty() && std::ranges::any_of(type.fields, [&](const FieldType& other) {
    return &other != &field && other.oneof == field.oneof && token.Is(other.number, other.type);
  });
}

// The occurrences of `field` that no other case of its oneof has replaced.
Pieces Occurrences(const MessageType& type, const FieldType& field,
                   std::span<const std::string_view> parts) {
  Pieces found;
  for (const std::string_view part : parts) {
    ForEachToken(part, kMaxNesting, [&](const Token& token) {
      if (token.Is(field.number, field.type)) found.push_back(token.bytes);
      if (IsOtherCase(type, field, token)) found.clear();
      return true;
    });
  }
  return found;
}

const FieldType* FindMissingInMap(const FieldType& map, const Pieces& entries) {
  std::map<std::pair<std::uint64_t, std::string_view>, Pieces> values;
  for (const std::string_view entry : entries) {
    std::pair<std::uint64_t, std::string_view> key;
    Pieces value;
    ForEachToken(entry, kMaxNesting, [&](const Token& token) {
      if (token.Is(kKeyNumber, map.key_type)) {
        FromWire(map.key_type, token.bits, &key.first);
        key.second = token.bytes;
      }
      if (token.Is(kValueNumber, map.type)) value.push_back(token.bytes);
      return true;
    });
    values[key] = std::move(value);
  }
  for (const auto& [key, value] : values) {
    if (const FieldType* missing = FindMissingField(*map.message, value)) return missing;
  }
  return nullptr;
}

const FieldType* FindMissingIn(const FieldType& field, const Pieces& occurrences) {
  if (field.shape == Shape::kMap) return FindMissingInMap(field, occurrences);
  if (field.shape != Shape::kList) return FindMissingField(*field.message, occurrences);
  for (const std::string_view& element : occurrences) {
    if (const FieldType* missing = FindMissingField(*field.message, {&element, 1})) return missing;
  }
  return nullptr;
}

}  // namespace

const FieldType* FindMissingField(const MessageType& type,
                                  std::span<const std::string_view> parts) {
  for (const FieldType& field : type.fields) {
    const bool required = field.presence == Presence::kRequired;
    if (!required && field.type != ValueType::kMessage) continue;
    const Pieces occurrences = Occurrences(type, field, parts);
    if (occurrences.empty()) {
      if (required) return &field;
    } else if (field.type == ValueType::kMessage) {
      if (const FieldType* missing = FindMissingIn(field, occurrences)) return missing;
    }
  }
  return nullptr;
}

}  // namespace eventbus::detail
