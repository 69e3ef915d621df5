# One folder for each layer of the library, and one for each promise that spans them.
file(GLOB folders CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */CMakeLists.txt)
list(TRANSFORM folders REPLACE "/.*" "")
if(CMAKE_CROSSCOMPILING)
  list(REMOVE_ITEM folders codegen)  # It links protobuf.
endif()
foreach(folder IN LISTS folders)
  add_subdirectory(${folder})
endforeach()
