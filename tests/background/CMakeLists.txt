# What each of the event systems that this library joins can do, one file for each.
eventbus_add_test(background_test
  SOURCES
    armory_test.cc
    psdata_test.cc
    terasology_test.cc
    unity_test.cc
  PROTOS psdata.proto terasology.proto
  IMPORT_DIRS "${PROJECT_SOURCE_DIR}"
  LIBRARIES core_test_events)
if(TARGET eventbus::wire)
  target_sources(background_test PRIVATE gamedevweek_test.cc)
  target_link_libraries(background_test PRIVATE eventbus::wire)
endif()
