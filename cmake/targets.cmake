# How this project's own targets are compiled. Nothing here is installed.

# eventbus_set_warnings(<target>)
#
# Compiles <target> as C++20 with the project's warnings, as errors under EVENTBUS_WERROR.
function(eventbus_set_warnings target)
  target_compile_features(${target} PRIVATE cxx_std_20)
  if(MSVC)
    target_compile_options(${target} PRIVATE
      /W4 /permissive- /utf-8 $<$<BOOL:${EVENTBUS_WERROR}>:/WX>)
  else()
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wpedantic -Wshadow -Wundef -Wconversion -Wno-sign-conversion
      -Wnon-virtual-dtor $<$<BOOL:${EVENTBUS_WERROR}>:-Werror>)
    # clang 19 blames every caller of std::stable_sort for a deprecated call inside libstdc++ 12.
    target_compile_options(${target} PRIVATE
      $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
  endif()
endfunction()

# eventbus_compile_by_folder(<target>)
#
# Compiles each folder of <target>'s sources as one unit. That is quicker, and lets the compiler
# inline across a layer's parts. Bazel still compiles each file alone.
function(eventbus_compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER "in_${folder}" group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# eventbus_add_library(<name> SOURCES <file>... [PUBLIC <library>...] [PRIVATE <library>...])
#
# Adds the installed library eventbus::<name>, static or shared as BUILD_SHARED_LIBS says. Its
# sources include public headers as "eventbus/x.h" and private ones as "src/x.h".
#
#   <name>     target          defined for its own sources when shared
#   eventbus   eventbus        EVENTBUS_BUILDING
#   wire       eventbus_wire   EVENTBUS_BUILDING_WIRE
function(eventbus_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  set(suffix "")
  if(NOT name STREQUAL "eventbus")
    set(suffix "_${name}")
  endif()
  set(target eventbus${suffix})
  string(TOUPPER "EVENTBUS_BUILDING${suffix}" building)

  add_library(${target} ${arg_SOURCES})
  add_library(eventbus::${name} ALIAS ${target})
  eventbus_set_warnings(${target})
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target}
    PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
           "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>"
    PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(${target} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  if(BUILD_SHARED_LIBS)
    target_compile_definitions(${target} PUBLIC EVENTBUS_SHARED)
  endif()
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name}
    DEFINE_SYMBOL ${building}
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON
    POSITION_INDEPENDENT_CODE ON  # A game may link the static library into a module of its own.
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux")  # Or that module could never unload.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
  endif()
  eventbus_compile_by_folder(${target})
  set_property(GLOBAL APPEND PROPERTY EVENTBUS_LIBRARIES ${target})
endfunction()
