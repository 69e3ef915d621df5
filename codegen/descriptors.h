// What the readers ask of protobuf's descriptors: places, comments, and what a name refers to.
#ifndef EVENTBUS_CODEGEN_DESCRIPTORS_H_
#define EVENTBUS_CODEGEN_DESCRIPTORS_H_

#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "codegen/declarations.h"
#include "google/protobuf/descriptor.h"

namespace eventbus::codegen {

Location ToLocation(const google::protobuf::FileDescriptor& file,
                    const google::protobuf::SourceLocation& source);

template <class Descriptor>
void Declare(const Descriptor& descriptor, const google::protobuf::FileDescriptor& file,
             Declaration& out) {
  google::protobuf::SourceLocation source{};
  if (!descriptor.GetSourceLocation(&source)) source = {};  // A descriptor set may have none.
  out.name = std::string(descriptor.name());
  out.full_name = std::string(descriptor.full_name());
  out.location = ToLocation(file, source);
  out.comment = source.leading_comments + source.trailing_comments;
}

// The file, its imports, and whatever those import publicly.
std::vector<const google::protobuf::FileDescriptor*> VisibleFiles(
    const google::protobuf::FileDescriptor& file);

// Looks up the names that stand in a file's options, as protobuf looks up the type of a field.
class TypeNames {
 public:
  explicit TypeNames(const google::protobuf::FileDescriptor& file)
      : file_(file), visible_(VisibleFiles(file)) {}

  // The full name that `name` stands for, whether or not anything has it: the innermost package
  // that has its first part decides.
  std::string Resolve(absl::string_view name) const;

  // Null unless the file can see such a message.
  const google::protobuf::Descriptor* FindMessage(const std::string& full_name) const;

 private:
  bool IsType(const std::string& full_name) const;
  bool IsPackage(const std::string& full_name) const;

  const google::protobuf::FileDescriptor& file_;
  std::vector<const google::protobuf::FileDescriptor*> visible_;
};

}  // namespace eventbus::codegen

#endif  // EVENTBUS_CODEGEN_DESCRIPTORS_H_
