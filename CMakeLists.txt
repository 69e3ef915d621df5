# Builds libeventbus, its protoc plugin, and on request the tests, examples and benchmarks.
# docs/building.md describes every option.
cmake_minimum_required(VERSION 3.22...3.25)

file(STRINGS include/eventbus/version.h version REGEX "^#define EVENTBUS_VERSION_")
string(REGEX MATCHALL "[0-9]+" version "${version}")
list(JOIN version "." version)
project(eventbus VERSION ${version} LANGUAGES CXX
        DESCRIPTION "Typed game events, generated from protobuf schemas")

option(EVENTBUS_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(EVENTBUS_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(EVENTBUS_BUILD_BENCH "Build the benchmarks" OFF)
option(EVENTBUS_BUILD_FUZZERS "Build the fuzzers, with clang and AddressSanitizer" OFF)
option(EVENTBUS_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(EVENTBUS_WERROR "Treat warnings in this project's code as errors" OFF)
set(EVENTBUS_HOST_PLUGIN "" CACHE FILEPATH "A protoc-gen-eventbus to run instead of building one")

include(CMakeDependentOption)
cmake_dependent_option(EVENTBUS_BUILD_PLUGIN "Build protoc-gen-eventbus, which needs libprotoc" ON
                       "NOT EVENTBUS_HOST_PLUGIN;NOT CMAKE_CROSSCOMPILING" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
  endif()
  # Programs and DLLs share a folder, which is how Windows finds the latter.
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  set(CMAKE_CXX_EXTENSIONS OFF)
endif()

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/optional_libraries.cmake)
include(cmake/targets.cmake)
include(cmake/eventbus_generate.cmake)
set_property(GLOBAL PROPERTY EVENTBUS_PROTO_DIR "${PROJECT_SOURCE_DIR}/proto")

add_subdirectory(src)
if(EVENTBUS_BUILD_PLUGIN)
  add_subdirectory(codegen)
  add_executable(eventbus::protoc-gen-eventbus ALIAS protoc-gen-eventbus)
endif()
if(EVENTBUS_BUILD_TESTS)
  enable_testing()
  include(cmake/testing.cmake)
  add_subdirectory(tests)
endif()
if(EVENTBUS_BUILD_EXAMPLES)
  include(cmake/output_test.cmake)
  add_subdirectory(examples)
endif()
if(EVENTBUS_BUILD_BENCH)
  add_subdirectory(bench)
endif()
if(EVENTBUS_INSTALL)
  include(cmake/install.cmake)
endif()
