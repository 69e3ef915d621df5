// How a tracer or a spy sees whole deliveries. Unlike a Hook, an observer has no say in them.
#ifndef EVENTBUS_DETAIL_OBSERVER_H_
#define EVENTBUS_DETAIL_OBSERVER_H_

#include <cstdint>

#include "eventbus/call_site.h"
#include "eventbus/detail/envelope.h"
#include "eventbus/detail/slot.h"
#include "eventbus/entity.h"

namespace eventbus::detail {

// A Hold splits an event's listeners in two.
enum class Pass : std::uint8_t { kEveryone, kImmediate, kHeld };

// Why a send is not being delivered.
enum class Fate : std::uint8_t {
  kUnheard,      // Nobody listens.
  kDeadTarget,   // Its target is null or dead.
  kQueueFull,    // It was being posted.
  kRefused,      // The bus has reported an error: a runaway, a cascade, a conflict or a misuse.
  kIntercepted,  // A hook keeps it from this bus's listeners.
  kHeld,         // These two come again later.
  kWaiting,      // A change, behind the one whose listener raised it.
};

// A live listener, as it subscribed. The text of its site is good until the game's code next runs.
struct ListenerView {
  CallSite site;
  int priority = 0;
  Entity on;  // Null if it is bus-wide, or `global_only`.
  bool global_only = false;
  bool once = false;
  bool immediate = false;
  bool paused = false;
  bool filtered_out = false;  // Its `with` does not match.
};

// None of these may change the bus or run the game's code. An observer is also told of sends that
// it does not watch, and of the rest of those that began before it came; it knows its own by the
// address of their Delivery.
class Observer {
 public:
  Observer() = default;
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  virtual ~Observer() = default;

  // Sends on a watched channel take the slow way. The answer never changes.
  virtual bool Watches(std::uint64_t channel_id) const = 0;

  // A refused post may have no `event`.
  virtual void Undelivered(const Envelope& envelope, Pass pass, Fate fate) = 0;
  virtual void BeforeDelivery(const Envelope& envelope, Pass pass, const Delivery& delivery) = 0;
  virtual void BeforeListener(const Delivery& delivery, const ListenerView& listener) = 0;
  // These two are also called while an exception passes.
  virtual void AfterListener(const Delivery& delivery, bool threw) = 0;
  virtual void AfterDelivery(const Delivery& delivery) = 0;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_DETAIL_OBSERVER_H_
