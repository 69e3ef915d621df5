find_package(benchmark CONFIG REQUIRED)
find_package(EnTT 3.16 CONFIG QUIET)

add_executable(eventbus_bench
  core_bench.cc
  harness.cc
  named_bench.cc)
eventbus_set_warnings(eventbus_bench)
eventbus_generate(TARGET eventbus_bench PROTOS events.proto IMPORT_DIRS "${PROJECT_SOURCE_DIR}")
target_include_directories(eventbus_bench PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(eventbus_bench PRIVATE
  eventbus::eventbus benchmark::benchmark absl::str_format absl::strings)

if(EnTT_FOUND)
  target_sources(eventbus_bench PRIVATE entt_bench.cc)
  target_link_libraries(eventbus_bench PRIVATE EnTT::EnTT)
else()
  message(NOTICE "EnTT 3.16 was not found, so the benchmarks will have no ratios against it")
endif()
