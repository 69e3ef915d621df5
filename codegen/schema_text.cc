#include "codegen/schema_text.h"

#include <charconv>
#include <iterator>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"

namespace eventbus::codegen {
namespace {

std::string KeywordOf(ValueType type) {
  constexpr const char* kNames[] = {
      "double", "float",    "int32",  "sint32",  "sfixed32", "int64",
      "sint64", "sfixed64", "uint32", "fixed32", "uint64",   "fixed64",
      "bool",   "string",   "bytes",  "",        "",         "eventbus.EntityRef"};
  return kNames[static_cast<int>(type)];
}

std::string SpellLimit(const char* name, std::optional<double> limit) {
  if (!limit) return "";
  char digits[32];
  return name + std::string(digits, std::to_chars(digits, std::end(digits), *limit).ptr);
}

std::vector<std::string> NotEmpty(std::vector<std::string> words) {
  std::erase(words, "");
  return words;
}

}  // namespace

std::string SpellPriority(int priority) {
  constexpr std::pair<int, const char*> kNames[] = {{kCritical, "CRITICAL"},
                                                    {kHigh, "HIGH"},
                                                    {kNormal, "NORMAL"},
                                                    {kLow, "LOW"},
                                                    {kTrivial, "TRIVIAL"}};
  for (const auto& [value, name] : kNames) {
    if (value == priority) return name;
  }
  return absl::StrCat(priority);
}

std::string SpellKind(Kind kind) {
  constexpr const char* kNames[] = {"trigger", "notification", "collector"};
  return kNames[static_cast<int>(kind)];
}

std::string SpellType(const Field& field, const std::string& named) {
  std::string value = named.empty() ? KeywordOf(field.type) : named;
  if (field.shape == Shape::kMap) {
    return absl::StrCat("map<", KeywordOf(field.key_type), ", ", value, ">");
  }
  if (field.shape == Shape::kList) return "repeated " + value;
  if (field.presence == Presence::kRequired) return "required " + value;
  return field.shape == Shape::kOptional && field.oneof == nullptr ? "optional " + value : value;
}

std::vector<std::string> FlagsOf(const EventOptions& event) {
  constexpr const char* kScopes[] = {"", "targeted", "global"};
  constexpr const char* kRoutes[] = {"", "to the server", "to the owner", "to clients"};
  return NotEmpty({event.consumable ? "consumable" : "", event.bubbles ? "bubbles" : "",
                   kScopes[static_cast<int>(event.scope)], kRoutes[static_cast<int>(event.route)],
                   event.unreliable ? "unreliable" : ""});
}

std::vector<std::string> FlagsOf(const Field& field) {
  const FieldOptions& options = field.options;
  return NotEmpty({options.base ? "base" : "", options.is_mutable ? "mutable" : "",
                   options.modifiers ? "modifiers" : "", SpellLimit("min ", options.min),
                   SpellLimit("max ", options.max), options.bubbles ? "bubbles" : "",
                   field.oneof != nullptr ? "oneof " + field.oneof->name : ""});
}

std::vector<std::string> FlagsOf(const Listener& listener) {
  const ListenerOptions& options = listener.options;
  return NotEmpty({options.once ? "once" : "", options.immediate ? "immediate" : "",
                   options.force ? "force" : ""});
}

}  // namespace eventbus::codegen
