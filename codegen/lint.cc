#include "codegen/lint.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "codegen/flow.h"
#include "codegen/identifiers.h"

namespace eventbus::codegen {
namespace {

constexpr char kIrregularPast[] = R"(
  arose ate awoke awoken beaten became been began begun bent bitten bled blew blown born bought
  bound bred broke broken brought built burnt came caught chose chosen clung crept dealt did done
  drank drawn drew driven drove drunk dug eaten fallen fed fell felt fled flew flown flung forgot
  forgotten fought found froze frozen gave given gone got gotten grew grown heard held hid hidden
  hung kept knelt knew known laid leapt learnt led left lent lit lost made met paid ran rang ridden
  risen rode rose rung said sang sank sat saw seen sent shaken shook shot shown shrank shrunk slain
  slept slew slid sold sought spent spilt spoke spoken sprang sprung spun stole stolen stood struck
  stuck stung sung sunk swam swept swore sworn swung taken taught threw thrown told took tore torn
  went woke woken won wore worn written wrote agreed freed guaranteed)";

// These are their own past, so in front of other words they read as a command, as in SetHealth.
constexpr char kUnchangedPast[] = R"(
  beat bet bid broadcast burst cast cut hit hurt put quit read run set shed shut split spread thrust)";

constexpr char kOnlyLooksPast[] =
    "bed embed hatred hundred naked red sacred shed shred sled wicked";

// "HPChanged2" and "h_p_changed" give h, p and changed.
std::vector<std::string> WordsOf(const std::string& name) {
  std::vector<std::string> words(1);
  for (const char c : name) {
    if (!absl::ascii_islower(c)) words.emplace_back();
    if (absl::ascii_isalpha(c)) words.back() += absl::ascii_tolower(c);
  }
  std::erase(words, "");
  return words;
}

bool IsPast(const std::string& word, bool may_be_command) {
  const auto is_irregular = [&](const std::string& verb) {
    return IsOneOf<kIrregularPast>(verb) || (!may_be_command && IsOneOf<kUnchangedPast>(verb));
  };
  for (const std::string prefix : {"", "over", "re", "un", "with"}) {
    if (word.starts_with(prefix) && is_irregular(word.substr(prefix.size()))) return true;
  }
  return word.size() > 2 && word.ends_with("ed") && !word.ends_with("eed") &&
         !IsOneOf<kOnlyLooksPast>(word);
}

std::optional<Kind> KindSuggestedBy(const std::string& name) {
  std::vector<std::string> words = WordsOf(name);
  if (words.size() > 1 && words.back() == "event") words.pop_back();
  const std::string prefix = words.size() > 1 ? words.front() : "";
  if (prefix == "do") return Kind::kTrigger;
  if (prefix == "on") return Kind::kNotification;
  if (prefix == "before" || prefix == "affect" || prefix == "get") return Kind::kCollector;
  for (const std::string& word : words) {
    const bool leads = words.size() > 1 && &word == &words.front();
    if (IsPast(word, /*may_be_command=*/leads)) return Kind::kNotification;
  }
  return std::nullopt;
}

void LintName(const Message& event, Kind kind, Errors& findings) {
  constexpr std::pair<const char*, const char*> kAdvice[] = {
      {"is not named as a trigger", "Start its name with Do"},
      {"is not named as a notification", "Start its name with On, or use the past tense"},
      {"is not named as a collector", "Start its name with Before, Affect or Get"}};
  if (KindSuggestedBy(event.name) == kind) return;
  const auto [cause, remedy] = kAdvice[static_cast<int>(kind)];
  findings.Add(event, cause, remedy);
}

void LintTrigger(const FlowEvent& trigger, Errors& findings) {
  const Message& message = *trigger.ref.message;
  const bool is_only_a_base = !trigger.derived.empty() && trigger.senders.empty();
  if (trigger.hearings.empty() && !is_only_a_base) {
    findings.Add(message, "is a trigger that no system hears",
                 "Add an rpc for it to a contract, or remove it");
  }
  if (!trigger.options.consumable) return;
  for (const Hearing& hearing : trigger.hearings) {
    for (const EventRef& sent : hearing.system->sends) {
      if (!sent.message->is_collector()) continue;
      findings.Add(message,
                   absl::StrCat("is a consumable trigger whose flow also has a collector: ",
                                hearing.system->full_name, " hears it and sends ", FullName(sent)),
                   "Remove `consumable`, so that the collector is the one place to cancel it");
      return;
    }
  }
}

}  // namespace

void Lint(const std::vector<const File*>& files, Errors& findings) {
  const Flow flow(files);
  for (const File* file : files) {
    for (const Message& message : file->messages) {
      if (!message.event || message.event->no_lint) continue;
      const Kind kind = *message.event->kind;
      LintName(message, kind, findings);
      if (kind == Kind::kTrigger) LintTrigger(flow.events().at(message.full_name), findings);
    }
  }
}

}  // namespace eventbus::codegen
