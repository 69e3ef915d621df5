#include "src/core/runs.h"

#include <algorithm>

namespace eventbus::detail {

void RunInChains(Slot* begin, Slot* end, void* event, Delivery& delivery) {
  do {
    Slot* const chain_end = begin + std::min(end - begin, kMaxChain);
    begin->thunk(begin, chain_end, event, delivery);
    begin = chain_end;
  } while (begin != end && !delivery.halted);
}

// ForEachRun for the commonest case, with both cursors in registers.
void RunBoth(SlotList& first, SlotList& second, void* event, Delivery& delivery) {
  Cursor now{first.begin(), first.end(), event};
  Cursor later{second.begin(), second.end(), event};
  if (Precedes(*later.begin, *now.begin)) std::swap(now, later);
  for (;; std::swap(now, later)) {
    Slot* const end = EndOfRun(now, *later.begin);
    Run(now.begin, end, event, delivery);
    if (delivery.halted) return;
    if (end == now.end) break;
    now.begin = end;
  }
  Run(later.begin, later.end, event, delivery);
}

}  // namespace eventbus::detail
