add_library(console_test_events STATIC)
eventbus_set_warnings(console_test_events)
eventbus_generate(TARGET console_test_events PROTOS game.proto IMPORT_DIRS "${PROJECT_SOURCE_DIR}")
target_include_directories(console_test_events PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(console_test_events PUBLIC eventbus::eventbus)

eventbus_add_test(console_test SOURCES spy_test.cc
                  LIBRARIES console_test_events core_test_events reflect_test_events)
if(TARGET eventbus::console)
  target_sources(console_test PRIVATE console_test.cc)
  target_link_libraries(console_test PRIVATE eventbus::console)
endif()
