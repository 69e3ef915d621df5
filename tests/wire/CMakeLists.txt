if(NOT TARGET eventbus::wire)
  return()
endif()

eventbus_add_wire_schemas(wire_test_events fields.proto legacy.proto)
eventbus_add_test(wire_test SOURCES codec_test.cc LIBRARIES wire_test_events absl::strings)

include("${PROJECT_SOURCE_DIR}/cmake/libprotobuf.cmake")
if(NOT CMAKE_CROSSCOMPILING)
  eventbus_add_protobuf_library(wire_test_reference tests/wire/fields.proto tests/wire/legacy.proto)
  target_sources(wire_test PRIVATE differential_test.cc)
  target_link_libraries(wire_test PRIVATE wire_test_reference)
endif()
