// Collects the mistakes in a set of schemas, or the lint's findings.
#ifndef EVENTBUS_CODEGEN_ERRORS_H_
#define EVENTBUS_CODEGEN_ERRORS_H_

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/string_view.h"
#include "codegen/declarations.h"

namespace eventbus::codegen {

inline std::string ToString(const Location& location) {
  return absl::StrCat(location.file, ":", location.line, ":", location.column);
}

class Errors {
 public:
  void Add(const Location& location, absl::string_view cause, absl::string_view remedy) {
    errors_.emplace(location, absl::StrCat(cause, ". ", remedy, "."));
  }

  // The cause continues a sentence that begins with the declaration's name.
  void Add(const Declaration& subject, absl::string_view cause, absl::string_view remedy) {
    Add(subject.location, absl::StrCat(subject.full_name, " ", cause), remedy);
  }

  bool empty() const { return errors_.empty(); }

  // One line for each, in order of place. `severity` is "error" or "warning".
  std::vector<std::string> Lines(absl::string_view severity) const {
    std::vector<std::string> lines;
    lines.reserve(errors_.size());
    for (const auto& [location, text] : errors_) {
      lines.push_back(absl::StrCat(ToString(location), ": ", severity, ": ", text));
    }
    return lines;
  }

  // protoc puts a prefix before the first line, so the errors start on the second, where an editor
  // can follow them.
  std::string Report() const {
    return absl::StrCat(errors_.size(), errors_.size() == 1 ? " error\n" : " errors\n",
                        absl::StrJoin(Lines("error"), "\n"));
  }

 private:
  std::set<std::pair<Location, std::string>> errors_;
};

}  // namespace eventbus::codegen

#endif  // EVENTBUS_CODEGEN_ERRORS_H_
