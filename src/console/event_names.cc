#include "src/console/event_names.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "eventbus/dynamic_event.h"
#include "src/console/words.h"

namespace eventbus::console {
namespace {

// `a.b.C`, `b.C` and `C`.
std::vector<std::string_view> SpellingsOf(const EventType& type) {
  std::vector<std::string_view> spellings = {type.name};
  for (std::size_t i = 0; i < type.name.size(); ++i) {
    if (type.name[i] == '.') spellings.push_back(type.name.substr(i + 1));
  }
  return spellings;
}

std::vector<std::string> ListenedNames(Bus& bus) {
  return detail::DispatcherOf(bus).core->ListenedNames();
}

std::string NearestEvent(Bus& bus, std::string_view typed) {
  Nearest nearest(typed);
  for (const EventType* type : DynamicEvent::List(bus)) {
    for (const std::string_view spelling : SpellingsOf(*type)) {
      nearest.Consider(spelling, type->name);
    }
  }
  for (const std::string& name : ListenedNames(bus)) nearest.Consider(name, name);
  return nearest.name();
}

}  // namespace

const EventType* FindEvent(Bus& bus, Line& line) {
  const Token& token = line.tokens().front();
  const bool bare = token.kind == Token::Kind::kWord;
  if (!bare && token.kind != Token::Kind::kString) {
    line.Fail(token.offset, "a line begins with an event's name, not " + token.Cited());
    return nullptr;
  }
  const std::string name = token.Unquoted();
  if (const EventType* type = DynamicEvent::Find(bus, name); type != nullptr && bare) return type;
  if (std::ranges::binary_search(ListenedNames(bus), name)) return nullptr;

  std::vector<std::string> matches;
  for (const EventType* type : DynamicEvent::List(bus)) {
    if (bare && type->name.ends_with('.' + name)) matches.emplace_back(type->name);
  }
  if (matches.size() == 1) return DynamicEvent::Find(bus, matches.front());
  if (matches.empty()) {
    line.Fail(token.offset,
              token.Cited() + " is neither a registered event nor a name that has a listener",
              NearestEvent(bus, name));
  } else {
    line.Fail(token.offset, token.Cited() + " could be " + absl::StrJoin(matches, " or "));
  }
  return nullptr;
}

std::vector<std::string> EventsBeginningAs(Bus& bus, std::string_view typed) {
  const auto begins = [&](std::string_view spelling) { return BeginsAs(spelling, typed); };
  std::vector<std::string> names;
  for (const EventType* type : DynamicEvent::List(bus)) {
    if (std::ranges::any_of(SpellingsOf(*type), begins)) names.emplace_back(type->name);
  }
  for (const std::string& name : ListenedNames(bus)) {
    const bool bare = IsBareName(name) && DynamicEvent::Find(bus, name) == nullptr;
    if (begins(name) || begins(Literal(name))) names.push_back(bare ? name : Literal(name));
  }
  return names;
}

}  // namespace eventbus::console
