// Checks and completes an envelope before it is sent or queued, and tells of one that is refused.
#ifndef EVENTBUS_SRC_SENDING_H_
#define EVENTBUS_SRC_SENDING_H_

#include "eventbus/detail/compiler.h"
#include "eventbus/detail/envelope.h"
#include "eventbus/detail/observer.h"
#include "eventbus/detail/post.h"
#include "src/core/parts.h"

namespace eventbus::detail {

void ReportNoTarget(Parts& parts, const EventType& type);
void ReportFullQueue(Parts& parts, const Envelope& envelope);
void ShowRefusedPost(Parts& parts, Envelope envelope, Fate fate);

// The compiler sees to this, except for `Mask{-1}`.
inline bool HasTargetIfNeeded(Parts& parts, const Envelope& envelope) {
  if (!envelope.global() || envelope.type->traits.scope != Scope::kTargeted) return true;
  ReportNoTarget(parts, *envelope.type);
  return false;
}

// Completes the envelope. False, after an error, if it cannot be sent.
EVENTBUS_INLINE_IF_OPTIMISED bool Address(Parts& parts, Envelope& envelope) {
  if (!HasTargetIfNeeded(parts, envelope)) [[unlikely]] {
    parts.observers.Undelivered(envelope, Fate::kRefused);
    return false;
  }
  if (envelope.origin.key && !envelope.target) {
    envelope.target = parts.keys.Find(*envelope.origin.key);
  }
  envelope.origin.by_listener |= parts.dispatcher.depth > 0;
  return true;
}

// Moves the event into the queue. False, after an error, if it is refused.
EVENTBUS_ALWAYS_INLINE bool Post(Parts& parts, Envelope& envelope) {
  if (!HasTargetIfNeeded(parts, envelope)) return false;
  // The event is meant for the key's entity, not for a later one with that key. An entity that
  // comes and goes with the key's listeners is another matter: it is looked up at the flush.
  if (envelope.origin.key) {
    const Entity entity = parts.keys.Find(*envelope.origin.key);
    if (entity && !parts.entities[entity.index()].transient) envelope.target = entity;
  }
  envelope.origin.by_listener = parts.dispatcher.depth > 0;
  if (AppendEnvelope(parts.queue.lane(), envelope)) return true;
  ReportFullQueue(parts, envelope);
  return false;
}

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_SENDING_H_
