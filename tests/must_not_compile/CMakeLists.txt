# As the build compiles it, the file selects no case.
add_library(must_not_compile OBJECT cases.cc)
eventbus_set_warnings(must_not_compile)
eventbus_generate(TARGET must_not_compile PROTOS kinds.proto IMPORT_DIRS "${PROJECT_SOURCE_DIR}")
target_link_libraries(must_not_compile PRIVATE eventbus::eventbus)

if(NOT MSVC)
  eventbus_add_python_test(must_not_compile run_cases.py "${CMAKE_CURRENT_SOURCE_DIR}/cases.cc"
    ${CMAKE_CXX_COMPILER_ID} "${CMAKE_CXX_COMPILER}" -std=c++20
    "-I$<JOIN:$<TARGET_PROPERTY:must_not_compile,INCLUDE_DIRECTORIES>,$<SEMICOLON>-I>")
endif()
