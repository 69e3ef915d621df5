// Reports misuse to the game's handler.
#ifndef EVENTBUS_SRC_CORE_ERRORS_H_
#define EVENTBUS_SRC_CORE_ERRORS_H_

#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "eventbus/detail/compiler.h"
#include "eventbus/error.h"

namespace eventbus::detail {

// For the few mistakes after which nothing is safe.
[[noreturn]] EVENTBUS_API void Abort(std::string_view message);

class Errors {
 public:
  explicit Errors(std::function<void(const Error&)> handler) : handler_(std::move(handler)) {}

  // The handler may throw, or use the bus, so callers leave everything consistent first.
  EVENTBUS_API void Report(Error::Code code, std::string message);

  // For a type whose id another layout or name is using.
  void ReportConflict(std::string_view name_in_use, std::string_view name);

  bool reporting() const { return reporting_; }

 private:
  std::function<void(const Error&)> handler_;
  bool reporting_ = false;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_CORE_ERRORS_H_
