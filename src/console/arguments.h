// Reads the arguments of a named event.
#ifndef EVENTBUS_SRC_CONSOLE_ARGUMENTS_H_
#define EVENTBUS_SRC_CONSOLE_ARGUMENTS_H_

#include <deque>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "eventbus/arguments.h"
#include "eventbus/bus.h"
#include "src/console/line.h"

namespace eventbus::console {

class ArgumentList {
 public:
  // Stops at a mistake.
  ArgumentList(Bus& bus, std::span<const Token> tokens, Line& line);
  ArgumentList(const ArgumentList&) = delete;
  ArgumentList& operator=(const ArgumentList&) = delete;

  Arguments values() const { return values_; }
  const std::string& text() const { return text_; }  // Each after a space.

 private:
  std::optional<Value> Read(Bus& bus, const Token& token, Line& line);

  std::vector<Value> values_;
  std::deque<std::string> strings_;  // What the values show.
  std::string text_;
};

}  // namespace eventbus::console

#endif  // EVENTBUS_SRC_CONSOLE_ARGUMENTS_H_
