#include "src/core/walk.h"

#include <array>
#include <cstdint>

namespace eventbus::detail {

EVENTBUS_HOT_LOOP Attempt DeliverUpwards(const Cell& cell, void* event, Delivery& delivery) {
  Dispatcher& dispatcher = *delivery.dispatcher;
  // Taken before anyone runs: who listens then, and on which ancestors, is who hears.
  struct Stop {
    Slot* begin;
    Slot* end;
    std::uint64_t entity;
  };
  std::array<Stop, 8> stops;
  std::size_t count = 0;
  const auto& lists = cell.channel->on_entity;
  const std::uint32_t* const parents = dispatcher.parents;
  for (std::uint32_t index = delivery.target.index(); index != 0; index = parents[index]) {
    const ListRef list = lists.Find(index);
    if (!list) [[likely]] {
      continue;
    }
    if (count == stops.size()) return Attempt::kNotPlain;
    stops[count++] = {list.begin(), list.end(), dispatcher.entities[index].bits()};
  }
  const ListRef wide = cell.bus_wide;
  Slot* const wide_end = wide ? wide.end() : nullptr;

  const Frame frame(dispatcher, *cell.channel);
  const auto entity_at = [&](std::size_t i) { return Entity::FromBits(stops[i].entity); };
  delivery.walking = true;
  for (std::size_t next = 0; StepUp(delivery, next, count, entity_at);) {
    Run(stops[next - 1].begin, stops[next - 1].end, event, delivery);
    if (delivery.consumed) return Attempt::kConsumed;
  }
  if (wide) Run(wide.begin(), wide_end, event, delivery);
  return AttemptOf(delivery);
}

}  // namespace eventbus::detail
