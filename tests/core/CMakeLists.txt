add_library(core_test_events STATIC)
eventbus_set_warnings(core_test_events)
eventbus_generate(TARGET core_test_events PROTOS events.proto IMPORT_DIRS "${PROJECT_SOURCE_DIR}")
target_link_libraries(core_test_events PUBLIC eventbus::eventbus)

eventbus_add_test(core_test
  SOURCES delivery_test.cc entity_test.cc failure_test.cc hold_test.cc queue_test.cc
          subscription_test.cc
  LIBRARIES core_test_events)
eventbus_add_test(thread_test SOURCES thread_test.cc LIBRARIES core_test_events LABELS threads)
eventbus_add_test(memory_test SOURCES memory_test.cc LIBRARIES core_test_events)

eventbus_add_test(scale_test SOURCES scale_test.cc
                  PROTOS scale.proto IMPORT_DIRS "${PROJECT_SOURCE_DIR}" LIBRARIES core_test_events)
if(TARGET eventbus::trace)
  target_link_libraries(scale_test PRIVATE eventbus::trace)
else()
  target_compile_definitions(scale_test PRIVATE WITHOUT_TRACE)
endif()
