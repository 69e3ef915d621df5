// What the header and the source of one schema have in common.
#ifndef EVENTBUS_CODEGEN_OUTPUT_H_
#define EVENTBUS_CODEGEN_OUTPUT_H_

#include <set>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "codegen/declarations.h"

namespace eventbus::codegen {

// The plugin's parameters.
struct Parameters {
  std::string export_macro;
  std::string export_include;
  std::string catalogue;  // The path to write it to, in place of any C++.
  std::string lint;       // The severity of its findings, or empty for no lint.

  std::string ExportPrefix() const { return export_macro.empty() ? "" : export_macro + " "; }
};

// Types to define, in an order that compiles.
struct Definitions {
  std::vector<const Enum*> enums;
  std::vector<const Cluster*> clusters;
  std::vector<const Message*> messages;  // Those of the clusters.
};

// The contents of one generated header and source.
struct Output {
  explicit Output(const File& generated);

  const File& file;
  Definitions own;
  Definitions well_known;        // Those of protobuf's own types that the file's fields need.
  std::set<std::string> macros;  // The names in the generated code that may also be macros.
};

// "a/b.proto" and ".h" give "a/b.eventbus.h".
std::string OutputPath(const File& file, absl::string_view extension);

// The comment that opens a generated file.
std::string Banner(const File& file);

// `code` in the file's namespace.
std::string InNamespace(const File& file, absl::string_view code);

// `code`, which defines one `part` of `type`. Many files of one translation unit may do that for a
// well-known type, so there it has a guard.
std::string Once(const Type& type, absl::string_view part, const std::string& code);

// `code`, with these macros suspended.
std::string WithoutMacros(const std::set<std::string>& names, absl::string_view code);

// `code`, with the output's macros suspended and the warnings that do not apply to it silenced.
std::string Shielded(const Output& output, absl::string_view code);

}  // namespace eventbus::codegen

#endif  // EVENTBUS_CODEGEN_OUTPUT_H_
