if(NOT TARGET eventbus::wire)
  return()
endif()

eventbus_add_wire_schemas(replay_test_events inputs.proto)
eventbus_add_test(recording_test SOURCES recording_test.cc
                  LIBRARIES replay_test_events absl::strings)
