// Turns a subscription's options into the channel, the place and the filter that Listeners takes.
// The methods of Core that have the same names say what these do.
#ifndef EVENTBUS_SRC_SUBSCRIBING_H_
#define EVENTBUS_SRC_SUBSCRIBING_H_

#include <cstddef>
#include <cstdint>
#include <optional>

#include "eventbus/detail/compiler.h"
#include "eventbus/detail/core.h"
#include "src/core/parts.h"

namespace eventbus::detail {

// AddListener, with all that is rare.
Listener* AddAnyListener(Parts& parts, const Newcomer& newcomer);

EVENTBUS_ALWAYS_INLINE Listener* AddListener(Parts& parts, const Newcomer& newcomer) {
  const SubscribeOptions& options = newcomer.options;
  Channel* channel = parts.channels.FindRecent(newcomer.topic.channel);
  if (channel == nullptr || newcomer.ops == nullptr || options.on.key() || options.force ||
      !options.with.component_ids.empty() || parts.listeners.closed() ||
      parts.listeners.CanRelease(*channel)) [[unlikely]] {
    return AddAnyListener(parts, newcomer);
  }
  const std::optional<Entity>& entity = options.on.entity();
  if (entity && !parts.dispatcher.IsAlive(*entity)) return nullptr;
  return &parts.listeners.Add(*channel, entity ? entity->index() : kBusWidePlace, newcomer,
                              /*filter=*/0);
}

std::size_t UnsubscribeAll(Parts& parts, std::uint64_t id);
std::size_t UnsubscribeOwner(Parts& parts, const void* owner, const Where& on,
                             std::optional<std::uint64_t> id);

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_SUBSCRIBING_H_
