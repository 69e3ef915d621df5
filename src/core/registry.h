// The schemas that are registered, and what goes when one no longer is.
#ifndef EVENTBUS_SRC_CORE_REGISTRY_H_
#define EVENTBUS_SRC_CORE_REGISTRY_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "eventbus/event_type.h"
#include "eventbus/schema.h"
#include "src/core/channels.h"
#include "src/core/holds.h"
#include "src/core/hook.h"
#include "src/core/listeners.h"
#include "src/core/queue.h"

namespace eventbus::detail {

class Registry {
 public:
  Registry(Channels& channels, Listeners& listeners, Holds& holds, Queue& queue,
           const std::vector<Hook*>& hooks)
      : channels_(channels), listeners_(listeners), holds_(holds), queue_(queue), hooks_(hooks) {}

  // All or nothing: false, after an error, if any type conflicts with one that is in use.
  bool Add(const Schema& schema);
  // Leaves the listeners that it ends for Reap.
  void Remove(const Schema& schema) noexcept;

  // For a schema that Add refused: its module's queued and held events must not outlive it either.
  void RemoveRefused(const Schema& schema) noexcept;

  // The row of a registered event, or null. It is valid until a registration ends.
  const EventType* Find(std::uint64_t id) const {
    const Channel* channel = channels_.Find(id);
    return channel == nullptr || channel->registered.empty() ? nullptr
                                                             : channel->registered.front();
  }

  const EventType* Find(std::string_view name) const {
    const EventType* type = Find(IdOf(name));
    return type != nullptr && type->name == name ? type : nullptr;
  }

  // One for each live registration.
  const std::vector<const Schema*>& schemas() const { return schemas_; }
  std::uint64_t removals() const { return removals_; }

  // Ends whatever depends on this copy of a row, which `successor` replaces unless it is null.
  void Withdraw(const EventType& type, const EventType* successor) noexcept;

 private:
  const EventType* Forget(const EventType& type) noexcept;

  Channels& channels_;
  Listeners& listeners_;
  Holds& holds_;
  Queue& queue_;
  const std::vector<Hook*>& hooks_;
  std::vector<const Schema*> schemas_;
  std::uint64_t removals_ = 0;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_CORE_REGISTRY_H_
