// Compares what was typed with the names that are valid, and quotes it for a message.
#ifndef EVENTBUS_SRC_CONSOLE_WORDS_H_
#define EVENTBUS_SRC_CONSOLE_WORDS_H_

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace eventbus::console {

// Keeps the name that the fewest edits turn the typed word into. Case does not count.
class Nearest {
 public:
  explicit Nearest(std::string_view typed) : typed_(typed) {}

  // `spelling` is one way to type `name`.
  void Consider(std::string_view spelling, std::string_view name);

  const std::string& name() const { return name_; }  // Empty if none is a third alike.

 private:
  std::string_view typed_;
  std::string name_;
  std::size_t edits_ = std::string_view::npos;
};

std::string NearestOf(std::span<const std::string_view> names, std::string_view typed);

bool BeginsAs(std::string_view name, std::string_view typed);  // In either case.

constexpr bool IsAscii(char c) { return static_cast<unsigned char>(c) < 0x80; }
constexpr bool IsQuote(char c) { return c == '"' || c == '\''; }
bool IsInWord(char c);  // A letter of any script, a digit or an underscore.

// A string literal that protobuf's tokenizer reads back.
std::string Literal(std::string_view text);
// Valid UTF-8, cut short if it is long.
std::string Abridged(std::string_view text);
inline std::string Quoted(std::string_view text) { return Literal(Abridged(text)); }

// Text format, with its escaped non-ASCII characters written as themselves.
std::string Legible(std::string_view text);

}  // namespace eventbus::console

#endif  // EVENTBUS_SRC_CONSOLE_WORDS_H_
