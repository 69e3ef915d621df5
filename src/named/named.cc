// Keeps named events that must wait, and reports listeners that they do not fit.

#include <algorithm>
#include <cstddef>
#include <memory>
#include <new>
#include <string>
#include <string_view>
#include <variant>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "eventbus/detail/named_event.h"
#include "src/named/describe.h"
#include "src/named/named_type.h"

namespace eventbus::detail {
namespace {

// A named event with what it shows: first the values, then all the text. It never moves.
class KeptEvent {
 public:
  explicit KeptEvent(const NamedEvent& given) : event_(given) {
    if (const std::size_t bytes = HeapBytes(given); bytes > 0) {
      heap_ = std::make_unique<std::byte[]>(bytes);
    }
    auto* values = reinterpret_cast<Value*>(heap_ != nullptr ? heap_.get() : room_);
    char* cursor = reinterpret_cast<char*>(values + given.arguments.size());
    const auto keep = [&](std::string_view text) {
      return std::string_view(std::exchange(cursor, std::ranges::copy(text, cursor).out),
                              text.size());
    };
    event_.name = keep(given.name);
    event_.arguments = std::span<const Value>(values, given.arguments.size());
    for (const Value& value : given.arguments) {
      const auto text = value.As<std::string_view>();
      ::new (values++) Value(text ? keep(*text) : value);
    }
  }

  static std::size_t HeapBytes(const NamedEvent& event) {
    std::size_t bytes = event.arguments.size_bytes() + event.name.size();
    for (const Value& value : event.arguments) {
      bytes += value.As<std::string_view>().value_or("").size();
    }
    return bytes > sizeof(room_) ? bytes : 0;
  }

 private:
  NamedEvent event_;  // First, so that its address is this object's.
  std::unique_ptr<std::byte[]> heap_;
  alignas(Value) std::byte room_[136];
};

const NamedEvent& EventAt(const void* event) { return *static_cast<const NamedEvent*>(event); }

}  // namespace

constinit const EventType kNamedType{
    .name = NamedEvent::kName,
    .traits = NamedEvent::kTraits,
    .storage = {.size = sizeof(KeptEvent),
                .alignment = alignof(KeptEvent),
                .copy = [](void* to, const void* from) { ::new (to) KeptEvent(EventAt(from)); },
                .move = [](void* to, void* from) { ::new (to) KeptEvent(EventAt(from)); },
                .destroy = [](void* event) { std::destroy_at(static_cast<KeptEvent*>(event)); }},
    .heap_bytes = [](const void* event) { return KeptEvent::HeapBytes(EventAt(event)); },
    .name_of = [](const void* event) { return EventAt(event).name; }};

std::string Describe(const Value& value) {
  const auto describe = []<class T>(T held) {
    if constexpr (std::is_arithmetic_v<T> && !std::is_same_v<T, bool>) {
      return absl::StrCat(std::is_integral_v<T> ? "integer " : "real ", held);
    } else {
      return std::string(NameOfType<T>());
    }
  };
  return std::visit(describe, value.variant());
}

std::string Quote(std::string_view text) {
  return absl::StrCat("\"", absl::Utf8SafeCEscape({text.data(), text.size()}), "\"");
}

void ReportMisfit(Core& core, const NamedEvent& event,
                  std::initializer_list<std::string_view> parameters) {
  const auto add_value = [](std::string* out, const Value& value) { *out += Describe(value); };
  const auto add_name = [](std::string* out, std::string_view name) { *out += name; };
  core.ReportMisuse(absl::StrCat(
      Quote(event.name), " was sent with (", absl::StrJoin(event.arguments, ", ", add_value),
      "), so a listener that takes (", absl::StrJoin(parameters, ", ", add_name), ") was skipped"));
}

}  // namespace eventbus::detail
