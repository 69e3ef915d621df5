// A typed line as tokens, and the first mistake that anyone has found in it.
#ifndef EVENTBUS_SRC_CONSOLE_LINE_H_
#define EVENTBUS_SRC_CONSOLE_LINE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "eventbus/console.h"

namespace eventbus::console {

struct Token {
  enum class Kind : std::uint8_t { kWord, kTarget, kInteger, kReal, kString, kSymbol };

  std::size_t end() const { return offset + text.size(); }
  std::string Unquoted() const;        // A string's value, and anything else's text.
  std::optional<double> Real() const;  // Of a decimal number. Infinite if it is too large.
  std::string Cited() const;           // For a message.

  Kind kind = Kind::kSymbol;
  std::string_view text{};
  std::size_t offset = 0;
};

class Line {
 public:
  explicit Line(std::string_view typed);
  Line(const Line&) = delete;
  Line& operator=(const Line&) = delete;

  // The first is the event's name. Empty if the line is blank, or is not one line of text.
  std::span<const Token> tokens() const { return tokens_; }
  std::size_t end() const { return tokens_.empty() ? 0 : tokens_.back().end(); }
  bool has_comment() const { return text_.find('#', end()) != std::string::npos; }

  // Returns false. Of several mistakes the leftmost is kept, and of those the first.
  bool Fail(std::size_t offset, std::string_view message, std::string nearest = {});
  const std::optional<Console::Result>& mistake() const { return mistake_; }

 private:
  bool CheckCharacters();
  void Tokenize(std::size_t from);

  std::string_view typed_;
  std::string text_;  // The same, with each byte of an unusual space made a plain one.
  std::vector<Token> tokens_;
  std::optional<Console::Result> mistake_;
};

// Whether a name can be typed as it is, and then ends only at a space.
bool IsBareName(std::string_view name);

}  // namespace eventbus::console

#endif  // EVENTBUS_SRC_CONSOLE_LINE_H_
