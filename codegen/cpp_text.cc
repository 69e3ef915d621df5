#include "codegen/cpp_text.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <locale>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace eventbus::codegen {
namespace {

bool IsWordCharacter(char c) { return absl::ascii_isalnum(c) || c == '_'; }

bool IsUtf8(absl::string_view text) {
  using Decoder = std::codecvt<char32_t, char8_t, std::mbstate_t>;
  const std::u8string bytes(text.begin(), text.end());
  std::mbstate_t state{};
  return std::use_facet<Decoder>(std::locale::classic())
             .length(state, bytes.data(), bytes.data() + bytes.size(), bytes.size()) ==
         std::ssize(bytes);
}

std::string CommentLine(absl::string_view text) {
  std::string line = VisibleText(text);
  // A final backslash, or its trigraph, would pull the next line of code into the comment.
  if (line.ends_with('\\') || line.ends_with("?\?/")) line += " //";
  return line.empty() || line.starts_with(' ') ? line : " " + line;
}

// The shortest digits that read back as the same value.
template <class Real>
std::string RealLiteral(Real value, absl::string_view type, absl::string_view suffix) {
  const std::string limits = absl::StrCat("std::numeric_limits<", type, ">::");
  if (std::isnan(value)) return limits + "quiet_NaN()";
  if (std::isinf(value)) return absl::StrCat(value < 0 ? "-" : "", limits, "infinity()");
  char buffer[32];
  const std::string digits(buffer, std::to_chars(buffer, std::end(buffer), value).ptr);
  return absl::StrCat(digits, digits.find_first_of(".e") == digits.npos ? ".0" : "", suffix);
}

struct LiteralWriter {
  ValueType type;

  std::string operator()(std::monostate /*zero*/) const { return ""; }
  std::string operator()(std::int64_t value) const {
    // The lowest value's digits, before the minus applies, are too large for a signed literal.
    return value == INT64_MIN ? absl::StrCat(value + 1, " - 1") : absl::StrCat(value);
  }
  std::string operator()(std::uint64_t value) const {
    return type == ValueType::kBool ? "true" : absl::StrCat(value, "u");
  }
  std::string operator()(double value) const {
    return type == ValueType::kFloat ? RealLiteral(static_cast<float>(value), "float", "f")
                                     : codegen::RealLiteral(value);
  }
  std::string operator()(const std::string& text) const {
    return absl::StrCat("std::string_view(", StringLiteral(text), ", ", text.size(), ")");
  }
};

}  // namespace

std::string VisibleText(absl::string_view text) {
  // These change the direction of text, so that code can look like a comment. Compilers warn.
  std::string line = absl::StrReplaceAll(text, {{"\u202A", ""},
                                                {"\u202B", ""},
                                                {"\u202C", ""},
                                                {"\u202D", ""},
                                                {"\u202E", ""},
                                                {"\u2066", ""},
                                                {"\u2067", ""},
                                                {"\u2068", ""},
                                                {"\u2069", ""}});
  if (!IsUtf8(line)) line = absl::CHexEscape(absl::StripTrailingAsciiWhitespace(line));
  std::ranges::replace_if(line, [](char c) { return absl::ascii_iscntrl(c); }, ' ');
  absl::StripTrailingAsciiWhitespace(&line);
  return line;
}

std::string Comment(absl::string_view text, absl::string_view indent) {
  std::string comment;
  text = absl::StripTrailingAsciiWhitespace(text);
  if (text.empty()) return comment;
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    const std::string safe = CommentLine(line);
    if (!safe.empty() || !comment.empty()) absl::StrAppend(&comment, indent, "//", safe, "\n");
  }
  return comment;
}

std::string HexLiteral(std::uint64_t value) {
  return absl::StrCat("0x", absl::Hex(value, absl::kZeroPad16));
}

std::string StringLiteral(absl::string_view text) {
  // An escaped question mark cannot be part of a trigraph.
  return absl::StrCat("\"", absl::StrReplaceAll(absl::CEscape(text), {{"?", "\\?"}}), "\"");
}

std::string RealLiteral(double value) { return RealLiteral(value, "double", ""); }

std::string Literal(const Constant& value, ValueType type) {
  return std::visit(LiteralWriter{type}, value);
}

bool IsIdentifier(absl::string_view text) {
  return !text.empty() && !absl::ascii_isdigit(text[0]) && absl::c_all_of(text, IsWordCharacter);
}

bool IsTypeName(absl::string_view text) {
  const absl::string_view name = text.substr(0, text.find('<'));
  const absl::string_view arguments = text.substr(name.size());
  const std::vector<absl::string_view> parts = absl::StrSplit(absl::StripPrefix(name, "::"), "::");
  return absl::c_all_of(parts, IsIdentifier) &&
         absl::c_count(arguments, '<') == absl::c_count(arguments, '>') &&
         absl::c_all_of(arguments,
                        [](char c) { return IsWordCharacter(c) || absl::StrContains("<>:, ", c); });
}

bool IsIncludePath(absl::string_view text) {
  return !text.empty() && !absl::StrContains(text, "??") && absl::c_none_of(text, [](char c) {
    return absl::ascii_iscntrl(c) || absl::StrContains("\"\\<>", c);
  });
}

}  // namespace eventbus::codegen
