find_package(benchmark CONFIG REQUIRED)
find_package(EnTT 3.16 CONFIG QUIET)

add_executable(eventbus_bench
  core_bench.cc
  frame_bench.cc
  harness.cc
  models_bench.cc
  named_bench.cc
  systems_bench.cc
  variations_bench.cc)
eventbus_set_warnings(eventbus_bench)
eventbus_generate(TARGET eventbus_bench PROTOS events.proto frame.proto models.proto systems.proto
                  IMPORT_DIRS "${PROJECT_SOURCE_DIR}")
target_include_directories(eventbus_bench PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(eventbus_bench PRIVATE
  eventbus::eventbus benchmark::benchmark absl::str_format absl::strings)

if(EnTT_FOUND)
  target_sources(eventbus_bench PRIVATE
    entt_bench.cc entt_frame_bench.cc entt_models_bench.cc entt_variations_bench.cc)
  target_link_libraries(eventbus_bench PRIVATE EnTT::EnTT)
else()
  message(NOTICE "EnTT 3.16 was not found, so the benchmarks will have no ratios against it")
endif()

if(TARGET eventbus::trace)
  target_sources(eventbus_bench PRIVATE trace_bench.cc)
  target_link_libraries(eventbus_bench PRIVATE eventbus::trace)
endif()

include("${PROJECT_SOURCE_DIR}/cmake/libprotobuf.cmake")
if(TARGET eventbus::wire AND TARGET protobuf::libprotobuf)
  eventbus_add_protobuf_library(bench_protobuf bench/wire.proto)
  eventbus_generate(TARGET eventbus_bench PROTOS wire.proto IMPORT_DIRS "${PROJECT_SOURCE_DIR}")
  target_sources(eventbus_bench PRIVATE wire_bench.cc)
  target_link_libraries(eventbus_bench PRIVATE eventbus::wire bench_protobuf)
  # options.pb.h declares eventbus::event and eventbus::type, which are also parameters' names.
  set_source_files_properties(wire_bench.cc relay_bench.cc PROPERTIES
                              COMPILE_OPTIONS $<$<NOT:$<BOOL:${MSVC}>>:-Wno-shadow>)
  if(TARGET eventbus::enet)
    target_sources(eventbus_bench PRIVATE relay_bench.cc)
    target_link_libraries(eventbus_bench PRIVATE eventbus::enet PkgConfig::libenet)
  endif()
endif()
add_subdirectory(cold)
add_subdirectory(debug)
add_subdirectory(scale)
