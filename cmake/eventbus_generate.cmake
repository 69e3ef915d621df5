# eventbus_generate(TARGET <target> PROTOS <file>... [IMPORT_DIRS <folder>...]
#                   [OPTIONS <plugin parameter>...])
#
# Generates C++ from each schema and compiles it into <target>. The schema that others import as
# "a/b.proto" becomes the header "a/b.eventbus.h", for <target> and for whatever links it.
#
# A schema's import path starts at the first of IMPORT_DIRS that holds it. Failing that it starts at
# the current source folder, and failing that at the schema's own. "eventbus/options.proto" and
# protobuf's own schemas are always found.
#
# eventbus_catalogue(TARGET <name> OUTPUT <file> PROTOS <file>... [IMPORT_DIRS <folder>...]
#                    [LINT WARNING|ERROR])
#
# Adds the target <name> to the default build. It writes one page of Markdown on all the schemas. A
# relative OUTPUT is in the current build folder.
#
# The variables EVENTBUS_HOST_PLUGIN and EVENTBUS_PROTOC name other programs to run.

# The functions keep these policies, whatever version the calling project asks for.
cmake_policy(VERSION 3.22...3.25)

function(eventbus_generate)
  cmake_parse_arguments(arg "" "TARGET" "PROTOS;IMPORT_DIRS;OPTIONS" ${ARGN})
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_TARGET OR NOT arg_PROTOS)
    message(FATAL_ERROR "Usage: eventbus_generate(TARGET <target> PROTOS <file>... "
                        "[IMPORT_DIRS <folder>...] [OPTIONS <plugin parameter>...])")
  endif()
  if(NOT TARGET ${arg_TARGET})
    message(FATAL_ERROR "eventbus_generate: there is no target \"${arg_TARGET}\". "
                        "Call add_executable or add_library first.")
  endif()
  if(arg_OPTIONS MATCHES "(^|[;,])(catalogue|lint)($|[;,=])")
    message(FATAL_ERROR "eventbus_generate: \"${CMAKE_MATCH_2}\" needs all the schemas at once. "
                        "Use eventbus_catalogue.")
  endif()
  _eventbus_absolute_paths(arg_PROTOS)
  _eventbus_absolute_paths(arg_IMPORT_DIRS)

  # Each target has its own output folder, so two that share a schema never write one file.
  get_target_property(out_dir ${arg_TARGET} BINARY_DIR)
  string(APPEND out_dir "/${arg_TARGET}.eventbus")
  target_include_directories(${arg_TARGET} PUBLIC "$<BUILD_INTERFACE:${out_dir}>")

  # g++ marks some of the standard library's constants, such as a oneof's, as unique in the process,
  # and a module that has one can never unload.
  get_target_property(type ${arg_TARGET} TYPE)
  if(type STREQUAL "MODULE_LIBRARY" AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
    target_compile_options(${arg_TARGET} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-gnu-unique>)
  endif()

  foreach(proto IN LISTS arg_PROTOS)
    _eventbus_import_path("${proto}" arg_IMPORT_DIRS import_path)
    string(REGEX REPLACE "\\.proto$" "" stem "${out_dir}/${import_path}")

    get_property(earlier TARGET ${arg_TARGET} PROPERTY "_eventbus_schema_${import_path}")
    if(NOT earlier)
      set_property(TARGET ${arg_TARGET} PROPERTY "_eventbus_schema_${import_path}" "${proto}")
      set(outputs "${stem}.eventbus.h" "${stem}.eventbus.cc")
      _eventbus_add_rule("${outputs}" "${stem}.eventbus.d" "${out_dir}" "${proto}"
                         "${arg_IMPORT_DIRS}" "${arg_OPTIONS}")
      _eventbus_add_sources(${arg_TARGET} ${outputs})
    elseif(NOT earlier STREQUAL proto)
      message(FATAL_ERROR "eventbus_generate: ${earlier} and ${proto} are both imported as "
                          "\"${import_path}\". Name a folder above both in IMPORT_DIRS.")
    endif()
  endforeach()
endfunction()

function(eventbus_catalogue)
  cmake_parse_arguments(arg "" "TARGET;OUTPUT;LINT" "PROTOS;IMPORT_DIRS" ${ARGN})
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_TARGET OR NOT arg_OUTPUT OR NOT arg_PROTOS
     OR "LINT" IN_LIST arg_KEYWORDS_MISSING_VALUES OR NOT "${arg_LINT}" MATCHES "^(WARNING|ERROR)?$")
    message(FATAL_ERROR "Usage: eventbus_catalogue(TARGET <name> OUTPUT <file> PROTOS <file>... "
                        "[IMPORT_DIRS <folder>...] [LINT WARNING|ERROR])")
  endif()
  _eventbus_absolute_paths(arg_PROTOS)
  _eventbus_absolute_paths(arg_IMPORT_DIRS)
  list(REMOVE_DUPLICATES arg_PROTOS)
  foreach(proto IN LISTS arg_PROTOS)
    _eventbus_import_path("${proto}" arg_IMPORT_DIRS import_path)
  endforeach()

  get_filename_component(output "${arg_OUTPUT}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  cmake_path(GET output PARENT_PATH out_dir)
  cmake_path(GET output FILENAME name)
  set(options "catalogue=${name}")
  if(arg_LINT)
    string(TOLOWER "${arg_LINT}" severity)
    list(APPEND options "lint=${severity}")
  endif()
  _eventbus_add_rule("${output}" "${CMAKE_CURRENT_BINARY_DIR}/${arg_TARGET}.eventbus.d" "${out_dir}"
                     "${arg_PROTOS}" "${arg_IMPORT_DIRS}" "${options}")
  add_custom_target(${arg_TARGET} ALL DEPENDS "${output}")
endfunction()

# Makes each path in the list variable absolute, from the current source folder.
function(_eventbus_absolute_paths variable)
  set(paths "")
  foreach(path IN LISTS ${variable})
    get_filename_component(path "${path}" ABSOLUTE)
    list(APPEND paths "${path}")
  endforeach()
  set(${variable} "${paths}" PARENT_SCOPE)
endfunction()

# Gives the path that `proto` is imported by, and adds its root to the list variable if it is new.
function(_eventbus_import_path proto dirs_variable result)
  cmake_path(GET proto PARENT_PATH own_dir)
  set(dirs ${${dirs_variable}})
  foreach(dir IN LISTS dirs CMAKE_CURRENT_SOURCE_DIR own_dir)
    cmake_path(IS_PREFIX dir "${proto}" holds)
    if(holds)
      cmake_path(RELATIVE_PATH proto BASE_DIRECTORY "${dir}" OUTPUT_VARIABLE import_path)
      list(APPEND dirs "${dir}")
      list(REMOVE_DUPLICATES dirs)
      set(${dirs_variable} "${dirs}" PARENT_SCOPE)
      set(${result} "${import_path}" PARENT_SCOPE)
      return()
    endif()
  endforeach()
endfunction()

function(_eventbus_find_plugin result)
  if(EVENTBUS_HOST_PLUGIN)
    set(${result} "${EVENTBUS_HOST_PLUGIN}" PARENT_SCOPE)
  elseif(TARGET eventbus::protoc-gen-eventbus)
    set(${result} "$<TARGET_FILE:eventbus::protoc-gen-eventbus>" PARENT_SCOPE)
  else()
    message(FATAL_ERROR "eventbus_generate: this build of eventbus has no plugin. Set "
                        "EVENTBUS_HOST_PLUGIN to a protoc-gen-eventbus that runs on this machine.")
  endif()
endfunction()

# Also gives the folders of protobuf's own schemas, where protoc may not find them by itself.
function(_eventbus_find_protoc result dirs_result)
  set(${dirs_result} "" PARENT_SCOPE)
  if(NOT EVENTBUS_PROTOC AND TARGET protobuf::protoc AND NOT CMAKE_CROSSCOMPILING)
    set(${result} "$<TARGET_FILE:protobuf::protoc>" PARENT_SCOPE)
    set(${dirs_result} "$<TARGET_PROPERTY:protobuf::libprotobuf,INTERFACE_INCLUDE_DIRECTORIES>"
        PARENT_SCOPE)
    return()
  endif()
  find_program(EVENTBUS_PROTOC protoc NO_CMAKE_FIND_ROOT_PATH
               DOC "The protoc that eventbus_generate runs")
  if(NOT EVENTBUS_PROTOC)
    message(FATAL_ERROR "eventbus_generate: protoc was not found. Install it (on Debian and "
                        "Ubuntu: protobuf-compiler and libprotobuf-dev), or set EVENTBUS_PROTOC.")
  endif()
  set(${result} "${EVENTBUS_PROTOC}" PARENT_SCOPE)
endfunction()

# Adds the rule that runs protoc once, on all of `protos`.
function(_eventbus_add_rule outputs depfile out_dir protos import_dirs options)
  _eventbus_find_plugin(plugin)
  _eventbus_find_protoc(protoc protobuf_dirs)
  get_property(eventbus_dir GLOBAL PROPERTY EVENTBUS_PROTO_DIR)
  list(APPEND import_dirs "${eventbus_dir}" ${protobuf_dirs})
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/eventbus_run_protoc.cmake")
  list(GET outputs 0 output)
  add_custom_command(
    OUTPUT ${outputs}
    COMMAND "${CMAKE_COMMAND}" "-DPROTOC=${protoc}" "-DPLUGIN=${plugin}" "-DPROTOS=${protos}"
            "-DIMPORT_DIRS=${import_dirs}" "-DOPTIONS=${options}" "-DOUT_DIR=${out_dir}"
            "-DOUTPUT=${output}" "-DDEPFILE=${depfile}" -P "${script}"
    DEPENDS ${protos} "${protoc}" "${plugin}" "${script}"
    DEPFILE "${depfile}"
    VERBATIM)
endfunction()

function(_eventbus_add_sources target header source)
  target_sources(${target} PRIVATE "${header}" "${source}")
  # In an object file of its own, a schema that two static libraries hold is linked only once.
  set_source_files_properties("${header}" "${source}" TARGET_DIRECTORY ${target}
                              PROPERTIES GENERATED ON SKIP_UNITY_BUILD_INCLUSION ON)

  # CMake attaches a rule only to targets of the folder that declared the rule.
  get_target_property(target_dir ${target} BINARY_DIR)
  if(NOT target_dir STREQUAL CMAKE_CURRENT_BINARY_DIR)
    string(MD5 hash "${source}")
    string(SUBSTRING "${hash}" 0 8 hash)
    add_custom_target(${target}_eventbus_${hash} DEPENDS "${header}" "${source}")
    add_dependencies(${target} ${target}_eventbus_${hash})
  endif()
endfunction()
