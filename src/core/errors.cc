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

void Errors::ReportConflict(std::string_view name_in_use, std::string_view name) {
  Report(Error::Code::kTypeConflict,
         std::string(name_in_use) +
             (name_in_use == name
                  ? " is in use with two different layouts; build every module from the same schema"
                  : " and " + std::string(name) + " have the same id; rename one of them"));
}

}  // namespace eventbus::detail
