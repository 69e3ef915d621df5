#include "codegen/model_rules.h"

#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "codegen/cpp_text.h"

namespace eventbus::codegen {
namespace {

// Only a boxed field can lead back to its own message.
bool MayLoop(const Field& field) { return field.holds_models() && field.boxed && !field.oneof; }

// Whether making `first`, with its singular children, makes a `model`.
bool Makes(const Message& first, const Message& model) {
  absl::flat_hash_set<const Message*> seen = {&first};
  for (std::vector<const Message*> open = {&first}; !open.empty();) {
    const Message& next = *open.back();
    open.pop_back();
    for (const Field& field : next.fields) {
      if (MayLoop(field) && seen.insert(field.message).second) open.push_back(field.message);
    }
  }
  return seen.contains(&model);
}

void CheckModelField(const Message& model, const Field& field, Errors& errors) {
  if (const auto& name = field.options.event_name; name && !IsIdentifier(*name)) {
    errors.Add(
        field,
        absl::StrCat("has the event_name ", StringLiteral(*name), ", which is not an identifier"),
        "Write a name such as \"Wounded\"");
  }
  if (field.holds_models() && field.oneof != nullptr) {
    errors.Add(field, "is a child in a oneof, but a singular child lives as long as its owner",
               "Move it out of the oneof, or use a list or a map");
  }
  if (MayLoop(field) && Makes(*field.message, model)) {
    errors.Add(field,
               absl::StrCat("makes ", model.name, " a singular child of itself, without end"),
               "Use a list, a map or an eventbus.EntityRef");
  }
}

}  // namespace

void CheckModel(const Message& model, Errors& errors) {
  if (model.event || model.external) {
    errors.Add(model,
               model.event ? "is both a model and an event" : "is both a model and a `cpp_type`",
               "Keep one of the two options");
  }
  if (model.group != nullptr) {
    errors.Add(
        *model.group,
        absl::StrCat("is a group or DELIMITED, which the model ", model.full_name, " cannot hold"),
        "Use an ordinary message field");
  }
  for (const Field& field : model.fields) CheckModelField(model, field, errors);
}

}  // namespace eventbus::codegen
