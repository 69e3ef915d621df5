// Bounds the stack of tasks that each end the next one's wait.

#include "eventbus/task.h"

#include "src/core/scoped_value.h"

namespace eventbus::detail {
namespace {

constexpr int kMaxEmptyResumes = 64;

// The innermost ResumeEmpty that is running on this thread.
struct EmptyResume {
  int depth = 0;
  Ring* postponed = nullptr;
};

constinit thread_local EmptyResume innermost;

}  // namespace

void Coroutine::ResumeEmpty() noexcept {
  if (innermost.depth == kMaxEmptyResumes) return JoinBefore(*innermost.postponed);
  Ring postponed;
  const ScopedValue nested(innermost, {innermost.depth + 1, &postponed});
  Resume(nullptr);
  while (postponed.next != &postponed) {
    auto& first = static_cast<Coroutine&>(*postponed.next);
    first.Leave();
    first.Resume(nullptr);
  }
}

}  // namespace eventbus::detail
