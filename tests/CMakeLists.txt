# One folder for each layer of the library, and one for each promise that spans them.
file(GLOB lists CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */CMakeLists.txt)
list(TRANSFORM lists REPLACE "/.*" "")
if(NOT EVENTBUS_BUILD_PLUGIN)
  list(REMOVE_ITEM lists codegen)
endif()
foreach(folder IN LISTS lists)
  add_subdirectory(${folder})
endforeach()
