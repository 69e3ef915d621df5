// Reads the options of eventbus/options.proto from one file's descriptors.
#ifndef EVENTBUS_CODEGEN_OPTION_READER_H_
#define EVENTBUS_CODEGEN_OPTION_READER_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "codegen/declarations.h"
#include "codegen/errors.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/dynamic_message.h"

namespace eventbus::codegen {

// The plugin does not link the compiled options, because protobuf would then take any tool's option
// with the same number for ours. An option is ours only in a file that can see our declaration.
class OptionReader {
 public:
  OptionReader(const google::protobuf::FileDescriptor& file, Errors& errors);

  // Each needs the location of its second argument to be set.
  void Read(const google::protobuf::FileDescriptor& descriptor, File& file);
  void Read(const google::protobuf::Descriptor& descriptor, Message& message);
  void Read(const google::protobuf::FieldDescriptor& descriptor, Field& field);

  // Each gives nothing where the option is not set.
  std::optional<std::vector<std::string>> ReadSends(
      const google::protobuf::ServiceDescriptor& descriptor, const Location& where);
  std::optional<ListenerOptions> ReadListener(const google::protobuf::MethodDescriptor& descriptor,
                                              const Location& where);

 private:
  // The value of the extension called `name`, or null where `options` does not set it.
  std::unique_ptr<google::protobuf::Message> Find(const google::protobuf::Message& options,
                                                  const std::string& name, const Location& where);

  std::vector<const google::protobuf::FieldDescriptor*> visible_extensions_;
  google::protobuf::DynamicMessageFactory factory_;
  Errors& errors_;
};

}  // namespace eventbus::codegen

#endif  // EVENTBUS_CODEGEN_OPTION_READER_H_
