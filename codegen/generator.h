// The plugin as protoc sees it: reads the schemas, checks them, and emits C++ or a catalogue.
#ifndef EVENTBUS_CODEGEN_GENERATOR_H_
#define EVENTBUS_CODEGEN_GENERATOR_H_

#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

#include "google/protobuf/compiler/code_generator.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/descriptor.pb.h"
#include "google/protobuf/stubs/common.h"

namespace eventbus::codegen {

class Generator final : public google::protobuf::compiler::CodeGenerator {
 public:
  using Context = google::protobuf::compiler::GeneratorContext;

  // protoc has no way to pass on a warning, so the lint's go to this stream.
  explicit Generator(std::ostream& warnings) : warnings_(warnings) {}

  // Lists every mistake in `*error`, and then writes nothing.
  bool GenerateAll(const std::vector<const google::protobuf::FileDescriptor*>& descriptors,
                   const std::string& parameter, Context* context,
                   std::string* error) const override;

  bool Generate(const google::protobuf::FileDescriptor* descriptor, const std::string& parameter,
                Context* context, std::string* error) const override {
    return GenerateAll({descriptor}, parameter, context, error);
  }

#if GOOGLE_PROTOBUF_VERSION >= 5027000
  // protoc itself refuses a later edition, and names this one.
  google::protobuf::Edition GetMaximumEdition() const override {
    return google::protobuf::EDITION_2023;
  }
  google::protobuf::Edition GetMinimumEdition() const override {
    return google::protobuf::EDITION_PROTO2;
  }
  std::uint64_t GetSupportedFeatures() const override {
    return FEATURE_PROTO3_OPTIONAL | FEATURE_SUPPORTS_EDITIONS;
  }
#else
  std::uint64_t GetSupportedFeatures() const override { return FEATURE_PROTO3_OPTIONAL; }
#endif

 private:
  std::ostream& warnings_;
};

}  // namespace eventbus::codegen

#endif  // EVENTBUS_CODEGEN_GENERATOR_H_
