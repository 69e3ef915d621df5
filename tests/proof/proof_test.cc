// Random programs do the same on the bus as on the reference. docs/proof.md says how to run more.
// This is the only file that includes RapidCheck, which is slow to compile.

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cstdlib>
#include <iostream>
#include <sstream>
#include <string>

#include "tests/proof/program.h"
#include "tests/proof/runner.h"

namespace proof {
namespace {

long FromEnvironment(const char* name, long otherwise) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::stol(text) : otherwise;
}

rc::Gen<Program> AnyProgram() {
  return [](rc::Random random, int size) {
    return rc::shrinkable::shrinkRecur(Generate(random.next(), size), [](const Program& program) {
      return rc::seq::fromContainer(Simplify(program));
    });
  };
}

TEST(RandomPrograms, MatchTheReferenceCallForCall) {
  long programs = 0;
  long left_open = 0;
  long operations = 0;
  long calls = 0;
  const auto property = [&] {
    const Program program = *AnyProgram();
    const Trace expected = proof::Run(program, MakeReference);
    const Trace found = proof::Run(program, MakeRealBus);
    if (const auto difference = Difference(expected, found)) RC_FAIL(*difference);
    ++programs;
    left_open += expected.left_open ? 1 : 0;
    operations += expected.operations;
    calls += expected.calls;
  };

  // Each seed gives a few programs of growing size. RC_PARAMS can turn shrinking off.
  rc::detail::TestParams parameters = rc::detail::configuration().testParams;
  parameters.maxSuccess = 5;
  parameters.seed = FromEnvironment("EVENTBUS_SEED", 0);
  for (const long wanted = FromEnvironment("EVENTBUS_OPERATIONS", 200'000); operations < wanted;
       ++parameters.seed) {
    const long before = operations;
    const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata(), parameters);
    if (result.is<rc::detail::SuccessResult>()) continue;
    std::ostringstream message;
    rc::detail::printResultMessage(result, message);
    FAIL() << "EVENTBUS_SEED=" << parameters.seed << " fails, after " << before
           << " operations that passed.\n"
           << message.str();
  }
  std::cout << operations << " operations and " << calls << " calls of listeners, in " << programs
            << " programs; " << left_open << " ended where the rules leave the rest open.\n";
  EXPECT_LE(left_open, 5 + programs / 10) << "too many programs end early to prove much";
}

}  // namespace
}  // namespace proof
