#include "codegen/generator.h"

#include <memory>
#include <optional>
#include <ostream>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "codegen/containment.h"
#include "codegen/cpp_text.h"
#include "codegen/emit_catalogue.h"
#include "codegen/emit_header.h"
#include "codegen/emit_source.h"
#include "codegen/errors.h"
#include "codegen/flow.h"
#include "codegen/lint.h"
#include "codegen/names.h"
#include "codegen/output.h"
#include "codegen/reader.h"
#include "codegen/rules.h"
#include "codegen/system_rules.h"
#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/io/zero_copy_stream.h"

namespace eventbus::codegen {
namespace {

namespace pb = google::protobuf;

bool StaysInOutputFolder(const std::string& path) {
  return IsIncludePath(path) && !path.starts_with('/') && !path.ends_with('/') &&
         !absl::StrContains("/" + path + "/", "/../");
}

std::optional<Parameters> ParseParameters(const std::string& text, std::string& error) {
  std::vector<std::pair<std::string, std::string>> pairs;
  pb::compiler::ParseGeneratorParameter(text, &pairs);
  Parameters parameters;
  for (const auto& [name, value] : pairs) {
    if (name == "export_macro" && IsIdentifier(value)) {
      parameters.export_macro = value;
    } else if (name == "export_include" && IsIncludePath(value)) {
      parameters.export_include = value;
    } else if (name == "catalogue" && StaysInOutputFolder(value)) {
      parameters.catalogue = value;
    } else if (name == "lint" && (value.empty() || value == "warning" || value == "error")) {
      parameters.lint = value.empty() ? "warning" : value;
    } else {
      error = absl::StrCat(
          "Cannot use the parameter ", StringLiteral(name + "=" + value),
          ". The parameters are export_macro=NAME, export_include=PATH, "
          "catalogue=PATH (within the output folder), and lint=warning or lint=error.");
      return std::nullopt;
    }
  }
  return parameters;
}

void Write(Generator::Context& context, const std::string& path, const std::string& text) {
  const std::unique_ptr<pb::io::ZeroCopyOutputStream> stream(context.Open(path));
  pb::io::CodedOutputStream(stream.get()).WriteString(text);
}

}  // namespace

bool Generator::GenerateAll(const std::vector<const pb::FileDescriptor*>& descriptors,
                            const std::string& parameter, Context* context,
                            std::string* error) const {
  const std::optional<Parameters> parameters = ParseParameters(parameter, *error);
  if (!parameters) return false;

  Files files;
  Errors errors;
  const std::vector<const File*> requested = ReadFiles(descriptors, files, errors);
  AnalyzeContainment(files);
  CheckRules(files, errors);
  AssignNames(files, errors);
  CheckSystems(files, errors);
  if (errors.empty() && !parameters->lint.empty()) {
    Errors findings;
    Lint(requested, parameters->lint == "error" ? errors : findings);
    for (const std::string& line : findings.Lines("warning")) warnings_ << line << '\n';
  }
  if (!errors.empty()) {
    *error = errors.Report();
    return false;
  }

  if (!parameters->catalogue.empty()) {
    Write(*context, parameters->catalogue, EmitCatalogue(Flow(requested)));
    return true;
  }
  for (const File* file : requested) {
    const Output output(*file);
    Write(*context, OutputPath(*file, ".h"), EmitHeader(output, *parameters));
    Write(*context, OutputPath(*file, ".cc"), EmitSource(output));
  }
  return true;
}

}  // namespace eventbus::codegen
