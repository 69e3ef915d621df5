#include "codegen/rules.h"

#include <cfloat>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "codegen/containment.h"
#include "codegen/cpp_text.h"
#include "codegen/model_rules.h"

namespace eventbus::codegen {
namespace {

bool IsNumber(ValueType type) { return type < ValueType::kBool; }

// Whether a number of this type can have the value, exactly if the type is an integer.
bool Holds(ValueType type, double value) {
  const auto whole_in = [&](double first, double end) {
    return value == std::trunc(value) && value >= first && value < end;
  };
  if (type == ValueType::kDouble) return !std::isnan(value);
  if (type == ValueType::kFloat) return std::isinf(value) || std::abs(value) <= FLT_MAX;
  if (type <= ValueType::kSfixed32) return whole_in(-0x1p31, 0x1p31);
  if (type <= ValueType::kSfixed64) return whole_in(-0x1p63, 0x1p63);
  return whole_in(0, type <= ValueType::kFixed32 ? 0x1p32 : 0x1p64);
}

void CheckEvent(const Message& message, const EventOptions& event, Errors& errors) {
  if (!event.kind) {
    errors.Add(message, "is an event without a kind",
               "Set (eventbus.event).kind to TRIGGER, NOTIFICATION or COLLECTOR");
  }
  if (event.kind == Kind::kNotification && event.consumable) {
    errors.Add(message, "is a consumable notification, but a fact cannot be cancelled",
               "Make it a TRIGGER, or remove `consumable`");
  }
  if (event.bubbles && event.scope == Scope::kGlobal) {
    errors.Add(message, "bubbles, but a GLOBAL event has no target to bubble from",
               "Change its scope, or remove `bubbles`");
  }
  if (event.kind == Kind::kCollector && event.route != Route::kLocal) {
    errors.Add(message, "is a collector with a route, but its sender needs the answer at once",
               "Remove `route`, and send the result in a trigger or a notification");
  }
  if (event.route == Route::kToOwner && event.scope == Scope::kGlobal) {
    errors.Add(message, "goes TO_OWNER, but a GLOBAL event has no target to be owned",
               "Change its scope or its route");
  }
  if (event.unreliable && event.route == Route::kLocal) {
    errors.Add(message, "is unreliable, but has no route", "Add a `route`, or remove `unreliable`");
  }
  if (message.group != nullptr) {
    errors.Add(*message.group,
               absl::StrCat("is a group or DELIMITED, which the event ", message.full_name,
                            " cannot hold"),
               "Use an ordinary message field");
  }
}

void CheckExternal(const Message& message, const TypeOptions& type, Errors& errors) {
  if (message.event) {
    errors.Add(message, "is both an event and a `cpp_type`",
               "Give the event a field of that type instead");
  }
  if (!IsTypeName(type.cpp_type)) {
    errors.Add(message,
               absl::StrCat("has the cpp_type ", StringLiteral(type.cpp_type),
                            ", which does not name a class"),
               "Write its qualified name, as in \"glm::vec3\"");
  }
  if (!IsIncludePath(type.cpp_include)) {
    errors.Add(message,
               absl::StrCat("has the cpp_include ", StringLiteral(type.cpp_include),
                            ", which does not name a header"),
               "Write its path without quotes or brackets, as in \"glm/vec3.hpp\"");
  }
  if (message.recursive) {
    errors.Add(message, "is a `cpp_type` that contains itself",
               "Remove (eventbus.type), and use the generated struct");
  }
  for (const Oneof& oneof : message.oneofs) {
    errors.Add(oneof, "is a oneof in a `cpp_type`", "Give each member a field of its own");
  }
}

void CheckLimits(const Field& field, Errors& errors) {
  const FieldOptions& options = field.options;
  if ((options.min || options.max) && !options.modifiers) {
    errors.Add(field, "has `min` or `max`, which limit only the result of modifiers",
               "Add `modifiers: true`, or remove the limit");
    return;
  }
  for (const auto& [name, limit] : {std::pair("min", options.min), std::pair("max", options.max)}) {
    if (limit && IsNumber(field.type) && !Holds(field.type, *limit)) {
      errors.Add(field, absl::StrCat("has a `", name, "` that its type cannot hold"),
                 "Change the limit or the type");
    }
  }
  if (options.min && options.max && *options.min > *options.max) {
    errors.Add(field, "has a `min` above its `max`", "Swap them");
  }
}

void CheckAnswer(const Message& owner, const Field& field, Errors& errors) {
  const FieldOptions& options = field.options;
  if (!options.is_mutable && !options.modifiers) return;
  if (!owner.is_collector()) {
    errors.Add(field,
               absl::StrCat(options.modifiers ? "has `modifiers`" : "is `mutable`",
                            ", but only a collector's fields can change"),
               absl::StrCat("Make ", owner.name, " a COLLECTOR, or remove the option"));
  } else if (options.is_mutable && options.modifiers) {
    errors.Add(field, "is `mutable` and has `modifiers`, so a listener could undo the others' work",
               "Keep one of the two");
  } else if (options.modifiers && (!IsNumber(field.type) || field.is_collection() || field.oneof)) {
    errors.Add(field, "has `modifiers`, but is not a single number outside a oneof",
               "Use `mutable` instead");
  } else if (field.oneof && absl::c_any_of(owner.fields, [&](const Field& other) {
               return other.oneof == field.oneof && !other.options.is_mutable;
             })) {
    errors.Add(field, "is `mutable`, but setting it would erase a read-only field of its oneof",
               absl::StrCat("Mark every field of ", field.oneof->name, " `mutable`, or none"));
  }
}

std::vector<const char*> Differences(const EventOptions& a, const EventOptions& b) {
  std::vector<const char*> names;
  if (a.kind != b.kind) names.push_back("kind");
  if (a.consumable != b.consumable) names.push_back("consumable");
  if (a.bubbles != b.bubbles) names.push_back("bubbles");
  if (a.scope != b.scope) names.push_back("scope");
  if (a.route != b.route) names.push_back("route");
  if (a.unreliable != b.unreliable) names.push_back("unreliable");
  return names;
}

void CheckBase(const Message& owner, const Field& field, Errors& errors) {
  const auto first = absl::c_find_if(owner.fields, [](const Field& f) { return f.options.base; });
  if (!owner.event) {
    errors.Add(field, "is a `base`, but only an event can have one",
               absl::StrCat("Make ", owner.name, " an event, or remove the option"));
  } else if (field.message == nullptr || !field.message->event || field.shape != Shape::kValue) {
    errors.Add(field, "is a `base`, but is not a single event outside a oneof",
               "Give it an event's type, or remove the option");
  } else if (&*first != &field) {
    errors.Add(field, absl::StrCat("is a second `base`, after ", first->name), "Keep one of them");
  } else if (absl::c_linear_search(BasesOf(owner), &owner)) {
    errors.Add(field, absl::StrCat("makes ", owner.name, " a base of itself"),
               "Remove one `base` of the loop");
  } else if (field.options.is_mutable) {
    errors.Add(field, "is a `base` and `mutable`", "Mark the base's own fields `mutable` instead");
  } else if (const auto names = Differences(*owner.event, *field.message->event); !names.empty()) {
    errors.Add(field,
               absl::StrCat("is a `base`, but ", owner.name, " and ", field.message->name,
                            " differ in `", absl::StrJoin(names, "`, `"), "`"),
               "Give both the same (eventbus.event)");
  }
}

void CheckField(const Message& owner, const Field& field, Errors& errors) {
  const FieldOptions& options = field.options;
  CheckAnswer(owner, field, errors);
  CheckLimits(field, errors);
  if (options.base) CheckBase(owner, field, errors);
  if (!owner.is_model && (options.event || options.bubbles || options.event_name)) {
    errors.Add(field, "has `event`, `bubbles` or `event_name`, which are for a model's fields",
               "Remove the option; an event bubbles by (eventbus.event).bubbles");
  }
}

}  // namespace

void CheckRules(const Files& files, Errors& errors) {
  for (const File& file : files) {
    if (!IsIncludePath(file.path)) {
      errors.Add(Location{file.path}, "The file's path cannot stand in an #include",
                 "Rename it without quotes, backslashes or control characters");
    }
    for (const Message& message : file.messages) {
      if (message.event) CheckEvent(message, *message.event, errors);
      if (message.external) CheckExternal(message, *message.external, errors);
      if (message.is_model) CheckModel(message, errors);
      for (const Field& field : message.fields) CheckField(message, field, errors);
    }
  }
}

}  // namespace eventbus::codegen
