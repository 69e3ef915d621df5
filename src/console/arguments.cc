#include "src/console/arguments.h"

#include <google/protobuf/io/tokenizer.h>

#include <cmath>
#include <cstdint>
#include <limits>

#include "absl/strings/str_cat.h"
#include "src/console/targets.h"
#include "src/console/words.h"

namespace eventbus::console {
namespace {

std::optional<Value> ReadNumber(const Token& token, bool negative, Line& line) {
  using google::protobuf::io::Tokenizer;
  using Reals = std::numeric_limits<double>;
  const std::string text(token.text);
  const double sign = negative ? -1 : 1;
  if (text == "inf") return sign * Reals::infinity();
  if (text == "nan") return Reals::quiet_NaN();
  if (token.kind != Token::Kind::kInteger && token.kind != Token::Kind::kReal) {
    line.Fail(
        token.offset,
        token.Cited() + " is not a number, true, false, an @entity or text in straight quotes");
    return std::nullopt;
  }
  const double real = token.Real().value_or(0);
  if (token.kind == Token::Kind::kReal && std::isfinite(real)) return sign * real;
  constexpr std::uint64_t kSignBit = std::uint64_t{1} << 63;
  std::uint64_t size = 0;
  if (token.kind == Token::Kind::kReal ||
      !Tokenizer::ParseInteger(text, negative ? kSignBit : ~std::uint64_t{0}, &size)) {
    line.Fail(token.offset, "the number " + Abridged(text) + " does not fit in 64 bits");
    return std::nullopt;
  }
  if (!negative && size >= kSignBit) return size;
  return static_cast<std::int64_t>(negative ? 0 - size : size);
}

}  // namespace

ArgumentList::ArgumentList(Bus& bus, std::span<const Token> tokens, Line& line) {
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].text == ",") continue;
    const bool negative = tokens[i].text == "-" && i + 1 < tokens.size();
    const Token& token = tokens[negative ? ++i : i];
    const std::optional<Value> value =
        negative ? ReadNumber(token, negative, line) : Read(bus, token, line);
    if (!value) return;
    values_.push_back(*value);
    // An integer is shown by value, since protobuf reads 025 as octal.
    const std::optional<std::int64_t> integer = value->As<std::int64_t>();
    text_ +=
        integer ? absl::StrCat(" ", *integer) : (negative ? " -" : " ") + std::string(token.text);
  }
}

std::optional<Value> ArgumentList::Read(Bus& bus, const Token& token, Line& line) {
  if (token.kind == Token::Kind::kString) return strings_.emplace_back(token.Unquoted());
  if (token.kind == Token::Kind::kTarget) return ReadEntity(bus, token, line);
  if (token.text == "true" || token.text == "false") return token.text == "true";
  return ReadNumber(token, /*negative=*/false, line);
}

}  // namespace eventbus::console
