# For the tests and benchmarks that set the codec beside libprotobuf. Nothing here is installed.

# eventbus_add_protobuf_library(<name> <schema>...)
#
# Adds a static library of what `protoc --cpp_out` makes of the schemas, which are named from the
# repository's root, and of eventbus/options.proto.
function(eventbus_add_protobuf_library name)
  set(out "${CMAKE_CURRENT_BINARY_DIR}/${name}.pb")
  list(TRANSFORM ARGN PREPEND "${PROJECT_SOURCE_DIR}/" OUTPUT_VARIABLE inputs)
  set(schemas eventbus/options.proto ${ARGN})
  list(TRANSFORM schemas REPLACE "(.+)\\.proto" "${out}/\\1.pb.cc" OUTPUT_VARIABLE sources)
  list(TRANSFORM schemas REPLACE "(.+)\\.proto" "${out}/\\1.pb.h" OUTPUT_VARIABLE headers)
  file(MAKE_DIRECTORY "${out}")
  add_custom_command(
    OUTPUT ${sources} ${headers}
    COMMAND protobuf::protoc "--cpp_out=${out}" "-I${PROJECT_SOURCE_DIR}/proto"
            "-I${PROJECT_SOURCE_DIR}" ${schemas}
    DEPENDS ${inputs} "${PROJECT_SOURCE_DIR}/proto/eventbus/options.proto"
    VERBATIM)
  add_library(${name} STATIC ${sources} ${headers})
  target_compile_features(${name} PUBLIC cxx_std_20)
  target_include_directories(${name} SYSTEM PUBLIC "${out}")
  target_link_libraries(${name} PUBLIC protobuf::libprotobuf)
endfunction()
