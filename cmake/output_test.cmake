# eventbus_add_output_test(<target> EXPECTED <file> [NAME <test>] [ARGS <argument>...])
#
# Adds a test, <target>_output unless named, that the program <target> succeeds and prints exactly
# <file>. With EVENTBUS_UPDATE=1 in the environment, the test rewrites the file instead.
# Where tests are off, it does nothing.
function(eventbus_add_output_test target)
  if(NOT EVENTBUS_BUILD_TESTS)
    return()
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "EXPECTED;NAME" "ARGS")
  if(NOT arg_NAME)
    set(arg_NAME ${target}_output)
  endif()
  cmake_path(ABSOLUTE_PATH arg_EXPECTED)
  set(command ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:${target}> ${arg_ARGS})
  add_test(NAME ${arg_NAME} COMMAND "${CMAKE_COMMAND}"
    "-DCOMMAND=${command}" "-DEXPECTED=${arg_EXPECTED}"
    "-DACTUAL=${CMAKE_CURRENT_BINARY_DIR}/${arg_NAME}.txt"
    -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/compare_output.cmake")
  set_tests_properties(${arg_NAME} PROPERTIES LABELS examples TIMEOUT 300)
endfunction()
