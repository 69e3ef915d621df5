#include "codegen/system_rules.h"

#include <iterator>
#include <string>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "codegen/cpp_text.h"

namespace eventbus::codegen {
namespace {

// `example` shows how to write one of the events, up to its name.
void FindEventOfModel(EventRef& event, const Declaration& subject, absl::string_view example,
                      Errors& errors) {
  const Message& model = *event.message;
  std::vector<std::string> names;
  for (const Field& field : model.fields) {
    names.push_back(field.event_name);
    if (field.event_name == event.member) event.field = &field;
  }
  absl::c_copy(kEventsOfEveryModel, std::back_inserter(names));

  const auto is_namesake = [&](const Message* nested) { return nested->name == event.member; };
  const auto matches = absl::c_count(names, event.member);
  if (event.member.empty()) {
    errors.Add(subject,
               absl::StrCat("names the model ", model.full_name, ", but none of its events"),
               absl::StrCat("Say which, as in ", example, names.front(), "\""));
  } else if (matches == 0) {
    errors.Add(subject,
               absl::StrCat("names ", StringLiteral(event.member), ", which is not an event of ",
                            model.full_name),
               absl::StrCat("Choose from ", absl::StrJoin(names, ", ")));
  } else if (matches + absl::c_count_if(model.nested_messages, is_namesake) > 1) {
    errors.Add(subject,
               absl::StrCat("names ", StringLiteral(event.member), ", which means two things in ",
                            model.full_name),
               "Rename the field's event or the nested message");
  }
}

void CheckListener(Listener& listener, Errors& errors) {
  const ListenerOptions& options = listener.options;
  if (options.priority && options.custom_priority) {
    errors.Add(listener, "has both `priority` and `custom_priority`", "Keep one of the two");
  }
  if (listener.event.message == nullptr || !listener.event.message->is_model) return;
  FindEventOfModel(listener.event, listener, "(eventbus.listener).event = \"", errors);
  const Field* field = listener.event.field;
  if (field != nullptr && field->is_silent() && !options.force) {
    errors.Add(listener, absl::StrCat("hears ", field->full_name, ", which is silent"),
               "Mark the field `event`, or set `force` and connect the system to an entity");
  }
}

}  // namespace

void CheckSystems(Files& files, Errors& errors) {
  for (File& file : files) {
    for (System& system : file.systems) {
      for (Listener& listener : system.listeners) CheckListener(listener, errors);
      for (EventRef& sent : system.sends) {
        if (!sent.message->is_model) continue;
        FindEventOfModel(sent, system, absl::StrCat("\"", sent.message->name, "."), errors);
      }
    }
  }
}

}  // namespace eventbus::codegen
