#include "src/core/registry.h"

#include <algorithm>
#include <cstddef>

#include "absl/cleanup/cleanup.h"

namespace eventbus::detail {

bool Registry::Add(const Schema& schema) {
  std::size_t added = 0;
  absl::Cleanup undo = [&] {
    for (const EventType* type : schema.events.first(added)) Forget(*type);
  };
  for (const EventType* type : schema.events) {
    Channel* channel = channels_.Open(Topic::Of(*type));
    if (channel == nullptr) return false;
    channel->registered.push_back(type);
    ++added;
  }
  schemas_.reserve(schemas_.size() + 1);
  for (Hook* hook : hooks_) {
    if (!hook->MayRegister(schema)) return false;
  }
  schemas_.push_back(&schema);
  std::move(undo).Cancel();
  return true;
}

void Registry::Remove(const Schema& schema) noexcept {
  schemas_.erase(std::ranges::find(schemas_, &schema));
  ++removals_;
  for (const EventType* type : schema.events) Withdraw(*type, Forget(*type));
  for (Hook* hook : hooks_) hook->AfterUnregister(schema);
}

void Registry::RemoveRefused(const Schema& schema) noexcept {
  for (const EventType* type : schema.events) {
    const EventType* kept = Find(type->traits.id);
    if (kept != nullptr && kept->traits.layout == type->traits.layout) {
      Withdraw(*type, kept);
    } else {
      queue_.CancelAllOf(*type);
      holds_.CancelAllOf(*type);
    }
  }
}

// Returns a row of the same type that is still registered, if there is one.
const EventType* Registry::Forget(const EventType& type) noexcept {
  auto& registered = channels_.Find(type.traits.id)->registered;
  registered.erase(std::ranges::find(registered, &type));
  return registered.empty() ? nullptr : registered.front();
}

void Registry::Withdraw(const EventType& type, const EventType* successor) noexcept {
  Channel* channel = channels_.Find(type.traits.id);
  if (successor == nullptr && channel != nullptr) listeners_.EndOnChannel(*channel);
  queue_.Rehome(type, successor);
  holds_.Rehome(type, successor);
}

}  // namespace eventbus::detail
