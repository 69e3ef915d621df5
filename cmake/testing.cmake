# The functions that the folders under tests/ declare their tests with.

# Owns the precompiled GoogleTest header that the tests share. It is a program, as they are,
# because a compiler reuses a header only under the flags that it was compiled with.
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/eventbus_test_pch.cc" CONTENT "")
add_executable(eventbus_test_pch EXCLUDE_FROM_ALL "${PROJECT_BINARY_DIR}/eventbus_test_pch.cc")
eventbus_set_warnings(eventbus_test_pch)
target_link_libraries(eventbus_test_pch PRIVATE GTest::gmock_main Threads::Threads)
target_precompile_headers(eventbus_test_pch PRIVATE <gmock/gmock.h> <gtest/gtest.h>)

# eventbus_add_test(<name> SOURCES <file>... [PROTOS <file>...] [IMPORT_DIRS <folder>...]
#                   [LIBRARIES <library>...] [LABELS <label>...] [NO_PCH])
#
# Adds the GoogleTest program <name>, and one CTest entry that runs all of it in the current source
# folder. It links GoogleMock's main and eventbus::eventbus, and includes from the repository's
# root. The target <label>_tests builds the programs with that label; CI runs those labelled
# `threads` under ThreadSanitizer too. NO_PCH is for a program that has compiler flags of its own,
# or that cares which header comes first.
function(eventbus_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "NO_PCH" "" "SOURCES;PROTOS;IMPORT_DIRS;LIBRARIES;LABELS")
  add_executable(${name} ${arg_SOURCES})
  eventbus_set_warnings(${name})
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name} PRIVATE
    ${arg_LIBRARIES} eventbus::eventbus GTest::gmock_main Threads::Threads)
  if(arg_PROTOS)
    eventbus_generate(TARGET ${name} PROTOS ${arg_PROTOS} IMPORT_DIRS ${arg_IMPORT_DIRS})
  endif()
  if(NOT arg_NO_PCH)
    target_precompile_headers(${name} REUSE_FROM eventbus_test_pch)
  endif()
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(${name} PROPERTIES LABELS "${arg_LABELS}" TIMEOUT 300)
  foreach(label IN LISTS arg_LABELS)
    if(NOT TARGET ${label}_tests)
      add_custom_target(${label}_tests)
    endif()
    add_dependencies(${label}_tests ${name})
  endforeach()
endfunction()

# eventbus_add_python_test(<name> <script> [<argument>...])
#
# Adds a test that runs a script of the current folder. A cross build has none of these.
function(eventbus_add_python_test name script)
  if(NOT CMAKE_CROSSCOMPILING)
    find_package(Python3 3.9 REQUIRED)
    add_test(NAME ${name} COMMAND_EXPAND_LISTS
             COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${ARGN})
    set_tests_properties(${name} PROPERTIES TIMEOUT 1200)
  endif()
endfunction()

# eventbus_add_wire_schemas(<name> <schema>...)
#
# Adds a library of generated code that links eventbus::wire, for a test and a fuzzer to share.
function(eventbus_add_wire_schemas name)
  add_library(${name} STATIC)
  eventbus_set_warnings(${name})
  eventbus_generate(TARGET ${name} PROTOS ${ARGN} IMPORT_DIRS "${PROJECT_SOURCE_DIR}")
  target_include_directories(${name} PUBLIC "${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name} PUBLIC eventbus::wire)
endfunction()
