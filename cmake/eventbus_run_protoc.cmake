# The build step behind eventbus_generate and eventbus_catalogue: runs protoc on PROTOS, and lists
# what they import in DEPFILE, as the inputs of OUTPUT.
cmake_minimum_required(VERSION 3.22)

function(run_protoc)
  list(TRANSFORM IMPORT_DIRS PREPEND "--proto_path=")
  execute_process(COMMAND "${PROTOC}" ${IMPORT_DIRS} ${ARGN} RESULT_VARIABLE status ${quiet})
  if(NOT status EQUAL 0)
    list(JOIN PROTOS ", " schemas)
    message(FATAL_ERROR "protoc failed on ${schemas}: ${status}")
  endif()
endfunction()

function(escape_for_make variable)
  string(REGEX REPLACE "([ #])" "\\\\\\1" escaped "${${variable}}")
  string(REPLACE "$" "$$" ${variable} "${escaped}")
  set(${variable} "${${variable}}" PARENT_SCOPE)
endfunction()

cmake_path(GET DEPFILE PARENT_PATH folder)
file(MAKE_DIRECTORY "${folder}" "${OUT_DIR}")
list(TRANSFORM OPTIONS PREPEND "--eventbus_opt=")
run_protoc("--plugin=protoc-gen-eventbus=${PLUGIN}" ${OPTIONS} "--eventbus_out=${OUT_DIR}" ${PROTOS})

# protoc lists the imports of only one schema at a time, and only beside some other output.
set(quiet ERROR_QUIET)  # Any warning has been shown.
set(all_inputs "")
foreach(proto IN LISTS PROTOS)
  run_protoc("--descriptor_set_out=${DEPFILE}.pb" "--dependency_out=${DEPFILE}" "${proto}")
  file(READ "${DEPFILE}" rule)
  string(FIND "${rule}" ": " colon)
  math(EXPR start "${colon} + 2")
  string(SUBSTRING "${rule}" ${start} -1 inputs)
  string(APPEND all_inputs "\n${inputs}")
endforeach()
file(REMOVE "${DEPFILE}.pb")

# protoc writes one path to a line and escapes nothing, so a path with a space would read as two
# missing files, and the schema would be generated again by every build.
string(REGEX REPLACE "\\\\\r?\n " "\n" all_inputs "${all_inputs}")
escape_for_make(all_inputs)
escape_for_make(OUTPUT)
string(REPLACE "\n" " \\\n  " all_inputs "${all_inputs}")
file(WRITE "${DEPFILE}" "${OUTPUT}:${all_inputs}\n")
