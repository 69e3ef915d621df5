# The game, on an eventbus that it clones from EVENTBUS_URL.
cmake_minimum_required(VERSION 3.22)
project(game CXX)

include(FetchContent)
FetchContent_Declare(eventbus GIT_REPOSITORY "${EVENTBUS_URL}" GIT_TAG main)
FetchContent_MakeAvailable(eventbus)

add_executable(game ../main.cc)
eventbus_generate(TARGET game IMPORT_DIRS ../schemas
                  PROTOS ../schemas/combat.proto ../schemas/shared/element.proto)
target_link_libraries(game PRIVATE eventbus::eventbus)
