# The plugin, and the code that it generates.
set(EVENTBUS_RANDOM_SCHEMA_SEED 1 CACHE STRING "The seed of the random schemas that tests compile")
mark_as_advanced(EVENTBUS_RANDOM_SCHEMA_SEED)
find_package(glm CONFIG REQUIRED)

set(schemas "${CMAKE_CURRENT_SOURCE_DIR}/schemas")
set(here "${CMAKE_CURRENT_BINARY_DIR}")
set(protobuf_dirs "$<TARGET_PROPERTY:protobuf::libprotobuf,INTERFACE_INCLUDE_DIRECTORIES>")
set(import_dirs "${schemas}" "${here}" "${PROJECT_SOURCE_DIR}/proto" "${protobuf_dirs}")

add_executable(random_schemas random_schemas.cc)
eventbus_set_warnings(random_schemas)
target_link_libraries(random_schemas PRIVATE absl::strings)
set(random "${here}/random_0.proto" "${here}/random_1.proto" "${here}/random_2.proto")
add_custom_command(OUTPUT ${random} COMMAND random_schemas ${EVENTBUS_RANDOM_SCHEMA_SEED} "${here}"
                   DEPENDS random_schemas VERBATIM)

# A schema in a shared library with hidden symbols, whose tables another schema refers to.
add_library(codegen_items SHARED)
eventbus_generate(TARGET codegen_items PROTOS schemas/shared/items.proto IMPORT_DIRS schemas
                  OPTIONS export_macro=ITEMS_API export_include=tests/codegen/export.h)
eventbus_set_warnings(codegen_items)
target_include_directories(codegen_items PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(codegen_items PUBLIC eventbus::eventbus)
set_target_properties(codegen_items PROPERTIES
                      CXX_VISIBILITY_PRESET hidden DEFINE_SYMBOL BUILDING_ITEMS)

add_library(codegen_schemas STATIC macros_first.cc)
eventbus_generate(TARGET codegen_schemas IMPORT_DIRS schemas "${here}" PROTOS ${random}
                  schemas/awkward.proto schemas/battle.proto schemas/combat.proto
                  schemas/legacy.proto schemas/physics.proto schemas/systems.proto
                  schemas/types.proto)
eventbus_set_warnings(codegen_schemas)
target_link_libraries(codegen_schemas PUBLIC codegen_items glm::glm)
if(NOT MSVC)
  target_compile_options(codegen_schemas PRIVATE -fno-exceptions -fno-rtti)
endif()
# They compile as one unit, though some share the names of messages, and some well-known types.
get_target_property(generated codegen_schemas SOURCES)
list(FILTER generated INCLUDE REGEX "\\.eventbus\\.cc$")
set_source_files_properties(${generated} PROPERTIES SKIP_UNITY_BUILD_INCLUSION OFF UNITY_GROUP all)
set_target_properties(codegen_schemas PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)

# protoc's own classes for two of the same schemas.
set(stems combat legacy eventbus/options)
list(TRANSFORM stems APPEND .proto OUTPUT_VARIABLE protoc_inputs)
list(TRANSFORM stems REPLACE ".+" "${here}/\\0.pb.cc" OUTPUT_VARIABLE protoc_sources)
add_custom_command(
  OUTPUT ${protoc_sources}
  COMMAND protobuf::protoc "-I$<JOIN:${import_dirs},;-I>" "--cpp_out=${here}" ${protoc_inputs}
  DEPENDS schemas/combat.proto schemas/legacy.proto
          "${PROJECT_SOURCE_DIR}/proto/eventbus/options.proto"
  COMMAND_EXPAND_LISTS VERBATIM)
add_library(codegen_protoc_classes STATIC ${protoc_sources})
target_compile_features(codegen_protoc_classes PRIVATE cxx_std_20)
target_include_directories(codegen_protoc_classes SYSTEM PUBLIC "${here}")
target_link_libraries(codegen_protoc_classes PUBLIC protobuf::libprotobuf)

if(EVENTBUS_BUILD_PLUGIN)
  eventbus_add_test(generator_test SOURCES contracts_test.cc generator_test.cc
                    LIBRARIES eventbus_codegen)
endif()
eventbus_add_test(generated_test
  SOURCES classes_test.cc protoc_side.cc reflection.cc systems_test.cc tables_test.cc
  LIBRARIES codegen_schemas codegen_protoc_classes absl::strings)
set_source_files_properties(contracts_test.cc generator_test.cc tables_test.cc PROPERTIES
                            COMPILE_DEFINITIONS "SCHEMA_DIRS=\"$<JOIN:${import_dirs},|>\"")

# Adds a test that compiling <name>.cc fails with <message>.
function(add_compile_error_test name message)
  add_test(NAME generated_${name} COMMAND_EXPAND_LISTS COMMAND
    "${CMAKE_CXX_COMPILER}" -std=c++20 -fsyntax-only "${CMAKE_CURRENT_SOURCE_DIR}/${name}.cc"
    "-I$<JOIN:$<TARGET_PROPERTY:codegen_schemas,INCLUDE_DIRECTORIES>,;-I>")
  set_tests_properties(generated_${name} PROPERTIES PASS_REGULAR_EXPRESSION "${message}")
endfunction()

if(NOT MSVC)
  add_compile_error_test(other_version "error.*Generate it again with the matching")
  add_compile_error_test(wrong_member "Body.mass needs the member mass of physics::Body to be float")
endif()
