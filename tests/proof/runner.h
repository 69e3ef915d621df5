// Runs a program in any world.
#ifndef EVENTBUS_TESTS_PROOF_RUNNER_H_
#define EVENTBUS_TESTS_PROOF_RUNNER_H_

#include <cstddef>

#include "tests/proof/program.h"
#include "tests/proof/trace.h"
#include "tests/proof/world.h"

namespace proof {

constexpr std::size_t kMaxLines = 30'000;

// What the program does depends only on what it has seen, so two worlds that follow the rules give
// one trace. It ends the world too, and catches only what the program itself throws. No step
// starts once the trace has more than `max_lines`.
Trace Run(const Program& program, WorldMaker make_world, std::size_t max_lines = kMaxLines);

}  // namespace proof

#endif  // EVENTBUS_TESTS_PROOF_RUNNER_H_
