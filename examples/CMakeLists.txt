# One folder for each example.
file(GLOB lists CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */CMakeLists.txt)
list(TRANSFORM lists REPLACE "/.*" "")
foreach(folder IN LISTS lists)
  add_subdirectory(${folder})
endforeach()
