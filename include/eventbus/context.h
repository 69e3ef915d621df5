// What a listener can ask about, and do to, the delivery that called it.
#ifndef EVENTBUS_CONTEXT_H_
#define EVENTBUS_CONTEXT_H_

#include <optional>

#include "eventbus/detail/compiler.h"
#include "eventbus/detail/dispatcher.h"
#include "eventbus/detail/slot.h"
#include "eventbus/entity.h"
#include "eventbus/peer.h"
#include "eventbus/target.h"

namespace eventbus {

// What every context has, whatever the event. Valid only during the listener's call.
class BasicContext {
 public:
  EVENTBUS_ALWAYS_INLINE explicit BasicContext(detail::Delivery& delivery) : delivery_(delivery) {}
  BasicContext(const BasicContext&) = delete;
  BasicContext& operator=(const BasicContext&) = delete;

  Bus& bus() const { return *delivery_.dispatcher->bus; }

  // Null in a global send, and in a send to a key that has no entity. It may be dead by now.
  Entity target() const { return delivery_.target; }

  // The entity whose listener is running; for a bus-wide listener, the target.
  Entity current() const { return delivery_.current; }

  // A component of current(), or null. Defined in "eventbus/model.h".
  template <class T>
  T* Get() const;

  // The key of kind K that the event was sent to, or else the target's.
  template <class K>
  std::optional<K> key() const {
    const std::optional<Key> found = KeyLike(K{});
    return found ? found->As<K>() : std::nullopt;
  }

  // Who sent the event, if it came over the network or from a recording of one that did.
  std::optional<Peer> peer() const {
    return delivery_.origin != nullptr ? delivery_.origin->peer : std::nullopt;
  }

  // Whether a listener has stopped the event from bubbling further.
  bool stopped() const { return delivery_.stopped; }

 protected:
  void MarkConsumed() { delivery_.consumed = delivery_.halted = true; }

  void MarkStopped(bool at_once) {
    if (!delivery_.walking) return;
    delivery_.stopped = true;
    if (at_once) delivery_.halted = true;
  }

 private:
  std::optional<Key> KeyLike(Key example) const {
    const detail::Origin* origin = delivery_.origin;
    if (origin != nullptr && origin->key && origin->key->SameKindAs(example)) return origin->key;
    return delivery_.dispatcher->core->KeyLike(target(), example);
  }

  detail::Delivery& delivery_;
};

// The optional second parameter of a listener of E, taken by reference.
template <class E>
class Context : public BasicContext {
 public:
  using BasicContext::BasicContext;

  // Ends the delivery when this listener returns: nobody else hears the event.
  void Consume() {
    static_assert(E::kTraits.consumable, "eventbus: this event is not consumable");
    MarkConsumed();
  }

  // Ends the walk through entities after the current one. Bus-wide listeners still hear the
  // event, and in a global send a stop does nothing.
  void StopPropagation() { Stop(false); }

  // The same, and skips the current entity's remaining listeners too.
  void StopImmediatePropagation() { Stop(true); }

 private:
  void Stop(bool at_once) {
    static_assert(E::kTraits.bubbles, "eventbus: this event does not bubble, so it cannot stop");
    MarkStopped(at_once);
  }
};

}  // namespace eventbus

#endif  // EVENTBUS_CONTEXT_H_
