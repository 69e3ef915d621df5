# The game, on an installed eventbus.
cmake_minimum_required(VERSION 3.22)
project(game CXX)

find_package(eventbus 0.1 REQUIRED)
add_executable(game main.cc)
eventbus_generate(TARGET game IMPORT_DIRS schemas
                  PROTOS schemas/combat.proto schemas/shared/element.proto)
target_link_libraries(game PRIVATE eventbus::eventbus)

eventbus_catalogue(TARGET catalogue OUTPUT events.md LINT ERROR IMPORT_DIRS schemas
                   PROTOS schemas/combat.proto)
