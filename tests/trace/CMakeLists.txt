if(NOT TARGET eventbus::trace)
  return()
endif()

eventbus_add_test(tracer_test SOURCES records_test.cc tracer_test.cc
                  PROTOS traced.proto IMPORT_DIRS "${PROJECT_SOURCE_DIR}"
                  LIBRARIES eventbus::trace core_test_events absl::strings)
target_include_directories(tracer_test SYSTEM PRIVATE "${EVENTBUS_JSON_DIR}")
# One unit, which halves the time to compile them.
set_target_properties(tracer_test PROPERTIES UNITY_BUILD ON)
if(TARGET eventbus::wire)
  target_link_libraries(tracer_test PRIVATE eventbus::wire)
else()
  target_compile_definitions(tracer_test PRIVATE WITHOUT_WIRE)
endif()
