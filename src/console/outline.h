// Follows a line's tokens through an event's forms, and so knows which names are valid where.
//
// Syntax and values are left to protobuf's parser. An outline adds what that cannot: the nearest
// name, completion, and a spelling that it understands for `@42` and for an enum's names.
#ifndef EVENTBUS_SRC_CONSOLE_OUTLINE_H_
#define EVENTBUS_SRC_CONSOLE_OUTLINE_H_

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "eventbus/bus.h"
#include "src/console/forms.h"
#include "src/console/line.h"

namespace eventbus::console {

class Outline {
 public:
  // Goes on past a mistake where it can, for the sake of completion.
  Outline(Bus& bus, const Form& form, std::span<const Token> tokens, Line& line);

  // The tokens were the whole line.
  void Finish();

  // The fields or values that may come next.
  std::vector<std::string_view> Expected() const;

  // What the parser is to read for each token. An entity in braces gains its `offset`, for the
  // message should it prove not to exist.
  std::span<const std::string> spellings() const { return spellings_; }

 private:
  struct Frame {
    const Form* form;
    std::vector<const FormField*> given{};
    const FormField* field = nullptr;  // Whose value comes next.
    bool in_list = false;
  };

  // These return false where there is no telling what the following tokens belong to.
  bool TakeName(std::size_t i);
  bool TakeValue(std::size_t i);
  bool Open(std::size_t i);
  bool Close(std::size_t i);

  void CheckSingle(const FieldType& row, std::size_t i);
  void CheckText(const FieldType& row, std::size_t i);
  void CheckRequired(std::size_t offset);
  void EndValue();
  const FormField* RivalOf(const FormField& field) const;

  Bus& bus_;
  std::span<const Token> tokens_;
  Line& line_;
  std::vector<std::string> spellings_;
  std::vector<Frame> frames_;  // Empty once it has lost its way, or the event's own brace closed.
  bool braced_;                // As in `Event { ... }`, which is how events print.
};

}  // namespace eventbus::console

#endif  // EVENTBUS_SRC_CONSOLE_OUTLINE_H_
