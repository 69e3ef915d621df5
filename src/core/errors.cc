#include "src/core/errors.h"

#include <cstdio>
#include <cstdlib>

#include "src/core/scoped_value.h"

namespace eventbus::detail {
namespace {

void Print(std::string_view message) {
  static_cast<void>(
      std::fprintf(stderr, "eventbus: %.*s\n", static_cast<int>(message.size()), message.data()));
}

}  // namespace

void Abort(std::string_view message) {
  Print(message);
  std::abort();
}

void Errors::Report(Error::Code code, std::string message) {
  if (!handler_ || reporting_) {
    Print(message);
    return;
  }
  const ScopedValue reporting(reporting_, true);
  handler_(Error(code, std::move(message)));
}

}  // namespace eventbus::detail
