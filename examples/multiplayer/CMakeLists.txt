# A server and two clients, each a process. `cmake --build build --target multiplayer` runs them.
if(NOT TARGET eventbus::enet)
  return()
endif()

add_library(multiplayer_arena STATIC)
eventbus_generate(TARGET multiplayer_arena PROTOS arena.proto)
target_link_libraries(multiplayer_arena PUBLIC eventbus::enet)

foreach(role server client)
  add_executable(multiplayer_${role} ${role}.cc)
  eventbus_set_warnings(multiplayer_${role})
  target_link_libraries(multiplayer_${role} PRIVATE multiplayer_arena absl::strings)
endforeach()

find_package(Python3 3.9 QUIET)
if(Python3_FOUND AND NOT CMAKE_CROSSCOMPILING)
  set(arguments "${CMAKE_CURRENT_SOURCE_DIR}/play.py"
                $<TARGET_FILE:multiplayer_server> $<TARGET_FILE:multiplayer_client>)
  add_custom_target(multiplayer COMMAND Python3::Interpreter ${arguments} USES_TERMINAL VERBATIM)
  eventbus_add_output_test(Python3::Interpreter NAME multiplayer_output EXPECTED expected.txt
                           ARGS ${arguments})
endif()
