// A set of subscriptions.

#include "eventbus/subscription.h"

#include <utility>
#include <vector>

namespace eventbus {

void Subscriptions::Add(Subscription subscription) {
  if (!subscription.active()) return;
  if (all_.size() == all_.capacity()) {
    std::erase_if(all_, [](const Subscription& kept) { return !kept.active(); });
    all_.reserve(2 * all_.size());  // Leaves room, so that the next sweep is as far off.
  }
  all_.push_back(std::move(subscription));
}

void Subscriptions::Add(Subscriptions subscriptions) {
  for (Subscription& subscription : subscriptions.all_) Add(std::move(subscription));
}

void Subscriptions::Clear() noexcept {
  // Moved out first, because a capture's destructor may touch this set, or own it.
  const std::vector<Subscription> ending = std::move(all_);
}

}  // namespace eventbus
