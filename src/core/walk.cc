#include "src/core/walk.h"

#include <array>
#include <cstdint>

namespace eventbus::detail {

std::optional<bool> DeliverUpwards(Dispatcher& dispatcher, const Cell& cell, Entity target,
                                   const void* event) {
  // Taken before anyone runs: who listens then, and on which ancestors, is who hears.
  struct Stop {
    Slot* begin;
    Slot* end;
    std::uint64_t entity;
  };
  std::array<Stop, 8> stops;
  std::size_t count = 0;
  const EntityMap<SlotList>& lists = cell.channel->on_entity;
  for (std::uint32_t index = target.index(); index != 0; index = dispatcher.parents[index]) {
    SlotList* list = lists.Find(index);
    if (list == nullptr) continue;
    if (count == stops.size()) return std::nullopt;
    stops[count++] = {list->begin(), list->end(), dispatcher.entities[index].bits()};
  }
  Slot* const wide_begin = cell.bus_wide != nullptr ? cell.bus_wide->begin() : nullptr;
  Slot* const wide_end = cell.bus_wide != nullptr ? cell.bus_wide->end() : nullptr;

  Delivery delivery{.dispatcher = &dispatcher, .target = target, .current = target};
  const Frame frame(dispatcher, *cell.channel);
  void* const payload = const_cast<void*>(event);
  WalkUp(
      delivery, count, [&](std::size_t i) { return Entity::FromBits(stops[i].entity); },
      [&](std::size_t i) { Run(stops[i].begin, stops[i].end, payload, delivery); },
      [&] {
        if (wide_begin != nullptr) Run(wide_begin, wide_end, payload, delivery);
      });
  return delivery.consumed;
}

}  // namespace eventbus::detail
