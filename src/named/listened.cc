#include "src/named/listened.h"

#include <algorithm>

#include "eventbus/detail/hashed_name.h"

namespace eventbus::detail {

std::vector<std::string> ListenedNames(Parts& parts) {
  std::vector<std::string> names;
  parts.channels.ForEach([&](const Channel& channel) {
    if (channel.listeners > 0 && HashedName(channel.name).channel().id == channel.id.id) {
      names.push_back(channel.name);
    }
  });
  std::ranges::sort(names);
  return names;
}

bool AnyListenerFits(Parts& parts, const NamedEvent& event) {
  Channel* channel = parts.channels.Find(event.channel.id);
  if (channel == nullptr) return false;
  bool fits = false;
  const auto ask = [&](Place /*place*/, SlotList& list) {
    parts.listeners.table().ForEachIn(list, [&](Listener& listener, Rank) {
      fits = fits || listener.ops->accepts(listener, &event);
    });
  };
  for (const Place place : {kGlobalPlace, kBusWidePlace}) {
    if (SlotList* list = channel->At(place)) ask(place, *list);
  }
  if (!fits) channel->on_entity.ForEach(ask);
  return fits;
}

}  // namespace eventbus::detail
