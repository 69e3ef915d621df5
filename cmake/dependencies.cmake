# Finds the libraries that the chosen parts need. A parent project's own copies come first.

find_package(Threads REQUIRED)

# CMake takes a folder named by -L in the linker's flags for one that the loader searches too, and
# leaves it out of the run path. The plugin would then not find a prefix's libprotoc.
foreach(prefix IN LISTS CMAKE_PREFIX_PATH)
  list(REMOVE_ITEM CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES "${prefix}/lib")
endforeach()

# Only protobuf's own config file knows that newer versions link Abseil, but Debian ships none.
macro(eventbus_find_protobuf)
  find_package(Protobuf CONFIG QUIET)
  if(NOT Protobuf_FOUND)
    find_package(Protobuf MODULE ${ARGN})
  endif()
endmacro()

# Tests compare generated code with protobuf's own, whoever builds the plugin.
if((EVENTBUS_BUILD_PLUGIN OR (EVENTBUS_BUILD_TESTS AND NOT CMAKE_CROSSCOMPILING))
   AND NOT TARGET protobuf::libprotoc)
  eventbus_find_protobuf()
  if(NOT TARGET protobuf::libprotoc OR NOT TARGET protobuf::protoc)
    message(FATAL_ERROR
      "The plugin and the tests need protoc and libprotoc (on Debian and Ubuntu: "
      "protobuf-compiler, libprotobuf-dev and libprotoc-dev). To build the runtime alone, set "
      "EVENTBUS_BUILD_TESTS=OFF and name a plugin in EVENTBUS_HOST_PLUGIN.")
  endif()
endif()

# For the console. A cross build might find the host's, so it looks only when asked to.
if(NOT TARGET protobuf::libprotobuf AND (EVENTBUS_BUILD_CONSOLE OR
   (NOT DEFINED EVENTBUS_BUILD_CONSOLE AND NOT CMAKE_CROSSCOMPILING)))
  eventbus_find_protobuf(QUIET)
endif()

if(NOT TARGET absl::base)
  find_package(absl CONFIG REQUIRED)
endif()

if(EVENTBUS_BUILD_TESTS AND NOT TARGET GTest::gmock_main)
  find_package(GTest CONFIG REQUIRED)
endif()
