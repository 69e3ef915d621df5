// Where a callable is kept, and the thunk that calls it.
#ifndef EVENTBUS_DETAIL_THUNK_H_
#define EVENTBUS_DETAIL_THUNK_H_

#include <cstddef>
#include <cstring>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

#include "eventbus/detail/compiler.h"
#include "eventbus/detail/listener.h"
#include "eventbus/detail/slot.h"

namespace eventbus::detail {

// A callable lives in its slot if it can, which saves a cache miss; otherwise in its Listener;
// otherwise on the heap, with the pointer in its Listener.
template <class F>
concept FitsInSlot = std::is_trivially_copyable_v<F> && sizeof(F) <= sizeof(Slot::word);

template <class F>
concept FitsInListener = sizeof(F) <= sizeof(Listener::captures) && alignof(F) <= 8 &&
                         std::is_nothrow_move_constructible_v<F>;

// One on the heap that is only bytes goes in a box, which the bus frees once the channel is idle.
// It needs no RunningMark, so its pointer can live in the slot.
template <class F>
concept Boxed = !FitsInListener<F> && std::is_trivially_copyable_v<F> &&
                alignof(F) <= alignof(std::max_align_t);

template <class F>
using Kept =
    std::conditional_t<FitsInListener<F>, F, std::conditional_t<Boxed<F>, F*, std::unique_ptr<F>>>;

template <class K>
std::byte* HomeOf(Listener& listener) {
  if (!FitsInSlot<K>) return listener.captures;
  return listener.guarded ? listener.captures + offsetof(Slot, word) : listener.slot->word;
}

template <class T>
EVENTBUS_ALWAYS_INLINE T& ObjectAt(std::byte* bytes) {
  return *std::launder(reinterpret_cast<T*>(bytes));
}

template <class F>
EVENTBUS_ALWAYS_INLINE F& CallableAt(std::byte* home) {
  if constexpr (FitsInListener<F>) {
    return ObjectAt<F>(home);
  } else {
    return *ObjectAt<Kept<F>>(home);
  }
}

// Keeps a listener's captures alive during its own call.
class RunningMark {
 public:
  explicit RunningMark(Listener& listener) : listener_(listener), was_(listener.running) {
    listener.running = true;
  }
  RunningMark(const RunningMark&) = delete;
  RunningMark& operator=(const RunningMark&) = delete;
  ~RunningMark() { listener_.running = was_; }

 private:
  Listener& listener_;
  bool was_;
};

// `Caller` turns the event's address and the delivery into the arguments that an F takes. It has
// `static void Call(F&, void* event, Delivery&)` and says in `kMayHalt` whether an F can halt.
// One that passes over some events also has `static bool Accepts(const F&, const void* event)`.
template <class F, class Caller>
EVENTBUS_LOCAL EVENTBUS_HOT_LOOP void CallListeners(Slot* slot, Slot* end, void* event,
                                                    Delivery& delivery) {
  // Neighbours of one type are one loop, with the listener inlined. The hints lay the code out so
  // that going round, or on to another thunk, is one jump.
  for (;;) {
    if constexpr (FitsInSlot<Kept<F>>) {
      Caller::Call(CallableAt<F>(slot->word), event, delivery);
    } else if constexpr (std::is_trivially_destructible_v<Kept<F>>) {
      Caller::Call(ObjectAt<F>(ObjectAt<Listener*>(slot->word)->captures), event, delivery);
    } else {
      Listener& listener = *ObjectAt<Listener*>(slot->word);
      const RunningMark mark(listener);
      Caller::Call(CallableAt<F>(listener.captures), event, delivery);
    }
    if constexpr (Caller::kMayHalt) {
      if (delivery.halted) return;
    }
    if (++slot == end) return;
    if (slot->thunk != &CallListeners<F, Caller>) [[likely]] {
      return HandOn(slot, end, event, delivery);
    }
  }
}

// The captures are moved out first: their destructors may reuse the Listener, or end the bus.
template <class K>
EVENTBUS_LOCAL void DestroyCaptures(Listener& listener) {
  K& kept = ObjectAt<K>(listener.captures);
  const K last(std::move(kept));
  kept.~K();  // NOLINT(bugprone-use-after-move)
}

template <class F, class Caller>
EVENTBUS_LOCAL bool Accepts(Listener& listener, const void* event) {
  return Caller::Accepts(CallableAt<F>(HomeOf<Kept<F>>(listener)), event);
}

template <class F, class Caller>
constexpr ListenerOps OpsFor() {
  ListenerOps ops{.thunk = &CallListeners<F, Caller>,
                  .destroy = nullptr,
                  .accepts = nullptr,
                  .box_size = Boxed<F> ? sizeof(F) : 0,
                  .fits_in_slot = FitsInSlot<Kept<F>>};
  if constexpr (!std::is_trivially_destructible_v<Kept<F>>) ops.destroy = &DestroyCaptures<Kept<F>>;
  if constexpr (requires { &Caller::Accepts; }) ops.accepts = &Accepts<F, Caller>;
  return ops;
}

template <class F, class Caller>
EVENTBUS_LOCAL inline constexpr ListenerOps kListenerOps = OpsFor<F, Caller>();

// Does whatever can throw in taking a callable, before the bus is touched.
template <class F, class Given>
Kept<F> Keep(Given&& callable) {
  if constexpr (FitsInListener<F>) {
    return F(std::forward<Given>(callable));
  } else if constexpr (Boxed<F>) {
    return const_cast<F*>(std::addressof(callable));  // Install only reads it.
  } else {
    return std::make_unique<F>(std::forward<Given>(callable));
  }
}

template <class F>
void Install(Kept<F>& kept, Listener& listener) noexcept {
  if constexpr (Boxed<F>) {
    kept = static_cast<F*>(std::memcpy(ObjectAt<void*>(listener.captures), kept, sizeof(F)));
  }
  ::new (HomeOf<Kept<F>>(listener)) Kept<F>(std::move(kept));
}

}  // namespace eventbus::detail

#endif  // EVENTBUS_DETAIL_THUNK_H_
