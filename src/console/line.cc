#include "src/console/line.h"

#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <utf8/unchecked.h>

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "src/console/first_error.h"
#include "src/console/words.h"

namespace eventbus::console {
namespace {

using google::protobuf::io::Tokenizer;

constexpr std::string_view kBom = "\xef\xbb\xbf";
constexpr std::string_view kSpaces = " \t\v\f\r\n";
constexpr std::string_view kAfterName = " \t\v\f\r\n@{\"";

// Pasted text brings a BOM, and no-break, narrow, zero-width and ideographic spaces.
std::string WithPlainSpaces(std::string_view typed) {
  constexpr std::string_view kUnusual[] = {kBom, "\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x8b",
                                           "\xe3\x80\x80"};
  std::string text(typed);
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (quote != 0) {
      if (text[i] == quote) quote = 0;
      if (text[i] == '\\') ++i;
    } else if (text[i] == '"' || (text[i] == '\'' && (i == 0 || !IsInWord(text[i - 1])))) {
      quote = text[i];
    } else if (!IsAscii(text[i])) {
      for (const std::string_view space : kUnusual) {
        if (typed.substr(i).starts_with(space)) text.replace(i, space.size(), space.size(), ' ');
      }
    }
  }
  return text;
}

bool IsInTarget(char c) { return IsInWord(c) || c == ':' || c == '.' || c == '-'; }

// Our token that begins with protobuf's `first`, in `text`. Targets and non-ASCII words are longer.
Token Widen(const Tokenizer::Token& first, std::string_view text, std::size_t offset) {
  const std::string_view rest = text.substr(offset);
  const auto spanning = [&](Token::Kind kind, bool (*belongs)(char)) {
    return Token{
        kind, {rest.begin(), std::find_if_not(rest.begin() + 1, rest.end(), belongs)}, offset};
  };
  if (rest.front() == '@') return spanning(Token::Kind::kTarget, IsInTarget);
  if (first.type == Tokenizer::TYPE_IDENTIFIER || !IsAscii(rest.front())) {
    return spanning(Token::Kind::kWord, IsInWord);
  }
  Token token{.text = rest.substr(0, first.text.size()), .offset = offset};
  if (first.type == Tokenizer::TYPE_INTEGER) token.kind = Token::Kind::kInteger;
  if (first.type == Tokenizer::TYPE_FLOAT) token.kind = Token::Kind::kReal;
  if (first.type == Tokenizer::TYPE_STRING) token.kind = Token::Kind::kString;
  return token;
}

}  // namespace

std::string Token::Unquoted() const {
  std::string value(text);
  if (kind == Kind::kString) Tokenizer::ParseString(std::string(text), &value);
  return value;
}

std::optional<double> Token::Real() const {
  double number = 0;
  const std::string digits(text.substr(0, text.find_last_not_of("fF") + 1));
  const bool is_number = kind == Kind::kInteger || kind == Kind::kReal;
  return is_number && absl::SimpleAtod(digits, &number) ? std::optional(number) : std::nullopt;
}

std::string Token::Cited() const { return kind == Kind::kString ? Abridged(text) : Quoted(text); }

bool IsBareName(std::string_view name) {
  const auto is_control = [](char c) { return absl::ascii_iscntrl(c); };
  return !name.empty() && name.find_first_of(kAfterName) == std::string_view::npos &&
         name.front() != '#' && name.front() != '\'' && std::ranges::none_of(name, is_control);
}

Line::Line(std::string_view typed) : typed_(typed) {
  if (!CheckCharacters()) return;
  text_ = WithPlainSpaces(typed);
  text_.erase(text_.find_last_not_of(kSpaces) + 1);
  const std::size_t begin = text_.find_first_not_of(kSpaces);
  if (begin == std::string::npos) return;
  if (const std::size_t next = text_.find_first_of("\r\n", begin); next != std::string::npos) {
    Fail(next, "another line follows; run each line by itself");
    return;
  }
  const std::string_view rest = std::string_view(text_).substr(begin);
  const std::string_view name = rest.substr(0, rest.find_first_of(kAfterName));
  if (IsBareName(name)) tokens_.push_back({Token::Kind::kWord, name, begin});
  Tokenize(std::max(begin, end()));
}

bool Line::CheckCharacters() {
  const std::string_view allowed = typed_.substr(0, Console::kMaxLineBytes);
  const std::size_t valid = utf8::find_invalid(allowed.begin(), allowed.end()) - allowed.begin();
  if (typed_.size() > allowed.size()) {
    return Fail(valid, absl::StrCat("the line is longer than ", allowed.size(), " bytes"));
  }
  if (valid < typed_.size()) return Fail(valid, "the line is not UTF-8");
  const auto control = std::ranges::find_if(
      typed_, [](char c) { return absl::ascii_iscntrl(c) && !absl::ascii_isspace(c); });
  return control == typed_.end() ||
         Fail(control - typed_.begin(), "unexpected control character " + Literal({&*control, 1}));
}

void Line::Tokenize(std::size_t from) {
  google::protobuf::io::ArrayInputStream input(text_.data() + from,
                                               static_cast<int>(text_.size() - from));
  FirstError error;
  Tokenizer tokenizer(&input, &error);
  tokenizer.set_comment_style(Tokenizer::SH_COMMENT_STYLE);
  tokenizer.set_allow_f_after_float(true);
  while (tokenizer.Next()) {
    // The tokenizer's own columns take a tab for up to eight.
    const std::size_t offset = text_.find(tokenizer.current().text, from);
    from = offset + tokenizer.current().text.size();
    const std::string complaint = error.Take();
    if (offset < end()) continue;
    const Token& token = tokens_.emplace_back(Widen(tokenizer.current(), text_, offset));
    if (!complaint.empty() && token.kind != Token::Kind::kWord) Fail(offset, complaint);
  }
}

bool Line::Fail(std::size_t offset, std::string_view message, std::string nearest) {
  if (mistake_ && mistake_->offset <= offset) return false;
  std::string_view before = typed_.substr(0, offset);
  before.remove_prefix(before.find_last_of("\r\n") + 1);
  if (before.starts_with(kBom)) before.remove_prefix(kBom.size());
  const std::size_t column = utf8::unchecked::distance(before.begin(), before.end()) + 1;
  std::string text = absl::StrCat("column ", column, ": ", std::string(message));
  if (!nearest.empty()) text += "; did you mean " + Literal(nearest) + "?";
  mistake_ = {Console::Status::kMistake, std::move(text), offset, column, std::move(nearest)};
  return false;
}

}  // namespace eventbus::console
