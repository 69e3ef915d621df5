#include "src/core/runs.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "eventbus/detail/dispatcher.h"

namespace eventbus::detail {

void RunInChains(Slot* begin, Slot* end, void* event, Delivery& delivery) {
  // Without tail calls, a runaway would pay for a whole chain at each of its levels.
  const std::uint32_t halvings = std::min<std::uint32_t>(delivery.dispatcher->depth / 2, 16);
  const std::ptrdiff_t chain = std::max<std::ptrdiff_t>(kMaxChain >> halvings, 1);
  do {
    Slot* const chain_end = begin + std::min(end - begin, chain);
    begin->thunk(begin, chain_end, event, delivery);
    begin = chain_end;
  } while (begin != end && !delivery.halted);
}

// The loop over TakeRun, for two lists, with both cursors in registers.
void RunInterleaved(ListRef a, ListRef b, void* event, Delivery& delivery) {
  Cursor now = Cursor::Of(a, event);
  Cursor later = Cursor::Of(b, event);
  if (Precedes(*later.ranks, *now.ranks)) std::swap(now, later);
  for (;; std::swap(now, later)) {
    Run(now.TakeRunBefore(*later.ranks), delivery);
    if (delivery.halted) return;
    if (now.size == 0) break;
  }
  Run(later, delivery);
}

}  // namespace eventbus::detail
