#include "src/subscribing.h"

#include <string>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"

namespace eventbus::detail {
namespace {

// Nothing for a dead entity, or a key that has none.
std::optional<Place> PlaceOf(const Parts& parts, const Where& on) {
  if (!on.entity() && !on.key()) return kBusWidePlace;
  if (on.key() && on.key()->is_global()) return kGlobalPlace;
  const Entity entity = on.key() ? parts.keys.Find(*on.key()) : on.entity().value_or(Entity{});
  return parts.entities.IsAlive(entity) ? std::optional(entity.index()) : std::nullopt;
}

}  // namespace

EVENTBUS_NOINLINE Listener* AddAnyListener(Parts& parts, const Newcomer& newcomer) {
  const SubscribeOptions& options = newcomer.options;
  const std::optional<std::uint16_t> filter = parts.filters.Intern(options.with);
  if (newcomer.ops == nullptr || !filter) {
    parts.errors.Report(Error::Code::kMisuse,
                        absl::StrCat("a listener of ", std::string(newcomer.topic.name),
                                     filter ? " is null" : " has the 65,536th distinct `with`"));
    return nullptr;
  }
  Channel* channel = parts.channels.Open(newcomer.topic);
  if (channel != nullptr && parts.listeners.CanRelease(*channel)) {
    parts.listeners.Release(*channel);
    // The captures' destructors may have done anything.
    channel = parts.channels.Open(newcomer.topic);
  }
  if (channel == nullptr || parts.listeners.closed()) return nullptr;

  const std::optional<Key>& key = options.on.key();
  if (key && !key->is_global()) parts.keys.FindOrCreate(*key);
  const std::optional<Place> place = PlaceOf(parts, options.on);
  if (!place) return nullptr;
  absl::Cleanup undo = [&] {
    if (IsEntity(*place)) parts.keys.FreeIfUnused(*place);
  };
  Listener& listener = parts.listeners.Add(*channel, *place, newcomer, *filter);
  std::move(undo).Cancel();
  if (options.force && IsEntity(*place)) {
    for (Hook* hook : parts.hooks) hook->AfterForce(*place);
  }
  return &listener;
}

std::size_t UnsubscribeAll(Parts& parts, std::uint64_t id) {
  Channel* channel = parts.channels.Find(id);
  const std::size_t count = channel == nullptr ? 0 : parts.listeners.EndOnChannel(*channel);
  parts.listeners.Reap();
  return count;
}

std::size_t UnsubscribeOwner(Parts& parts, const void* owner, const Where& on,
                             std::optional<std::uint64_t> id) {
  const Channel* channel = id ? parts.channels.Find(*id) : nullptr;
  const std::optional<Place> place = PlaceOf(parts, on);
  if (!place || (id && channel == nullptr)) return 0;
  const std::size_t count =
      parts.listeners.EndOwned(owner, place == kBusWidePlace ? std::nullopt : place, channel);
  parts.listeners.Reap();
  return count;
}

}  // namespace eventbus::detail
