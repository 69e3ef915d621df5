# The protoc plugin. All but its main is a library, so that tests can run it in their own process.
add_library(eventbus_codegen STATIC
  containment.cc
  cpp_text.cc
  cpp_types.cc
  descriptors.cc
  emit_catalogue.cc
  emit_event.cc
  emit_graph.cc
  emit_header.cc
  emit_members.cc
  emit_model.cc
  emit_source.cc
  emit_system.cc
  flow.cc
  generator.cc
  identifiers.cc
  lint.cc
  markdown.cc
  model_rules.cc
  names.cc
  option_reader.cc
  output.cc
  reader.cc
  rules.cc
  schema_text.cc
  system_reader.cc
  system_rules.cc)
eventbus_set_warnings(eventbus_codegen)
eventbus_compile_by_folder(eventbus_codegen)
target_include_directories(eventbus_codegen
  PUBLIC "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(eventbus_codegen PUBLIC
  protobuf::libprotoc protobuf::libprotobuf absl::flat_hash_map absl::flat_hash_set
  absl::function_ref absl::strings)

add_executable(protoc-gen-eventbus main.cc)
eventbus_set_warnings(protoc-gen-eventbus)
target_link_libraries(protoc-gen-eventbus PRIVATE eventbus_codegen)
