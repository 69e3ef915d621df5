#include "src/core/lineup.h"

#include <algorithm>

#include "src/core/runs.h"

namespace eventbus::detail {

std::vector<ListenerView> Lineup(const Channels& channels, const Listeners& listeners,
                                 std::span<const std::uint64_t> ids,
                                 std::optional<std::span<const Entity>> walk, bool bubbles) {
  std::vector<const Channel*> heard_on;
  for (const std::uint64_t id : ids) {
    if (const Channel* channel = channels.Find(id)) heard_on.push_back(channel);
  }
  const Entity target = walk && !walk->empty() ? walk->front() : Entity{};
  std::vector<ListenerView> lineup;
  std::vector<Rank> step;
  const auto add_list = [&](Place place, SlotList& list) {
    listeners.table().ForEachIn(list, [&](const Listener& listener, Rank rank) {
      if (listener.place == place) step.push_back(rank);  // Leaves out the global list's mirrors.
    });
  };
  const auto add = [&](Place place) {
    for (const Channel* channel : heard_on) {
      if (SlotList* list = channel->At(place)) add_list(place, *list);
    }
  };
  const auto end_step = [&] {
    std::ranges::sort(step, Precedes);
    for (const Rank rank : step) {
      lineup.push_back(listeners.View(listeners.table()[rank.listener], rank, target));
    }
    step.clear();
  };

  if (!walk) {
    add(kGlobalPlace);
    for (const Channel* channel : heard_on) channel->on_entity.ForEach(add_list);
  }
  for (const Entity entity : walk.value_or(std::span<const Entity>())) {
    add(entity.index());
    if (bubbles) end_step();
  }
  add(kBusWidePlace);
  end_step();
  return lineup;
}

}  // namespace eventbus::detail
