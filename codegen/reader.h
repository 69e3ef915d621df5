// Turns protobuf's descriptors into declarations. No later pass sees a descriptor.
#ifndef EVENTBUS_CODEGEN_READER_H_
#define EVENTBUS_CODEGEN_READER_H_

#include <vector>

#include "codegen/declarations.h"
#include "codegen/errors.h"
#include "google/protobuf/descriptor.h"

namespace eventbus::codegen {

// Adds to `files` the requested ones and those whose types they use or import publicly; an import
// that only brings some tool's options is passed over. Returns the requested ones.
std::vector<const File*> ReadFiles(
    const std::vector<const google::protobuf::FileDescriptor*>& requested, Files& files,
    Errors& errors);

}  // namespace eventbus::codegen

#endif  // EVENTBUS_CODEGEN_READER_H_
