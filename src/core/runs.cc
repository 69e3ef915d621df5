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

void RunInterleaved(SlotList& a, SlotList& b, void* event, Delivery& delivery) {
  Cursor cursors[] = {{a.begin(), a.end(), event}, {b.begin(), b.end(), event}};
  ForEachRun(cursors, delivery,
             [&](Slot* begin, Slot* end, void*) { Run(begin, end, event, delivery); });
}

}  // namespace eventbus::detail
