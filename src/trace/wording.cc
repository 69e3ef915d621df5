#include "src/trace/wording.h"

#include <string_view>
#include <variant>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "eventbus/detail/named_event.h"
#include "src/reflect/print.h"

namespace eventbus::detail {
namespace {

std::string Escaped(std::string_view text) {
  return absl::Utf8SafeCEscape({text.data(), text.size()});
}

std::string Quoted(std::string_view text) { return absl::StrCat("\"", Escaped(text), "\""); }

// Leaves out the empty parts.
std::string Joined(std::vector<std::string> parts, const char* separator) {
  std::erase(parts, "");
  return absl::StrJoin(parts, separator);
}

struct ArgumentText {
  std::string operator()(bool flag) const { return ValueText(ValueType::kBool, &flag); }
  std::string operator()(std::int64_t number) const { return absl::StrCat(number); }
  std::string operator()(std::uint64_t number) const { return absl::StrCat(number); }
  std::string operator()(double number) const { return ValueText(ValueType::kDouble, &number); }
  std::string operator()(std::string_view text) const { return Quoted(text); }
  std::string operator()(Entity entity) const { return EntityText(entity); }
};

// From a compiler's `void game::{anonymous}::Hud::Open(int) [with ...]`, the `Hud::Open`. A lambda
// goes by the function that it is in.
std::string ShortName(const std::string& signature) {
  const std::string text = absl::StrReplaceAll(
      signature, {{"(anonymous namespace)::", ""}, {"{anonymous}::", ""}, {"operator()", "()"}});
  std::string outer;
  std::string inner;
  int brackets = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '<') {
      ++brackets;
    } else if (brackets > 0) {
      if (c == '>') --brackets;
    } else if (c == '(') {
      return Joined({outer, inner}, "::");
    } else if (c == ' ' || c == '*' || c == '&') {
      outer = inner = "";
    } else if (text.compare(i, 2, "::") == 0) {
      outer = std::exchange(inner, "");
      ++i;
    } else {
      inner += c;
    }
  }
  return signature;  // Not a compiler's.
}

}  // namespace

std::string EntityText(Entity entity) {
  if (!entity) return "the null entity";
  return absl::StrCat("entity ", entity.index(), ".", entity.generation());
}

bool IsNamed(const Envelope& envelope) {
  return envelope.type->traits.id == NamedEvent::kTraits.id;
}

std::string EventText(const Envelope& envelope) {
  if (!IsNamed(envelope)) return std::string(envelope.type->name);
  return Quoted(static_cast<const NamedEvent*>(envelope.event)->name);
}

std::string FieldsText(const Envelope& envelope) {
  const void* event = envelope.event;
  if (event == nullptr) return "...";
  if (!IsNamed(envelope)) return PrintEvent(*envelope.type, event, EntityText);
  return absl::StrJoin(static_cast<const NamedEvent*>(event)->arguments, ", ",
                       [](std::string* out, const Value& argument) {
                         *out += std::visit(ArgumentText{}, argument.variant());
                       });
}

std::string TargetText(const Parts& parts, const Envelope& envelope) {
  const std::optional<Key>& given = envelope.origin.key;
  if (!envelope.target) return given ? Describe(*given) : "";
  std::vector<std::string> about;
  for (const Key key : parts.keys.Of(envelope.target)) about.push_back(Describe(key));
  if (!parts.dispatcher.IsAlive(envelope.target)) about = {given ? Describe(*given) : "", "dead"};
  const std::string entity = EntityText(envelope.target);
  return about.empty() ? entity : absl::StrCat(entity, " (", Joined(about, ", "), ")");
}

std::string OriginText(const Origin& origin, Pass pass) {
  std::vector<std::string> parts;
  if (origin.source == Source::kQueue) {
    parts.emplace_back(origin.by_listener ? "posted by a listener" : "posted");
  }
  if (origin.source == Source::kPoster) parts.emplace_back("from a thread");
  if (origin.source == Source::kRecording) parts.emplace_back("from a recording");
  if (origin.peer == kServer) {
    parts.emplace_back("from the server");
  } else if (origin.peer) {
    parts.push_back(absl::StrCat("from peer ", origin.peer->value));
  }
  if (pass == Pass::kImmediate) parts.emplace_back("for immediate listeners");
  if (pass == Pass::kHeld) parts.emplace_back("released");
  return absl::StrJoin(parts, ", ");
}

const char* FateText(Fate fate) {
  switch (fate) {
    case Fate::kUnheard:
      return "no listener ran";
    case Fate::kDeadTarget:
      return "refused for want of a live target";
    case Fate::kQueueFull:
      return "refused by a full queue";
    case Fate::kRefused:
      return "refused with an error";
    case Fate::kIntercepted:
      return "kept from listeners by a relay or a player";
    case Fate::kHeld:
      return "held";
    case Fate::kWaiting:
      return "waits its turn";
  }
  return "";
}

std::string DroppedText(std::uint64_t records) {
  return absl::StrCat("(earlier records dropped: ", records, ")");
}

std::string ValueText(ValueType type, const void* value) {
  return PrintMember({.name = "x", .type = type}, value, EntityText)
      .substr(std::string_view("x: ").size());
}

std::string SiteText(const ListenerInfo& listener) {
  if (listener.file.empty()) return "an unknown place";
  const std::string file = listener.file.substr(listener.file.find_last_of("/\\") + 1);
  return Joined(
      {absl::StrCat(Escaped(file), ":", listener.line), Escaped(ShortName(listener.function))},
      " in ");
}

std::string ListenerText(const ListenerInfo& listener) {
  std::string text = SiteText(listener);
  if (listener.on) absl::StrAppend(&text, ", on ", EntityText(listener.on));
  if (listener.global_only) text += ", global only";
  if (listener.priority != kNormal) absl::StrAppend(&text, ", priority ", listener.priority);
  if (listener.once) text += ", once";
  if (listener.immediate) text += ", immediate";
  if (listener.paused) text += ", paused";
  if (listener.filtered_out) text += ", filtered out";
  return text;
}

ListenerInfo CopyOf(const ListenerView& view) {
  const auto text = [](const char* given) { return given != nullptr ? given : ""; };
  return {.file = text(view.site.file),
          .function = text(view.site.function),
          .line = view.site.line,
          .priority = view.priority,
          .on = view.on,
          .global_only = view.global_only,
          .once = view.once,
          .immediate = view.immediate,
          .paused = view.paused,
          .filtered_out = view.filtered_out};
}

}  // namespace eventbus::detail
