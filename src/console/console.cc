// Takes a line apart, hands each part to its reader, and sends the event if none found a mistake.

#include "eventbus/console.h"

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "absl/container/node_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "eventbus/dynamic_event.h"
#include "eventbus/named.h"
#include "src/console/arguments.h"
#include "src/console/event_names.h"
#include "src/console/fields.h"
#include "src/console/forms.h"
#include "src/console/line.h"
#include "src/console/outline.h"
#include "src/console/targets.h"
#include "src/console/words.h"

namespace eventbus {
namespace console {
namespace {

// A line's tokens, by what they are for.
struct Parts {
  explicit Parts(std::span<const Token> tokens) : name(tokens.front()), payload(tokens.subspan(1)) {
    if (payload.empty() || payload.front().kind != Token::Kind::kTarget) return;
    target = &payload.front();
    payload = payload.subspan(1);
  }

  std::string TargetText() const { return target ? ' ' + std::string(target->text) : ""; }

  const Token& name;
  const Token* target = nullptr;
  std::span<const Token> payload;
};

void CheckScope(const EventType& type, const Parts& parts, const Where& where, Line& line) {
  const bool global = where.key() && where.key()->is_global();
  if (type.traits.scope != (global ? Scope::kTargeted : Scope::kGlobal)) return;
  line.Fail(parts.target != nullptr ? parts.target->offset : parts.name.end(),
            std::string(type.name) + (global ? " has the scope TARGETED: add a target, such as @42"
                                             : " has the scope GLOBAL: leave out the target"));
}

std::string KindsOf(Arguments arguments) {
  const auto kind = []<class T>(T /*held*/) -> std::string_view {
    if (std::is_same_v<T, double>) return "real";
    return std::is_integral_v<T> && !std::is_same_v<T, bool> ? "integer" : detail::NameOfType<T>();
  };
  return Abridged(absl::StrJoin(arguments, ", ", [&](std::string* out, const Value& value) {
    *out += std::visit(kind, value.variant());
  }));
}

// Text format leaves out a zero, which as a result is worth seeing.
void AddZeroResults(const FieldRef& answer, std::string& text) {
  for (const FieldType& row : answer.fields()) {
    const FieldRef field = answer.Get(row.name);
    if (row.shape == Shape::kBase) AddZeroResults(field, text);
    if (row.shape == Shape::kModifiers && field.As<double>() == 0) {
      absl::StrAppend(&text, " ", std::string(row.name), ": 0");
    }
  }
}

std::string FieldsText(const FieldRef& event) {
  const std::string text = Legible(ToText(event));
  return text.empty() ? text : ' ' + text;
}

Console::Result ResultOf(const Outcome& outcome, const std::string& event) {
  if (outcome.refused()) return {Console::Status::kRefused, "refused " + event};
  if (outcome.consumed()) return {Console::Status::kConsumed, "consumed " + event};
  return {Console::Status::kSent, "sent " + event};
}

// A listener may destroy the console or end a registration, so these two have neither in reach.

Console::Result SendEvent(DynamicEvent event, bool is_collector, const Where& where,
                          std::string text) {
  text += FieldsText(event.fields());
  const Answer answer = where.key() ? event.Send(*where.key()) : event.Send(*where.entity());
  if (is_collector && !answer.refused()) {
    text += " ->" + FieldsText(answer.fields());
    AddZeroResults(answer.fields(), text);
  }
  return ResultOf(answer, text);
}

Console::Result SendNamed(Bus& bus, const Parts& parts, const Where& where, Line& line) {
  const ArgumentList arguments(bus, parts.payload, line);
  if (line.mistake()) return *line.mistake();
  const Named named(parts.name.Unquoted());
  const detail::NamedEvent event{detail::HashedName(named.name()).channel(), named.name(),
                                 arguments.values()};
  if (!detail::DispatcherOf(bus).core->AnyListenerFits(event)) {
    line.Fail(parts.payload.empty() ? line.end() : parts.payload.front().offset,
              "no listener of " + parts.name.Cited() + " takes these arguments: (" +
                  KindsOf(arguments.values()) + ")");
    return *line.mistake();
  }
  return ResultOf(where.key() ? named.Send(bus, *where.key(), arguments.values())
                              : named.Send(bus, *where.entity(), arguments.values()),
                  std::string(parts.name.text) + parts.TargetText() + arguments.text());
}

}  // namespace
}  // namespace console

using console::Line;
using console::Token;

class Console::State {
 public:
  State(Bus& bus, ConsoleOptions options)
      : bus_(bus), core_(detail::DispatcherOf(bus).core->Ref()), options_(std::move(options)) {}

