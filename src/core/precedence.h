// Keeps track of whether a channel's listeners on entities all come before, or all after, its
// bus-wide ones, so that a send to an entity need not merge the two lists.
#ifndef EVENTBUS_SRC_CORE_PRECEDENCE_H_
#define EVENTBUS_SRC_CORE_PRECEDENCE_H_

#include "eventbus/detail/compiler.h"
#include "eventbus/detail/slot_list.h"
#include "src/core/channel.h"
#include "src/core/runs.h"

namespace eventbus::detail {

// The newcomer has the latest sequence, so it ranks after all others of its priority.
EVENTBUS_ALWAYS_INLINE void NoteRank(Channel& channel, bool on_entity, Rank rank) {
  RankRange& range = on_entity ? channel.entity_ranks : channel.bus_wide_ranks;
  const bool is_first = on_entity ? !channel.has_entity_lists() : !channel.bus_wide;
  if (is_first || rank.priority > range.first.priority) range.first = rank;
  if (is_first || rank.priority <= range.last.priority) range.last = rank;
  if (on_entity ? !channel.bus_wide : channel.other_lists == 0) return;
  if (Precedes(channel.entity_ranks.last, channel.bus_wide_ranks.first)) {
    channel.precedence = Precedence::kEntitiesFirst;
  } else if (Precedes(channel.bus_wide_ranks.last, channel.entity_ranks.first)) {
    channel.precedence = Precedence::kBusWideFirst;
  } else {
    channel.precedence = Precedence::kInterleaved;
  }
}

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_CORE_PRECEDENCE_H_
