// How often each verb comes in a random program, before its temper weighs in.
#ifndef EVENTBUS_TESTS_PROOF_ODDS_H_
#define EVENTBUS_TESTS_PROOF_ODDS_H_

#include "tests/proof/program.h"

namespace proof {

// Outside listeners, and inside them.
struct Odds {
  Verb verb;
  int outside;
  int inside;
};

constexpr Odds kAlways[] = {
    {Verb::kSubscribe, 30, 10}, {Verb::kSend, 25, 15}, {Verb::kRepeat, 10, 2},
    {Verb::kCreate, 6, 2},      {Verb::kFlush, 5, 0},
};

constexpr Odds kOften[] = {
    {Verb::kTry, 0, 4},
    {Verb::kHold, 6, 5},
    {Verb::kSubscribeAgain, 1, 3},
    {Verb::kUnsubscribe, 10, 12},
    {Verb::kDetach, 1, 1},
    {Verb::kPause, 2, 3},
    {Verb::kResume, 2, 3},
    {Verb::kUnsubscribeAll, 1, 1},
    {Verb::kUnsubscribeOwner, 2, 2},
    {Verb::kPost, 12, 6},
    {Verb::kFlush, 3, 1},
    {Verb::kClearQueue, 1, 1},
    {Verb::kShrinkToFit, 3, 1},
    {Verb::kToggleHold, 1, 1},
    {Verb::kConsume, 0, 3},
    {Verb::kStop, 0, 4},
    {Verb::kStopImmediately, 0, 4},
    {Verb::kThrow, 1, 3},
    {Verb::kSetParent, 4, 4},
    {Verb::kDestroy, 2, 4},
    {Verb::kDestroyLater, 1, 1},
    {Verb::kEntityFor, 1, 1},
    {Verb::kSetKey, 1, 1},
    {Verb::kFindEntity, 1, 0},
};

constexpr Odds kWithModels[] = {
    {Verb::kCreateRoot, 2, 1},  {Verb::kAdd, 10, 4},          {Verb::kRemove, 3, 4},
    {Verb::kSet, 25, 20},       {Verb::kAssign, 4, 3},        {Verb::kInspect, 4, 2},
    {Verb::kAddElement, 10, 5}, {Verb::kRemoveElement, 5, 5}, {Verb::kClearElements, 1, 1},
    {Verb::kExtract, 4, 3},     {Verb::kInsert, 4, 3},        {Verb::kDropExtracted, 1, 1},
};

}  // namespace proof

#endif  // EVENTBUS_TESTS_PROOF_ODDS_H_
