// Reads those of a file's services that are contracts.
#ifndef EVENTBUS_CODEGEN_SYSTEM_READER_H_
#define EVENTBUS_CODEGEN_SYSTEM_READER_H_

#include "absl/functional/function_ref.h"
#include "codegen/declarations.h"
#include "codegen/errors.h"
#include "codegen/option_reader.h"
#include "google/protobuf/descriptor.h"

namespace eventbus::codegen {

// Gives a message's declaration, or null for the type of an eventbus option.
using MessageFinder = absl::FunctionRef<const Message*(const google::protobuf::Descriptor&)>;

// A service is a contract if it or an rpc has an eventbus option, or an rpc returns eventbus.Void.
// Any other is some other tool's, and what it mentions is never looked at.
void ReadSystems(const google::protobuf::FileDescriptor& descriptor, OptionReader& options,
                 MessageFinder find, File& file, Errors& errors);

}  // namespace eventbus::codegen

#endif  // EVENTBUS_CODEGEN_SYSTEM_READER_H_
