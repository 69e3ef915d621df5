#include "src/console/outline.h"

#include <utf8/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "eventbus/value.h"
#include "src/console/targets.h"
#include "src/console/words.h"

namespace eventbus::console {
namespace {

std::vector<std::string_view> ValueNames(const FieldType& row) {
  if (row.type == ValueType::kBool) return {"true", "false"};
  std::vector<std::string_view> names;
  if (row.enumeration == nullptr) return names;
  for (const EnumValue& value : row.enumeration->values) names.push_back(value.name);
  return names;
}

bool IsBoolean(std::string_view text) {
  constexpr std::string_view kSpellings[] = {"true", "True", "t", "1", "false", "False", "f", "0"};
  return std::ranges::find(kSpellings, text) != std::end(kSpellings);
}

// The parser would make it infinite.
bool Overflows(ValueType type, const Token& token) {
  if (type != ValueType::kFloat && type != ValueType::kDouble) return false;
  const std::optional<double> number = token.Real();
  return number &&
         (std::isinf(*number) || (type == ValueType::kFloat && !Value(*number).Fits<float>()));
}

bool IsThrough(const FormField& base, const FormField& field) {
  return base.is_base && field.level > base.level;
}

std::string TheField(const FieldType& row) { return "the field " + Quoted(row.name); }

}  // namespace

Outline::Outline(Bus& bus, const Form& form, std::span<const Token> tokens, Line& line)
    : bus_(bus),
      tokens_(tokens),
      line_(line),
      frames_{{&form}},
      braced_(!tokens.empty() && tokens.front().text == "{") {
  // Without tabs, the parser's columns are offsets.
  for (const Token& token : tokens) {
    spellings_.push_back(absl::StrReplaceAll(std::string(token.text), {{"\t", "\\t"}}));
  }
  if (braced_) spellings_.front().clear();
  for (std::size_t i = braced_ ? 1 : 0; i < tokens.size(); ++i) {
    if (frames_.empty()) {
      line.Fail(tokens[i].offset, "the event has ended, but " + tokens[i].Cited() + " follows");
      return;
    }
    if (!(frames_.back().field == nullptr ? TakeName(i) : TakeValue(i))) {
      frames_.clear();
      return;
    }
  }
}

void Outline::Finish() {
  if (frames_.size() > (braced_ ? 0 : 1)) {
    line_.Fail(line_.end(), "expected \"}\" before the end of the line");
  } else if (!frames_.empty() && frames_.back().field == nullptr) {
    CheckRequired(line_.end());
  }
}

std::vector<std::string_view> Outline::Expected() const {
  std::vector<std::string_view> names;
  if (frames_.empty()) return names;
  if (const FormField* field = frames_.back().field) {
    return field->form == nullptr ? ValueNames(field->row) : names;
  }
  for (const FormField& field : frames_.back().form->fields) {
    if (RivalOf(field) == nullptr) names.push_back(field.row.name);
  }
  return names;
}

bool Outline::TakeName(std::size_t i) {
  const Token& token = tokens_[i];
  if (token.text == "," || token.text == ";") return true;
  if (token.text == "}" || token.text == ">") return Close(i);
  if (token.kind == Token::Kind::kString && i > 0 && tokens_[i - 1].kind == token.kind) return true;
  Frame& frame = frames_.back();
  const FormField* field = frame.form->Find(token.text);
  if (field == nullptr) {
    Nearest nearest(token.text);
    for (const FormField& each : frame.form->fields) nearest.Consider(each.row.name, each.row.name);
    return line_.Fail(token.offset,
                      token.kind == Token::Kind::kWord
                          ? frame.form->name + " has no field " + token.Cited()
                          : "expected a field of " + frame.form->name + ", not " + token.Cited(),
                      nearest.name());
  }
  if (const FormField* rival = RivalOf(*field)) {
    line_.Fail(token.offset,
               TheField(field->row) + (rival == field ? " is given twice"
                                                      : " cannot go with " + TheField(rival->row)));
  }
  if (std::ranges::count(frame.given, field) == 0) frame.given.push_back(field);
  frame.field = field;
  return true;
}

// A field that was given, and rules this one out: itself, another case of its oneof, or a base
// that is given both in braces and by its fields.
const FormField* Outline::RivalOf(const FormField& field) const {
  for (const FormField* given : frames_.back().given) {
    const bool shares_oneof = !field.row.oneof.empty() && given->row.oneof == field.row.oneof;
    if ((given == &field && !field.repeated()) || shares_oneof || IsThrough(*given, field) ||
        IsThrough(field, *given)) {
      return given;
    }
  }
  return nullptr;
}

bool Outline::TakeValue(std::size_t i) {
  const Token& token = tokens_[i];
  Frame& frame = frames_.back();
  const FormField& field = *frame.field;
  if (token.text == ":" || token.text == "," || token.text == "-") return true;
  if (token.text == "{" || token.text == "<") return field.form != nullptr && Open(i);
  if (token.text == "[" || token.text == "]") {
    frame.in_list = token.text == "[";
    if (!frame.in_list) frame.field = nullptr;
    return field.repeated() || line_.Fail(token.offset, TheField(field.row) + " is not a list");
  }
  if (token.kind == Token::Kind::kSymbol) return false;
  if (field.form == nullptr) {
    CheckSingle(field.row, i);
  } else if (field.row.type != ValueType::kEntity || field.row.shape == Shape::kMap) {
    line_.Fail(token.offset, TheField(field.row) + " takes fields in braces, not " + token.Cited());
  } else if (token.kind != Token::Kind::kTarget) {
    line_.Fail(token.offset,
               TheField(field.row) + " takes an entity, such as @42, not " + token.Cited());
  } else if (const std::optional<Entity> entity = ReadEntity(bus_, token, line_)) {
    spellings_[i] = absl::StrCat("{index:", entity->index(), " generation:", entity->generation(),
                                 " offset:", token.offset, "}");
  }
  EndValue();
  return true;
}

void Outline::CheckSingle(const FieldType& row, std::size_t i) {
  const Token& token = tokens_[i];
  const auto refuse = [&](const std::string& wanted) {
    line_.Fail(token.offset, TheField(row) + " takes " + wanted + ", not " + token.Cited(),
               NearestOf(ValueNames(row), token.Unquoted()));
  };
  if (const EnumType* type = row.enumeration) {
    const auto value = std::ranges::find(type->values, token.text, &EnumValue::name);
    if (value != type->values.end() && tokens_[i - 1].text != "-") {
      spellings_[i] = absl::StrCat(value->number);
    } else if (token.kind != Token::Kind::kInteger) {
      refuse("a value of " + std::string(type->name));
    }
  } else if (row.type == ValueType::kBool) {
    if (!IsBoolean(token.text)) refuse("true or false");
  } else if (row.type == ValueType::kString || row.type == ValueType::kBytes) {
    token.kind == Token::Kind::kString ? CheckText(row, i) : refuse("text in straight quotes");
  } else if (token.kind == Token::Kind::kTarget || !std::ranges::all_of(token.text, IsAscii)) {
    refuse("a number");
  } else if (Overflows(row.type, token)) {
    line_.Fail(token.offset, Abridged(token.text) + " is too large for " + TheField(row));
  }
}

// The wire would refuse it later, far from where it was typed.
void Outline::CheckText(const FieldType& row, std::size_t i) {
  if (row.type == ValueType::kBytes || tokens_[i - 1].kind == Token::Kind::kString) return;
  std::string text;
  for (const Token& token : tokens_.subspan(i)) {  // Adjacent strings are one.
    if (token.kind != Token::Kind::kString) break;
    text += token.Unquoted();
  }
  if (!utf8::is_valid(text.begin(), text.end())) {
    line_.Fail(tokens_[i].offset, TheField(row) + " takes UTF-8, which these escapes are not");
  }
}

bool Outline::Open(std::size_t i) {
  if (frames_.size() > Console::kMaxNesting) {
    return line_.Fail(tokens_[i].offset, absl::StrCat("messages are nested more than ",
                                                      Console::kMaxNesting, " deep"));
  }
  const FormField& field = *frames_.back().field;
  if (field.row.type == ValueType::kEntity && field.row.shape != Shape::kMap) {
    absl::StrAppend(&spellings_[i], "offset:", tokens_[i].offset);
  }
  frames_.push_back({field.form});
  return true;
}

bool Outline::Close(std::size_t i) {
  const Token& token = tokens_[i];
  if (frames_.size() == 1) {
    if (!braced_ || token.text != "}") {
      return line_.Fail(token.offset, token.Cited() + " closes nothing");
    }
    spellings_[i].clear();
  }
  CheckRequired(token.offset);
  frames_.pop_back();
  if (!frames_.empty()) EndValue();
  return true;
}

void Outline::CheckRequired(std::size_t offset) {
  const Frame& frame = frames_.back();
  for (const FormField& field : frame.form->fields) {
    if (field.row.presence == Presence::kRequired && !field.is_base && RivalOf(field) == nullptr) {
      line_.Fail(offset, frame.form->name + " requires " + TheField(field.row));
    }
  }
}

void Outline::EndValue() {
  if (!frames_.back().in_list) frames_.back().field = nullptr;
}

}  // namespace eventbus::console
