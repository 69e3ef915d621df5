// How a Spy sees a whole delivery, of which a listener sees only its own turn.
#ifndef EVENTBUS_DETAIL_WITNESS_H_
#define EVENTBUS_DETAIL_WITNESS_H_

#include "eventbus/detail/envelope.h"
#include "eventbus/event_type.h"
#include "eventbus/outcome.h"

namespace eventbus::detail {

// A witness changes nothing on the bus. An event that has no listener is not delivered, and a held
// one is delivered when it is released.
class Witness {
 public:
  Witness() = default;
  Witness(const Witness&) = delete;
  Witness& operator=(const Witness&) = delete;
  virtual ~Witness() = default;

  // Events of such a type take the slow way. The answer never changes.
  virtual bool Watches(const EventType& type) const = 0;

  // These may come for other types too. The second does not come if a listener throws.
  virtual void BeforeDelivery(const Envelope& envelope) = 0;
  virtual void AfterDelivery(const Envelope& envelope, Outcome outcome) = 0;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_DETAIL_WITNESS_H_
