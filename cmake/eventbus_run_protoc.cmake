# The build step behind eventbus_generate: runs protoc on one schema, and lists what it imports in
# STEM.eventbus.d.
cmake_minimum_required(VERSION 3.22)

set(depfile "${STEM}.eventbus.d")
cmake_path(GET STEM PARENT_PATH folder)
file(MAKE_DIRECTORY "${folder}")
list(TRANSFORM IMPORT_DIRS PREPEND "--proto_path=")
list(TRANSFORM OPTIONS PREPEND "--eventbus_opt=")
execute_process(
  COMMAND "${PROTOC}" "--plugin=protoc-gen-eventbus=${PLUGIN}" ${IMPORT_DIRS} ${OPTIONS}
          "--eventbus_out=${OUT_DIR}" "--dependency_out=${depfile}" "${PROTO}"
  RESULT_VARIABLE status)
if(NOT status EQUAL 0)
  message(FATAL_ERROR "protoc failed on ${PROTO}: ${status}")
endif()

function(escape_for_make variable)
  string(REGEX REPLACE "([ #])" "\\\\\\1" escaped "${${variable}}")
  string(REPLACE "$" "$$" ${variable} "${escaped}")
  set(${variable} "${${variable}}" PARENT_SCOPE)
endfunction()

# protoc writes one path to a line and escapes nothing, so a path with a space would read as two
# missing files, and the schema would be generated again by every build.
file(READ "${depfile}" rule)
string(FIND "${rule}" ": " colon)
math(EXPR start "${colon} + 2")
string(SUBSTRING "${rule}" ${start} -1 inputs)
string(REGEX REPLACE "\\\\\r?\n " "\n" inputs "${inputs}")
escape_for_make(inputs)
escape_for_make(STEM)
string(REPLACE "\n" " \\\n  " inputs "${inputs}")
file(WRITE "${depfile}" "${STEM}.eventbus.h: ${inputs}\n")
