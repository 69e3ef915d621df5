# A program of its own, so that the linker cannot pick an optimised copy of an inline function.
add_executable(eventbus_debug_bench send.cc ../harness.cc)
eventbus_set_warnings(eventbus_debug_bench)
eventbus_generate(TARGET eventbus_debug_bench PROTOS ../events.proto
                  IMPORT_DIRS "${PROJECT_SOURCE_DIR}")
target_include_directories(eventbus_debug_bench PRIVATE "${PROJECT_SOURCE_DIR}")
target_compile_options(eventbus_debug_bench PRIVATE -O0 -UNDEBUG)
target_link_libraries(eventbus_debug_bench PRIVATE
  eventbus::eventbus benchmark::benchmark absl::str_format absl::strings)
if(EnTT_FOUND)
  target_compile_definitions(eventbus_debug_bench PRIVATE EVENTBUS_BENCH_ENTT)
  target_link_libraries(eventbus_debug_bench PRIVATE EnTT::EnTT)
endif()
