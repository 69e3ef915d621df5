// Who would hear a send, found without sending anything or changing any list.
#ifndef EVENTBUS_SRC_CORE_LINEUP_H_
#define EVENTBUS_SRC_CORE_LINEUP_H_

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "eventbus/detail/compiler.h"
#include "eventbus/entity.h"
#include "src/core/channels.h"
#include "src/core/listeners.h"
#include "src/core/observers.h"

namespace eventbus::detail {

// The listeners of the channels with these ids, in the order of delivery. `walk` has the target
// and, if the event bubbles, its ancestors; it is empty for a key with no entity, and absent for a
// global send.
EVENTBUS_API std::vector<ListenerView> Lineup(const Channels& channels, const Listeners& listeners,
                                              std::span<const std::uint64_t> ids,
                                              std::optional<std::span<const Entity>> walk,
                                              bool bubbles);

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_CORE_LINEUP_H_
