# Symbols are left visible, since that is when a template's constant can pin a module.
foreach(version old new)
  add_library(${version}_gear MODULE plugin.cc)
  eventbus_set_warnings(${version}_gear)
  eventbus_generate(TARGET ${version}_gear PROTOS ${version}/gear.proto IMPORT_DIRS ${version})
  target_link_libraries(${version}_gear PRIVATE eventbus::eventbus)
endforeach()

eventbus_add_test(models_plugin_test SOURCES plugin_test.cc PROTOS old/gear.proto IMPORT_DIRS old
                  LIBRARIES ${CMAKE_DL_LIBS} NO_PCH)
add_dependencies(models_plugin_test old_gear new_gear)
target_compile_definitions(models_plugin_test PRIVATE
  OLD_PLUGIN="$<TARGET_FILE:old_gear>" NEW_PLUGIN="$<TARGET_FILE:new_gear>")
