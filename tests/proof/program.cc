// Shrinks and prints programs.

#include "tests/proof/program.h"

#include <functional>
#include <ostream>
#include <string>
#include <utility>

#include "tests/proof/trace.h"

namespace proof {
namespace {

// Each of these makes one cut at a time, calls `keep`, and undoes the cut.
using Keep = std::function<void()>;

template <class T>
void TryInstead(T& part, T simpler, const Keep& keep) {
  std::swap(part, simpler);
  keep();
  std::swap(part, simpler);
}

template <class T>
void TryIfNew(T& part, T simpler, const Keep& keep) {
  if (part != simpler) TryInstead(part, simpler, keep);
}

void CutSteps(std::vector<Step>& steps, const Keep& keep) {
  const auto replace = [&](std::ptrdiff_t first, std::ptrdiff_t count, std::vector<Step> by) {
    by.insert(by.begin(), steps.begin(), steps.begin() + first);
    by.insert(by.end(), steps.begin() + first + count, steps.end());
    TryInstead(steps, std::move(by), keep);
  };
  for (std::ptrdiff_t count = std::ssize(steps); count > 0; count /= 2) {
    for (auto first = std::ssize(steps) - count; first >= 0; first -= count) {
      replace(first, count, {});
    }
  }
  for (std::ptrdiff_t i = 0; i < std::ssize(steps); ++i) {
    if (steps[i].verb < Verb::kSubscribe) replace(i, 1, steps[i].body);
    CutSteps(steps[i].body, keep);
  }
}

void CutOperands(Step& step, const Keep& keep) {
  Manner& manner = step.manner;
  TryIfNew(step.type.spread, 0, keep);
  for (Pick* pick : {&step.at, &step.other}) TryIfNew(*pick, {}, keep);
  for (Number* number :
       {&step.n, &step.at.n, &step.other.n, &step.which, &manner.shape, &manner.with}) {
    TryIfNew(*number, {}, keep);
    for (int* part : {&number->spread, &number->least}) {
      for (int cut = *part / 2; cut != 0; cut /= 4) TryInstead(*part, *part - cut, keep);
    }
  }
  for (bool* flag : {&manner.once, &manner.immediate, &manner.force, &manner.collection,
                     &manner.dying_runs_body}) {
    TryIfNew(*flag, false, keep);
  }
  for (Step& inner : step.body) CutOperands(inner, keep);
}

// clang-format off
constexpr const char* kVerbs[] = {
    "Repeat", "Try", "Hold", "Subscribe",
    "SubscribeAgain", "Unsubscribe", "Detach", "Pause", "Resume", "UnsubscribeAll",
    "UnsubscribeOwner", "Send", "Post", "Flush", "ClearQueue", "ShrinkToFit", "ToggleHold",
    "Consume", "Stop", "StopImmediately", "Throw",
    "Create", "CreateRoot", "SetParent", "Destroy", "DestroyLater", "EntityFor", "SetKey",
    "FindEntity", "Add", "Remove", "Set", "Assign", "Inspect",
    "AddElement", "RemoveElement", "ClearElements", "Extract", "Insert", "DropExtracted"};
// clang-format on
static_assert(std::size(kVerbs) == static_cast<std::size_t>(Verb::kDropExtracted) + 1);

void Print(std::ostream& out, const std::string& label, Number number) {
  if (number == Number()) return;
  out << label << number.least;
  if (number.spread != 0) out << ".." << std::int64_t{number.least} + number.spread;
}

void Print(std::ostream& out, const char* label, Pick pick) {
  constexpr const char* kFrom[] = {"", "anywhere", "own", "newest", "oldest", "key"};
  if (pick.from == Pick::kNone) return;
  out << label << kFrom[pick.from];
  Print(out, "+", pick.n);
}

void Print(std::ostream& out, const Step& step, const std::string& indent) {
  out << "\n" << indent << kVerbs[static_cast<int>(step.verb)];
  if (step.type != Number()) out << " " << NameOfType(step.type.least);
  if (step.type.spread != 0) out << ".." << NameOfType(step.type.least + step.type.spread);
  Print(out, " at=", step.at);
  Print(out, " other=", step.other);
  Print(out, " n=", step.n);
  Print(out, " which=", step.which);
  const Manner& manner = step.manner;
  Print(out, " shape=", manner.shape);
  Print(out, " with=", manner.with);
  out << (manner.once ? " once" : "") << (manner.immediate ? " immediate" : "")
      << (manner.force ? " force" : "") << (manner.collection ? " collection" : "")
      << (manner.dying_runs_body ? " dying_runs_body" : "");
  for (const Step& inner : step.body) Print(out, inner, indent + "  ");
}

}  // namespace

std::vector<Program> Simplify(const Program& program) {
  std::vector<Program> simpler;
  Program cut = program;
  const Keep keep = [&] { simpler.push_back(cut); };
  CutSteps(cut.steps, keep);
  TryIfNew(cut.limits, {}, keep);
  TryIfNew(cut.fuel, cut.fuel / 2, keep);
  if (simpler.size() > 200) return simpler;  // Operands can wait until there are fewer of them.
  for (Step& step : cut.steps) CutOperands(step, keep);
  return simpler;
}

std::ostream& operator<<(std::ostream& out, const Program& program) {
  out << "max_depth=" << program.limits.max_depth << " max_cascade=" << program.limits.max_cascade
      << " fuel=" << program.fuel;
  for (const Step& step : program.steps) Print(out, step, "  ");
  return out;
}

}  // namespace proof
