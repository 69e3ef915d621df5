// The events of an entity that joins or leaves a parent. docs/models.md gives their order.
#ifndef EVENTBUS_TREE_EVENTS_H_
#define EVENTBUS_TREE_EVENTS_H_

#include <cstdint>
#include <string>
#include <utility>

#include "eventbus/detail/compiler.h"
#include "eventbus/detail/models.h"
#include "eventbus/entity.h"
#include "eventbus/event_base.h"
#include "eventbus/event_type.h"

namespace eventbus {
namespace detail {

template <class E>
class TreeEvent : public Subscribable<E> {
 public:
  // A bus sends these events from the first time that anyone subscribes to one.
  static void Attach(Bus& bus) { ModelsOf(bus); }
};

// Where a child is, or was, when the event was raised.
class Placement {
 public:
  Placement(Entity child, Entity parent, std::uint64_t field_id, std::string key)
      : child_(child), parent_(parent), field_id_(field_id), key_(std::move(key)) {}

  Entity child() const { return child_; }
  Entity parent() const { return parent_; }
  // The map key, list index or field name. Empty for a child that no model holds.
  const std::string& key() const { return key_; }

  bool IsIn(Entity parent, std::uint64_t field_id) const {
    return parent_ == parent && field_id_ == field_id;
  }

 private:
  Entity child_;
  Entity parent_;
  std::uint64_t field_id_;  // The id of the holding field's event, or 0.
  std::string key_;
};

}  // namespace detail

// The child is being attached under another key, or to another collection, than it last had.
class NameChanged : public detail::TreeEvent<NameChanged> {
 public:
  static constexpr EventTraits kTraits =
      detail::BuiltInTraits("eventbus.NameChanged", Kind::kNotification);
  EVENTBUS_API static const EventType kType;
};

// These two go to each entity of a subtree that comes under a root, or no longer is, parents first.

class AddedToRoot : public detail::TreeEvent<AddedToRoot> {
 public:
  static constexpr EventTraits kTraits =
      detail::BuiltInTraits("eventbus.AddedToRoot", Kind::kNotification);
  EVENTBUS_API static const EventType kType;
};

class RemovedFromRoot : public detail::TreeEvent<RemovedFromRoot> {
 public:
  static constexpr EventTraits kTraits =
      detail::BuiltInTraits("eventbus.RemovedFromRoot", Kind::kNotification);
  EVENTBUS_API static const EventType kType;
};

// These two go to the child alone.

class AddedToParent : public detail::TreeEvent<AddedToParent> {
 public:
  static constexpr EventTraits kTraits =
      detail::BuiltInTraits("eventbus.AddedToParent", Kind::kNotification);
  EVENTBUS_API static const EventType kType;
};

class RemovedFromParent : public detail::TreeEvent<RemovedFromParent> {
 public:
  static constexpr EventTraits kTraits =
      detail::BuiltInTraits("eventbus.RemovedFromParent", Kind::kNotification);
  EVENTBUS_API static const EventType kType;
};

// These two bubble from the child, through its new ancestors or its former ones.

class Added : public detail::TreeEvent<Added>, public detail::Placement {
 public:
  using Placement::Placement;

  static constexpr EventTraits kTraits =
      detail::BuiltInTraits("eventbus.Added", Kind::kNotification, /*bubbles=*/true);
  EVENTBUS_API static const EventType kType;
};

class Removed : public detail::TreeEvent<Removed>, public detail::Placement {
 public:
  using Placement::Placement;

  static constexpr EventTraits kTraits =
      detail::BuiltInTraits("eventbus.Removed", Kind::kNotification, /*bubbles=*/true);
  EVENTBUS_API static const EventType kType;
};

}  // namespace eventbus

#endif  // EVENTBUS_TREE_EVENTS_H_
