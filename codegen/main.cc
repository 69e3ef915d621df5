// protoc-gen-eventbus, which protoc runs for --eventbus_out.
#include <iostream>

#include "codegen/generator.h"
#include "google/protobuf/compiler/plugin.h"

int main(int argc, char* argv[]) {
  const eventbus::codegen::Generator generator(std::cerr);
  return google::protobuf::compiler::PluginMain(argc, argv, &generator);
}
