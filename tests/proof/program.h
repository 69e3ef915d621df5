// A random program, as plain data. Every program is valid, so any part of one may be cut away.
#ifndef EVENTBUS_TESTS_PROOF_PROGRAM_H_
#define EVENTBUS_TESTS_PROOF_PROGRAM_H_

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <vector>

#include "tests/proof/world.h"

namespace proof {

// runner.cc says what each does with its operands.
enum class Verb {
  // clang-format off
  kRepeat, kTry, kHold,  // These run their body.
  kSubscribe,            // Its listener runs the body.
  kSubscribeAgain, kUnsubscribe, kDetach, kPause, kResume, kUnsubscribeAll, kUnsubscribeOwner,
  kSend, kPost, kFlush, kClearQueue, kShrinkToFit, kToggleHold,
  kConsume, kStop, kStopImmediately, kThrow,
  kCreate, kCreateRoot, kSetParent, kDestroy, kDestroyLater, kEntityFor, kSetKey, kFindEntity,
  kAdd, kRemove, kSet, kAssign, kInspect,
  kAddElement, kRemoveElement, kClearElements, kExtract, kInsert, kDropExtracted,
  // clang-format on
};

// From `least` to `least + spread`. It differs in each round of a kRepeat and in each call.
struct Number {
  bool operator==(const Number&) const = default;
  int least = 0;
  int spread = 0;
};

// An entity, a place or a listener. kOwn is the running listener, or its current entity.
struct Pick {
  bool operator==(const Pick&) const = default;
  enum { kNone, kAnywhere, kOwn, kNewest, kOldest, kKey } from = kNone;
  Number n{};
};

// A `with` below this is as in Options. From here on it names one type that no entity has.
constexpr int kPlainWiths = 2 << kKinds;

// The rest of a subscription's options.
struct Manner {
  bool operator==(const Manner&) const = default;
  Number shape{};
  Number with{};
  bool once = false;
  bool immediate = false;
  bool force = false;
  bool collection = false;
  bool dying_runs_body = false;  // So does its captures' destructor.
};

struct Step {
  Verb verb;
  Number type{};
  Pick at{};
  Pick other{};    // A parent, a listener or an owner.
  Number n{};      // A count, priority, key, index or value.
  Number which{};  // A queue, kind, field or way.
  Manner manner{};
  std::vector<Step> body{};
};

struct Program {
  Limits limits{};
  int fuel = 0;               // How many steps listeners may take for one that is outside them.
  std::size_t max_lines = 0;  // No step starts once the trace is longer.
  std::vector<Step> steps{};
};

// `size` is from 0 to 100.
Program Generate(std::uint64_t seed, int size);

// The programs that are one cut simpler, deepest cuts first.
std::vector<Program> Simplify(const Program& program);

std::ostream& operator<<(std::ostream& out, const Program& program);

}  // namespace proof

#endif  // EVENTBUS_TESTS_PROOF_PROGRAM_H_
