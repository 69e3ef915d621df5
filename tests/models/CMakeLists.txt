add_library(models_test_schemas STATIC)
eventbus_set_warnings(models_test_schemas)
eventbus_generate(TARGET models_test_schemas PROTOS shapes.proto world.proto
                  IMPORT_DIRS "${PROJECT_SOURCE_DIR}")
target_include_directories(models_test_schemas PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(models_test_schemas PUBLIC eventbus::eventbus)

eventbus_add_test(models_test SOURCES changes_test.cc component_test.cc field_test.cc tree_test.cc
                  LIBRARIES models_test_schemas)
eventbus_add_test(allocation_test SOURCES allocation_test.cc
                  LIBRARIES core_test_events models_test_schemas)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_subdirectory(plugin)
endif()
