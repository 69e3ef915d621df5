if(CMAKE_CROSSCOMPILING)
  return()
endif()
find_package(rapidcheck CONFIG QUIET)
if(NOT rapidcheck_FOUND)
  message(WARNING "Without RapidCheck (librapidcheck-dev), the random programs are left out.")
  return()
endif()

# The programs, their runner and the reference, none of which knows the library.
add_library(proof_programs STATIC
  generate.cc program.cc reference_delivery.cc reference_entities.cc reference_models.cc
  reference_turns.cc runner.cc trace.cc)
eventbus_set_warnings(proof_programs)
eventbus_compile_by_folder(proof_programs)
target_include_directories(proof_programs PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(proof_programs PRIVATE absl::cleanup absl::strings)
set(EVENTBUS_PROOF_FLAGS "" CACHE STRING "Flags for the reference, which a long run wants fast")
mark_as_advanced(EVENTBUS_PROOF_FLAGS)
target_compile_options(proof_programs PRIVATE ${EVENTBUS_PROOF_FLAGS})

add_library(proof_real_bus STATIC real_bus.cc)
eventbus_set_warnings(proof_real_bus)
eventbus_generate(TARGET proof_real_bus PROTOS game.proto IMPORT_DIRS "${PROJECT_SOURCE_DIR}")
# The library comes first, so that the linker takes its copies of inline functions, with its flags.
target_link_libraries(proof_real_bus PRIVATE eventbus::eventbus PUBLIC proof_programs)

eventbus_add_test(proof_test SOURCES proof_test.cc LIBRARIES proof_real_bus rapidcheck)
