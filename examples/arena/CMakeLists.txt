# The game draws on a POSIX terminal, and needs two optional libraries.
if(NOT UNIX OR NOT TARGET eventbus::trace OR NOT TARGET eventbus::wire)
  return()
endif()

set(schemas PROTOS schema/events.proto schema/state.proto schema/systems.proto
            IMPORT_DIRS "${PROJECT_SOURCE_DIR}")
eventbus_catalogue(TARGET arena_catalogue OUTPUT catalogue.md LINT ERROR ${schemas})

add_executable(arena flags.cc main.cc)
eventbus_generate(TARGET arena ${schemas})
target_include_directories(arena PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(arena PRIVATE
  eventbus::trace eventbus::wire absl::flags absl::flags_parse absl::str_format absl::strings)
eventbus_set_warnings(arena)

# One unit, with the generated code, is the quickest to build.
get_target_property(sources arena SOURCES)
set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION OFF)
set_target_properties(arena PROPERTIES UNITY_BUILD ON)

eventbus_add_output_test(arena EXPECTED expected.txt)
if(EVENTBUS_BUILD_TESTS)
  eventbus_add_python_test(arena_test ../../tests/arena/arena_test.py $<TARGET_FILE:arena>
                           "${CMAKE_CURRENT_BINARY_DIR}/catalogue.md")
endif()
