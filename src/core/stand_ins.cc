#include "src/core/stand_ins.h"

#include <new>

#include "eventbus/detail/dispatcher.h"
#include "eventbus/detail/thunk.h"

namespace eventbus::detail {
namespace {

template <bool kMirror>
void RunStandIns(Slot* slot, Slot* end, void* event, Delivery& delivery) {
  do {
    const Listener& listener = *ObjectAt<Listener*>(slot->word);
    if (Slot* real = listener.slot; real != nullptr) {
      if constexpr (kMirror) delivery.current = delivery.dispatcher->entities[listener.place];
      real->thunk(real, real + 1, event, delivery);
      if (delivery.halted) return;
    }
    ++slot;
  } while (slot != end && slot->thunk == &RunStandIns<kMirror>);
  if constexpr (kMirror) delivery.current = {};
  if (slot != end) slot->thunk(slot, end, event, delivery);
}

}  // namespace

Slot StandInFor(Listener& listener, bool mirror) {
  Slot slot{.thunk = mirror ? &RunStandIns<true> : &RunStandIns<false>, .word = {}};
  ::new (slot.word) Listener*(&listener);
  return slot;
}

}  // namespace eventbus::detail
