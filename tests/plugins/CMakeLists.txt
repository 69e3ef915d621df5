if(NOT UNIX)
  return()
endif()

eventbus_add_test(unload_test SOURCES unload_test.cc LIBRARIES core_test_events ${CMAKE_DL_LIBS}
                  NO_PCH)

foreach(version IN ITEMS V1 V2)
  string(TOLOWER ${version} folder)
  set(module module_${folder})
  add_library(${module} MODULE module.cc)
  eventbus_set_warnings(${module})
  eventbus_generate(TARGET ${module} PROTOS ${folder}/mod.proto ../core/events.proto
                    IMPORT_DIRS ${folder} "${PROJECT_SOURCE_DIR}")
  target_include_directories(${module} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(${module} PRIVATE eventbus::eventbus)
  # UBSan's check of virtual calls needs the RTTI that these modules do without.
  target_compile_options(${module} PRIVATE
    -fno-rtti -fno-sanitize=vptr $<IF:$<CONFIG:Debug>,-DNDEBUG,-UNDEBUG>)
  set_target_properties(${module} PROPERTIES
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  add_dependencies(unload_test ${module})
  target_compile_definitions(unload_test PRIVATE MODULE_${version}="$<TARGET_FILE:${module}>")
endforeach()
target_compile_options(unload_test PRIVATE -fno-sanitize=vptr)
if(TARGET eventbus::trace)
  target_link_libraries(unload_test PRIVATE eventbus::trace)
  target_compile_definitions(unload_test PRIVATE WITH_TRACER)
endif()
