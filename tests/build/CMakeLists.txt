if(NOT EVENTBUS_INSTALL OR NOT EVENTBUS_BUILD_PLUGIN)
  return()
endif()

# Each class is a test of its own, so that the slow ones run beside the others.
foreach(suite Fetched Cross Installed Regeneration Layout)
  eventbus_add_python_test(build.${suite} build_test.py ${suite})
  set_property(TEST build.${suite} PROPERTY ENVIRONMENT
    "EVENTBUS_BINARY_DIR=${PROJECT_BINARY_DIR}" "EVENTBUS_VERSION=${PROJECT_VERSION}"
    "CMAKE_COMMAND=${CMAKE_COMMAND}" "CXX=${CMAKE_CXX_COMPILER}" "CXXFLAGS=${CMAKE_CXX_FLAGS}")
endforeach()
set_tests_properties(build.Fetched build.Cross PROPERTIES COST 100)

# The tests build the game elsewhere. This target tells editors and clang-tidy how.
add_library(build_test_game OBJECT EXCLUDE_FROM_ALL game/main.cc)
eventbus_generate(TARGET build_test_game IMPORT_DIRS game/schemas
                  PROTOS game/schemas/combat.proto game/schemas/shared/element.proto)
target_link_libraries(build_test_game PRIVATE eventbus::eventbus)
