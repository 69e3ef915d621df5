// Which words cannot be used as they are in generated C++.
#ifndef EVENTBUS_CODEGEN_IDENTIFIERS_H_
#define EVENTBUS_CODEGEN_IDENTIFIERS_H_

#include <string>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"

namespace eventbus::codegen {

// `kWords` has white space between its words.
template <const char* kWords>
bool IsOneOf(absl::string_view name) {
  static const absl::flat_hash_set<absl::string_view> words =
      absl::StrSplit(kWords, absl::ByAnyChar(" \n"), absl::SkipEmpty());
  return words.contains(name);
}

// The one escape rule: a keyword, a macro of the standard library, or a name that is `reserved`
// where it stands gains a trailing underscore.
std::string Escape(absl::string_view name, bool reserved = false);

// Declared by the C library or POSIX, so that no namespace or type in global scope can have it.
bool IsGlobalName(absl::string_view name);

// Known to be a macro in some platform's headers, such as <windows.h>.
bool IsPlatformMacro(absl::string_view name);

// That, or spelled as macros are. Generated code suspends any macro with such a name.
bool MayBeMacro(absl::string_view name);

// "hit_points" and "hit-points" give "HitPoints".
std::string CamelCase(absl::string_view name);

}  // namespace eventbus::codegen

#endif  // EVENTBUS_CODEGEN_IDENTIFIERS_H_
