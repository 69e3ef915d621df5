# What `cmake --install` and `cpack` deliver. No installed file holds an absolute path to another,
# so the tree can be moved.
include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/eventbus")
set(pkgconfig_dir "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

# Installs <target>.pc, which requires the modules of the libraries that <target> links.
function(eventbus_install_pkgconfig target)
  get_target_property(requires ${target} INTERFACE_LINK_LIBRARIES)
  list(TRANSFORM requires REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1")
  list(TRANSFORM requires REPLACE "^ZLIB::ZLIB$" "zlib")
  list(TRANSFORM requires REPLACE "^protobuf::libprotobuf$" "protobuf")
  list(FILTER requires INCLUDE REGEX "^(absl::|eventbus|PkgConfig::|protobuf$|zlib$)")
  list(TRANSFORM requires REPLACE "^(PkgConfig|eventbus)::(eventbus|lib)" "\\2")
  list(TRANSFORM requires REPLACE "::" "_")
  list(JOIN requires " " requires)

  set(defines "")
  if(BUILD_SHARED_LIBS)
    set(defines "-DEVENTBUS_SHARED")
  endif()
  foreach(dir PREFIX FULL_BINDIR FULL_INCLUDEDIR FULL_LIBDIR)
    cmake_path(RELATIVE_PATH CMAKE_INSTALL_${dir}
               BASE_DIRECTORY "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" OUTPUT_VARIABLE TO_${dir})
  endforeach()
  configure_file(cmake/eventbus.pc.in ${target}.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/${target}.pc" DESTINATION "${pkgconfig_dir}")
endfunction()

get_property(libraries GLOBAL PROPERTY EVENTBUS_LIBRARIES)
foreach(library IN LISTS libraries)
  eventbus_install_pkgconfig(${library})
endforeach()
set(installed ${libraries})
if(EVENTBUS_BUILD_PLUGIN)
  list(APPEND installed protoc-gen-eventbus)
endif()

# Installed files find each other, and a protobuf or Abseil outside the system's folders.
set_target_properties(${installed} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
set_property(TARGET ${libraries} APPEND PROPERTY
             INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>")
install(TARGETS ${installed} EXPORT eventbus)
install(DIRECTORY include/ proto/ TYPE INCLUDE FILES_MATCHING PATTERN "*.h" PATTERN "*.proto")

configure_package_config_file(cmake/eventbus-config.cmake.in eventbus-config.cmake
  INSTALL_DESTINATION "${package_dir}" PATH_VARS CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(eventbus-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT eventbus NAMESPACE eventbus:: FILE eventbus-targets.cmake
        DESTINATION "${package_dir}")
install(FILES "${PROJECT_BINARY_DIR}/eventbus-config.cmake"
              "${PROJECT_BINARY_DIR}/eventbus-config-version.cmake"
              cmake/eventbus_generate.cmake cmake/eventbus_run_protoc.cmake
        DESTINATION "${package_dir}")

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "/\\.git(/|$)" "^${PROJECT_SOURCE_DIR}/(build/|bazel-)")
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
