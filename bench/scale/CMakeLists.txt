# A program of its own, because it replaces operator new. It shares its cases with the tests.
if(NOT TARGET eventbus::trace OR NOT UNIX)
  return()
endif()

add_executable(eventbus_scale main.cc)
eventbus_set_warnings(eventbus_scale)
eventbus_generate(TARGET eventbus_scale PROTOS ../../tests/core/events.proto
                  ../../tests/core/scale.proto IMPORT_DIRS "${PROJECT_SOURCE_DIR}")
target_include_directories(eventbus_scale PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(eventbus_scale PRIVATE eventbus::trace)
