# Decides which of the optional libraries are built: each is, by default, wherever the libraries
# that it needs are found.

# eventbus_optional_layer(<option> <library> <what it needs> <condition>...)
function(eventbus_optional_layer option library needs)
  if(NOT DEFINED ${option} AND ${ARGN})
    set(${option} ON PARENT_SCOPE)
  elseif(NOT DEFINED ${option})
    message(STATUS "${library} is left out, because it needs ${needs}")
    set(${option} OFF PARENT_SCOPE)
  elseif(${option} AND NOT (${ARGN}))
    message(FATAL_ERROR "${option} is on, and ${library} needs ${needs}")
  endif()
endfunction()

find_path(EVENTBUS_PROTOZERO_DIR protozero/varint.hpp DOC "The folder that holds protozero/")
find_path(EVENTBUS_UTFCPP_DIR utf8/core.h PATH_SUFFIXES utf8cpp DOC "UTF8-CPP's headers")
if(NOT TARGET ZLIB::ZLIB)
  find_package(ZLIB QUIET)
endif()
eventbus_optional_layer(EVENTBUS_BUILD_WIRE eventbus::wire
  "protozero, UTF8-CPP and zlib (on Debian and Ubuntu: libprotozero-dev libutfcpp-dev zlib1g-dev)"
  EVENTBUS_PROTOZERO_DIR AND EVENTBUS_UTFCPP_DIR AND TARGET ZLIB::ZLIB)

# In a cross build pkg-config would find the host's ENet, unless it has been told where to look.
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND AND (NOT CMAKE_CROSSCOMPILING OR EVENTBUS_BUILD_ENET))
  pkg_check_modules(libenet QUIET IMPORTED_TARGET GLOBAL libenet)
endif()
eventbus_optional_layer(EVENTBUS_BUILD_ENET eventbus::enet
  "eventbus::wire, pkg-config and ENet (on Debian and Ubuntu: libenet-dev)"
  EVENTBUS_BUILD_WIRE AND TARGET PkgConfig::libenet)

eventbus_optional_layer(EVENTBUS_BUILD_CONSOLE eventbus::console
  "libprotobuf and UTF8-CPP (on Debian and Ubuntu: libprotobuf-dev libutfcpp-dev)"
  TARGET protobuf::libprotobuf AND EVENTBUS_UTFCPP_DIR)

find_path(EVENTBUS_JSON_DIR nlohmann/json.hpp DOC "The folder that holds nlohmann/")
eventbus_optional_layer(EVENTBUS_BUILD_TRACE eventbus::trace
  "nlohmann/json (on Debian and Ubuntu: nlohmann-json3-dev)" EVENTBUS_JSON_DIR)
