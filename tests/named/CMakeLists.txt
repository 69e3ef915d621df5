add_library(reflect_test_events STATIC)
eventbus_set_warnings(reflect_test_events)
eventbus_generate(TARGET reflect_test_events PROTOS legacy.proto reflect.proto
                  IMPORT_DIRS "${PROJECT_SOURCE_DIR}")
target_link_libraries(reflect_test_events PUBLIC eventbus::eventbus)

eventbus_add_test(named_test SOURCES named_test.cc LIBRARIES core_test_events LABELS threads)
eventbus_add_test(dynamic_test SOURCES dynamic_test.cc
                  LIBRARIES core_test_events reflect_test_events)

if(EVENTBUS_BUILD_PLUGIN)  # Otherwise there may be no libprotobuf to compare with.
  eventbus_add_test(text_format_test SOURCES text_format_oracle.cc
                    LIBRARIES reflect_test_events protobuf::libprotobuf)
endif()
