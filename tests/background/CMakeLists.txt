# What each of the event systems that this library joins can do, one file for each.
eventbus_add_test(background_test
  SOURCES
    armory_test.cc
    psdata_test.cc
    unity_test.cc
  PROTOS psdata.proto
  IMPORT_DIRS "${PROJECT_SOURCE_DIR}"
  LIBRARIES core_test_events)
