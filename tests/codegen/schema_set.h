// Parses schemas as protoc does, in the test's own process.
#ifndef EVENTBUS_TESTS_CODEGEN_SCHEMA_SET_H_
#define EVENTBUS_TESTS_CODEGEN_SCHEMA_SET_H_

#include <map>
#include <string>
#include <utility>

#include "absl/strings/str_split.h"
#include "google/protobuf/compiler/importer.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/io/zero_copy_stream_impl_lite.h"

namespace eventbus::test {

using Texts = std::map<std::string, std::string>;  // By path.

// Finds a schema among the texts, or else in the folders that the build lists in SCHEMA_DIRS.
class SchemaSet : private google::protobuf::compiler::SourceTree {
 public:
  explicit SchemaSet(Texts texts = {}) : texts_(std::move(texts)) {
    for (const auto folder : absl::StrSplit(SCHEMA_DIRS, '|')) {
      disk_.MapPath("", std::string(folder));
    }
  }

  // Null if protoc would refuse it.
  const google::protobuf::FileDescriptor* Import(const std::string& path) {
    return importer_.Import(path);
  }

 private:
#if GOOGLE_PROTOBUF_VERSION >= 4022000
  using Path = absl::string_view;
#else
  using Path = const std::string&;
#endif

  google::protobuf::io::ZeroCopyInputStream* Open(Path path) override {
    const auto found = texts_.find(std::string(path));
    if (found == texts_.end()) return disk_.Open(path);
    return new google::protobuf::io::ArrayInputStream(found->second.data(),
                                                      static_cast<int>(found->second.size()));
  }

  Texts texts_;
  google::protobuf::compiler::DiskSourceTree disk_;
  google::protobuf::compiler::Importer importer_{this, nullptr};
};

}  // namespace eventbus::test

#endif  // EVENTBUS_TESTS_CODEGEN_SCHEMA_SET_H_
