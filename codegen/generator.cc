#include "codegen/generator.h"

#include <memory>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "codegen/containment.h"
#include "codegen/cpp_text.h"
#include "codegen/emit_header.h"
#include "codegen/emit_source.h"
#include "codegen/errors.h"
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

std::optional<Parameters> ParseParameters(const std::string& text, std::string& error) {
  std::vector<std::pair<std::string, std::string>> pairs;
  pb::compiler::ParseGeneratorParameter(text, &pairs);
  Parameters parameters;
  for (const auto& [name, value] : pairs) {
    if (name == "export_macro" && IsIdentifier(value)) {
      parameters.export_macro = value;
    } else if (name == "export_include" && IsIncludePath(value)) {
      parameters.export_include = value;
    } else {
      error = absl::StrCat("Cannot use the parameter ", StringLiteral(name + "=" + value),
                           ". The parameters are export_macro=NAME and export_include=PATH.");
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
  if (!errors.empty()) {
    *error = errors.Report();
    return false;
  }

  for (const File* file : requested) {
    const Output output(*file);
    Write(*context, OutputPath(*file, ".h"), EmitHeader(output, *parameters));
    Write(*context, OutputPath(*file, ".cc"), EmitSource(output));
  }
  return true;
}

}  // namespace eventbus::codegen
