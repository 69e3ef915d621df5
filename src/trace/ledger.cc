#include "src/trace/ledger.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "eventbus/modifiers.h"
#include "src/reflect/print.h"
#include "src/reflect/values.h"
#include "src/trace/wording.h"

namespace eventbus::detail {
namespace {

// The decimal near `estimate` with the fewest digits that `fits`. A difference of two sums carries
// their rounding, which would make an Add(0.1) to 1000 read as 0.0999756.
template <class Operand, class Fits>
std::string Shortest(double estimate, Fits fits) {
  // Past a double's own digits there is only the noise of a product such as 1.5 * 1.1.
  constexpr int kMostDigits =
      std::min(std::numeric_limits<Operand>::max_digits10, std::numeric_limits<double>::digits10);
  double rounded = estimate;
  for (int digits = 1; digits <= kMostDigits; ++digits) {
    if (!absl::SimpleAtod(absl::StrFormat("%.*g", digits, estimate), &rounded)) break;
    if (fits(static_cast<Operand>(rounded))) break;
  }
  return ValueText(ValueType::kDouble, &rounded);
}

template <class Operand>
std::string OperandText(Operand number) {
  return Shortest<Operand>(number, [&](Operand guess) { return guess == number; });
}

// The operand that took a sum from `known` to `now`, which is then known. Empty if none did.
template <class Operand>
std::string TakeOperand(double& known, Operand now, bool multiplies) {
  const auto before = static_cast<Operand>(std::exchange(known, now));
  if (before == now || (std::isnan(before) && std::isnan(now))) return "";
  return Shortest<Operand>(multiplies ? known / before : known - before, [&](Operand guess) {
    return (multiplies ? before * guess : before + guess) == now;
  });
}

template <class Operand>
std::string TermText(Operand term) {
  return (term < 0 ? " - " : " + ") + OperandText(std::abs(term));
}

// As in `(10 + 5) * 2 - 40 = -10, clamped to 0`.
template <class T>
std::string FormulaText(ValueType type, const Modifiers<T>& number) {
  const auto text = [&](T value) { return ValueText(type, &value); };
  const std::string base = text(number.base());
  std::string formula = base;
  if (number.added() != 0) formula += TermText(number.added());
  if (number.factor() != 1) {
    if (formula != base) formula = absl::StrCat("(", formula, ")");
    absl::StrAppend(&formula, " * ", OperandText(number.factor()));
  }
  if (number.post_added() != 0) formula += TermText(number.post_added());
  const std::string unclamped = text(number.unclamped());
  const std::string result = text(number.result());
  if (formula != base) absl::StrAppend(&formula, " = ", unclamped);
  if (result != unclamped) absl::StrAppend(&formula, ", clamped to ", result);
  return formula;
}

// Where each listener appends to a list, none of them repeats what the others have put there.
std::string ChangeText(const std::string& before, const std::string& after) {
  if (after.starts_with(before + " ")) return "appended" + after.substr(before.size());
  return absl::StrCat(before, " -> ", after);
}

}  // namespace

Ledger::Ledger(const EventType& type, void* event) {
  for (const EventType* part = &type; part != nullptr; part = part->base) {
    if (part->traits.kind != Kind::kCollector || part->fields == nullptr) break;
    void* stored = part->fields->StoredIn(event);
    for (const FieldType& field : part->fields->stored) {
      if (field.shape == Shape::kModifiers) {
        numbers_.push_back({&field, field.In(stored)});
      } else if (field.is_mutable && field.shape != Shape::kBase) {
        members_.push_back({&field, stored});
      }
    }
    if (part->base != nullptr) event = part->to_base(event);
  }
  TakeChanges();  // A collector that is sent again starts with its last answer.
  for (Member& member : members_) member.first = member.last;
}

std::string Ledger::Member::Text() const {
  const std::string text = PrintMember(*field, stored, EntityText);
  return text.empty() ? "no " + std::string(field->name) : text;
}

std::vector<std::string> Ledger::TakeChanges() {
  std::vector<std::string> changes;
  for (Number& number : numbers_) {
    const auto note = [&](const char* method, const std::string& operand) {
      if (operand.empty()) return;
      changes.push_back(absl::StrCat(std::string(number.field->name), method, operand, ")"));
    };
    VisitModifiers(number.field->type, number.modifiers, [&](const auto& now) {
      note(" Add(", TakeOperand(number.added, now.added(), /*multiplies=*/false));
      note(" Multiply(", TakeOperand(number.factor, now.factor(), /*multiplies=*/true));
      note(" PostAdd(", TakeOperand(number.post_added, now.post_added(), /*multiplies=*/false));
    });
  }
  for (Member& member : members_) {
    const std::string before = std::exchange(member.last, member.Text());
    if (before != member.last) changes.push_back(ChangeText(before, member.last));
  }
  return changes;
}

std::vector<std::string> Ledger::Answers() const {
  std::vector<std::string> answers;
  for (const Number& number : numbers_) {
    VisitModifiers(number.field->type, number.modifiers, [&](const auto& now) {
      answers.push_back(absl::StrCat(std::string(number.field->name), " = ",
                                     FormulaText(number.field->type, now)));
    });
  }
  for (const Member& member : members_) {
    if (member.last != member.first) answers.push_back(member.last);
  }
  return answers;
}

}  // namespace eventbus::detail
