add_library(models_test_schemas STATIC)
eventbus_set_warnings(models_test_schemas)
eventbus_generate(TARGET models_test_schemas PROTOS shapes.proto world.proto
                  IMPORT_DIRS "${PROJECT_SOURCE_DIR}")
target_include_directories(models_test_schemas PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(models_test_schemas PUBLIC eventbus::eventbus)

eventbus_add_test(models_test SOURCES field_test.cc LIBRARIES models_test_schemas)
