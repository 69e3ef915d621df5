// Runs a program in any world.
#ifndef EVENTBUS_TESTS_PROOF_RUNNER_H_
#define EVENTBUS_TESTS_PROOF_RUNNER_H_

#include "tests/proof/program.h"
#include "tests/proof/trace.h"
#include "tests/proof/world.h"

namespace proof {

// What the program does depends only on what it has seen, so two worlds that follow the rules give
// one trace. It ends the world too, and catches only what the program itself throws.
Trace Run(const Program& program, WorldMaker make_world);

}  // namespace proof

#endif  // EVENTBUS_TESTS_PROOF_RUNNER_H_
