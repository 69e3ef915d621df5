// The event that an entity hears last.
#ifndef EVENTBUS_BEFORE_DESTROY_H_
#define EVENTBUS_BEFORE_DESTROY_H_

#include "eventbus/detail/compiler.h"
#include "eventbus/event_base.h"
#include "eventbus/event_type.h"

namespace eventbus {

// Sent by Bus::Destroy to each doomed entity, children first, while all is still usable.
class BeforeDestroy : public Subscribable<BeforeDestroy> {
 public:
  static constexpr EventTraits kTraits =
      detail::BuiltInTraits("eventbus.BeforeDestroy", Kind::kTrigger);
  EVENTBUS_API static const EventType kType;
};

}  // namespace eventbus

#endif  // EVENTBUS_BEFORE_DESTROY_H_
