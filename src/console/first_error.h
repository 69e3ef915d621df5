// Keeps the first complaint of protobuf's tokenizer or parser.
#ifndef EVENTBUS_SRC_CONSOLE_FIRST_ERROR_H_
#define EVENTBUS_SRC_CONSOLE_FIRST_ERROR_H_

#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/stubs/common.h>

#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/string_view.h"

namespace eventbus::console {

class FirstError final : public google::protobuf::io::ErrorCollector {
 public:
#if GOOGLE_PROTOBUF_VERSION >= 4022000
  void RecordError(int /*line*/, int at, absl::string_view text) override { Keep(at, text); }
#else
  void AddError(int /*line*/, int at, const std::string& text) override { Keep(at, text); }
#endif

  // Worded as ours are, with no capital and no full stop. Empty if there was none.
  std::string Take() { return std::exchange(message_, {}); }
  int column() const { return column_; }

 private:
  void Keep(int at, absl::string_view text) {
    if (!message_.empty()) return;
    column_ = at;
    message_ = std::string(text);
    message_.front() = absl::ascii_tolower(message_.front());
    if (message_.back() == '.') message_.pop_back();
  }

  std::string message_;
  int column_ = 0;
};

}  // namespace eventbus::console

#endif  // EVENTBUS_SRC_CONSOLE_FIRST_ERROR_H_