  Result Run(std::string_view typed) {
    if (core_.get() == nullptr) return {Status::kRefused, "refused, because the bus has ended"};
    Line line(typed);
    if (line.mistake()) return *line.mistake();
    if (line.tokens().empty()) return {};
    const console::Parts parts(line.tokens());
    const EventType* type = console::FindEvent(bus_, line);
    const std::optional<Where> where =
        parts.target ? console::ReadTarget(bus_, options_, *parts.target, line) : kGlobalOnly;
    if (line.mistake()) return *line.mistake();
    if (type == nullptr) return console::SendNamed(bus_, parts, *where, line);

    console::CheckScope(*type, parts, *where, line);
    DynamicEvent event(bus_, type->name);
    console::ReadFields(bus_, FormsOf(*type), parts.payload, line, event);
    if (line.mistake()) return *line.mistake();
    return console::SendEvent(std::move(event), type->traits.kind == Kind::kCollector, *where,
                              std::string(type->name) + parts.TargetText());
  }

  Completion Complete(std::string_view typed, std::size_t cursor) {
    Completion completion{cursor, cursor};
    Line before(typed.substr(0, cursor));
    std::span<const Token> tokens = before.tokens();
    if (core_.get() == nullptr || before.has_comment() || (tokens.empty() && before.mistake())) {
      return completion;
    }
    std::string_view word;
    if (!tokens.empty() && before.end() == cursor && tokens.back().kind != Token::Kind::kSymbol) {
      if (tokens.back().kind != Token::Kind::kWord && tokens.size() > 1) return completion;
      word = tokens.back().text;
      completion.begin = tokens.back().offset;
      tokens = tokens.first(tokens.size() - 1);
    }
    const Line whole(typed);
    const auto replaced = std::ranges::find(whole.tokens(), completion.begin, &Token::offset);
    if (replaced != whole.tokens().end() &&
        (!word.empty() || replaced->kind == Token::Kind::kWord)) {
      completion.end = replaced->end();
    }
    completion.candidates = tokens.empty() ? console::EventsBeginningAs(bus_, word)
                                           : NamesAfter(console::Parts(tokens), word, before);
    std::ranges::sort(completion.candidates);
    return completion;
  }

 private:
  std::vector<std::string> NamesAfter(const console::Parts& parts, std::string_view word,
                                      Line& line) {
    std::vector<std::string> names;
    const EventType* type = console::FindEvent(bus_, line);
    const bool in_string = line.mistake() && line.tokens().back().kind == Token::Kind::kString &&
                           line.mistake()->offset == line.tokens().back().offset;
    if (type == nullptr || in_string) return names;
    const console::Outline outline(bus_, FormsOf(*type).event(), parts.payload, line);
    for (const std::string_view name : outline.Expected()) {
      if (console::BeginsAs(name, word)) names.emplace_back(name);
    }
    return names;
  }

  // A reload can rename a field or an enum's value and keep the layout, so nothing outlasts one.
  console::Forms& FormsOf(const EventType& type) {
    const std::uint64_t ended = core_.get()->EndedRegistrations();
    if (std::exchange(ended_registrations_, ended) != ended) forms_.clear();
    return forms_.try_emplace(&type, type).first->second;
  }

  Bus& bus_;
  detail::CoreRef core_;
  ConsoleOptions options_;
  absl::node_hash_map<const EventType*, console::Forms> forms_;
  std::uint64_t ended_registrations_ = 0;
};

Console::Console(Bus& bus, ConsoleOptions options)
    : state_(std::make_unique<State>(bus, std::move(options))) {}
Console::Console(Console&& other) noexcept = default;
Console& Console::operator=(Console&& other) noexcept = default;
Console::~Console() = default;

Console::Result Console::Run(std::string_view line) { return state_->Run(line); }

Console::Completion Console::Complete(std::string_view line, std::size_t cursor) {
  return state_->Complete(line, std::min(cursor, line.size()));
}

}  // namespace eventbus
