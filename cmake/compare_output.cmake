# The script behind eventbus_add_output_test: runs COMMAND, keeps what it prints in the file ACTUAL,
# and compares that with the file EXPECTED, line endings aside.
cmake_minimum_required(VERSION 3.22)

execute_process(COMMAND ${COMMAND} OUTPUT_FILE "${ACTUAL}" COMMAND_ERROR_IS_FATAL ANY)
if("$ENV{EVENTBUS_UPDATE}")
  file(COPY_FILE "${ACTUAL}" "${EXPECTED}")
endif()

execute_process(COMMAND "${CMAKE_COMMAND}" -E compare_files --ignore-eol "${EXPECTED}" "${ACTUAL}"
                RESULT_VARIABLE differs)
if(differs)
  execute_process(COMMAND diff -u "${EXPECTED}" "${ACTUAL}")
  message(FATAL_ERROR "The output, kept in ${ACTUAL}, differs from ${EXPECTED}. "
                      "If the change is meant, run the test again with EVENTBUS_UPDATE=1.")
endif()
