#include "codegen/descriptors.h"

#include <cstddef>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace eventbus::codegen {

namespace pb = google::protobuf;

Location ToLocation(const pb::FileDescriptor& file, const pb::SourceLocation& source) {
  return {std::string(file.name()), source.start_line + 1, source.start_column + 1};
}

std::vector<const pb::FileDescriptor*> VisibleFiles(const pb::FileDescriptor& file) {
  std::vector<const pb::FileDescriptor*> files = {&file};
  absl::flat_hash_set<const pb::FileDescriptor*> seen;
  const auto add = [&](const pb::FileDescriptor* imported) {
    if (seen.insert(imported).second) files.push_back(imported);
  };
  for (int i = 0; i < file.dependency_count(); ++i) add(file.dependency(i));
  for (std::size_t next = 1; next < files.size(); ++next) {
    const pb::FileDescriptor& imported = *files[next];
    for (int i = 0; i < imported.public_dependency_count(); ++i) add(imported.public_dependency(i));
  }
  return files;
}

std::string TypeNames::Resolve(absl::string_view name) const {
  if (absl::ConsumePrefix(&name, ".")) return std::string(name);
  const absl::string_view first = name.substr(0, name.find('.'));
  for (std::string scope(file_.package()); !scope.empty();) {
    const std::string found = absl::StrCat(scope, ".", first);
    if (IsType(found) || (first != name && IsPackage(found))) return absl::StrCat(scope, ".", name);
    const std::size_t dot = scope.rfind('.');
    scope.resize(dot == std::string::npos ? 0 : dot);
  }
  return std::string(name);
}

const pb::Descriptor* TypeNames::FindMessage(const std::string& full_name) const {
  const pb::Descriptor* found = file_.pool()->FindMessageTypeByName(full_name);
  return found != nullptr && absl::c_linear_search(visible_, found->file()) ? found : nullptr;
}

bool TypeNames::IsType(const std::string& full_name) const {
  const pb::EnumDescriptor* enumeration = file_.pool()->FindEnumTypeByName(full_name);
  return enumeration != nullptr ? absl::c_linear_search(visible_, enumeration->file())
                                : FindMessage(full_name) != nullptr;
}

bool TypeNames::IsPackage(const std::string& full_name) const {
  return absl::c_any_of(visible_, [&](const pb::FileDescriptor* file) {
    return absl::StartsWith(absl::StrCat(file->package(), "."), full_name + ".");
  });
}

}  // namespace eventbus::codegen
