#include "codegen/flow.h"

#include <algorithm>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "codegen/containment.h"

namespace eventbus::codegen {
namespace {

std::string WithoutPackage(const Type& type) {
  return std::string(absl::StripPrefix(type.full_name, type.file->package + "."));
}

std::string WithMember(const std::string& name, const EventRef& event) {
  return event.member.empty() ? name : absl::StrCat(name, ".", event.member);
}

EventOptions EventOptionsOf(const EventRef& event) {
  return event.message->event.value_or(
      EventOptions{.kind = Kind::kNotification,
                   .scope = Scope::kTargeted,
                   .bubbles = event.field != nullptr && event.field->options.bubbles});
}

bool IsCalledEarlier(const Hearing& a, const Hearing& b) {
  if (a.listener->priority() != b.listener->priority()) {
    return a.listener->priority() > b.listener->priority();
  }
  // A system's listeners are in one array, as declared.
  return std::tie(a.system->full_name, a.listener) < std::tie(b.system->full_name, b.listener);
}

}  // namespace

std::string FullName(const EventRef& event) { return WithMember(event.message->full_name, event); }

Flow::Flow(const std::vector<const File*>& files) {
  for (const File* file : files) {
    for (const System& system : file->systems) systems_[system.full_name] = &system;
    for (const Message& message : file->messages) {
      if (message.event) Add({&message});
      if (message.is_model) AddModel(message);
    }
  }
  for (const auto& [name, system] : systems_) AddSystem(*system);
  InheritHearings();
  for (auto& [name, event] : events_) {
    std::ranges::sort(event.hearings, IsCalledEarlier);
    if (const Message* base = event.ref.message->base()) {
      events_.at(base->full_name).derived.push_back(event.ref.message);
    }
  }
}

std::string Flow::ShortName(const Type& type) const {
  const auto found = short_name_counts_.find(WithoutPackage(type));
  return found != short_name_counts_.end() && found->second > 1 ? type.full_name
                                                                : WithoutPackage(type);
}

std::string Flow::ShortName(const EventRef& event) const {
  return WithMember(ShortName(*event.message), event);
}

FlowEvent& Flow::Add(const EventRef& event) {
  const auto [entry, is_new] =
      events_.try_emplace(FullName(event), FlowEvent{event, EventOptionsOf(event)});
  if (!is_new) return entry->second;
  if (event.message->is_model) {
    AddModel(*event.message);
  } else {
    Count(*event.message);
  }
  if (const Message* base = event.message->base()) Add({base});
  return entry->second;
}

void Flow::AddModel(const Message& model) {
  if (models_.try_emplace(model.full_name, &model).second) Count(model);
}

void Flow::AddSystem(const System& system) {
  Count(system);
  for (const EventRef& sent : system.sends) Add(sent).senders.push_back(&system);
  for (const Listener& listener : system.listeners) {
    Add(listener.event).hearings.push_back({&system, &listener});
    for (const Message* component : listener.with) AddModel(*component);
  }
}

void Flow::InheritHearings() {
  for (auto& [name, event] : events_) {
    for (const Message* base : BasesOf(*event.ref.message)) {
      for (const Hearing& hearing : events_.at(base->full_name).hearings) {
        if (hearing.listener->event.message == base) event.hearings.push_back(hearing);
      }
    }
  }
}

void Flow::Count(const Type& type) { ++short_name_counts_[WithoutPackage(type)]; }

}  // namespace eventbus::codegen
