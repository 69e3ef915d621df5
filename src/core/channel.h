// Everything the bus keeps about one type of event.
#ifndef EVENTBUS_SRC_CORE_CHANNEL_H_
#define EVENTBUS_SRC_CORE_CHANNEL_H_

#include <cstdint>
#include <limits>
#include <string>

#include "absl/container/flat_hash_set.h"
#include "absl/container/inlined_vector.h"
#include "eventbus/detail/dispatcher.h"
#include "eventbus/detail/envelope.h"
#include "eventbus/detail/slot_list.h"

namespace eventbus::detail {

// Which of a channel's lists: an entity's index, or one of these two.
using Place = std::uint32_t;
constexpr Place kGlobalPlace = 0;
constexpr Place kBusWidePlace = std::numeric_limits<Place>::max();

constexpr bool IsEntity(Place place) { return place != kGlobalPlace && place != kBusWidePlace; }

struct RetiredList;

struct RankRange {
  Rank first;
  Rank last;
};

// Apart from `registered`, and its listeners, a channel points into no module that might unload.
struct Channel : ChannelLists {
  EVENTBUS_ALWAYS_INLINE SlotList* At(Place place) const { return RefAt(place).get(); }

  EVENTBUS_ALWAYS_INLINE ListRef RefAt(Place place) const {
    if (place == kBusWidePlace) return bus_wide;
    return place != kGlobalPlace ? on_entity.Find(place) : global;
  }

  // Calls `visit(place, list)`, which may replace the list.
  template <class Visitor>
  void ForEachList(Visitor visit) const {
    on_entity.ForEach(visit);
    if (global) visit(kGlobalPlace, *global);
    if (bus_wide) visit(kBusWidePlace, *bus_wide);
  }

  bool has_entity_lists() const { return other_lists > (global ? 1U : 0U); }

  // Whether the listeners of a place have a stand-in in `global`; and there, or in any other list.
  bool mirrors(Place place) const { return mirrored && IsEntity(place); }
  bool may_stand_in_for(Place place) const { return retired != nullptr || mirrors(place); }

  // Whether `global` has everyone, in order.
  bool is_ready_for_global() const {
    return other_lists == 0 || ((mirrored || !has_entity_lists()) && !(*global).unsorted);
  }

  // Heard by global sends only: the kGlobalOnly listeners and, if `mirrored`, a stand-in for each
  // listener on an entity. The first global send that needs them makes the stand-ins.
  ListRef global;
  bool mirrored = false;
  std::uint32_t mirrored_ended = 0;  // A chain of Listeners that `global` may still point at.

  // The extremes among all who have joined these lists, from which `precedence` follows.
  RankRange entity_ranks{};
  RankRange bus_wide_ranks{};

  // A bit for each of the latest lists on entities, which is set if it came to hold a pair.
  std::uint8_t pairs = 0;

  bool refused = false;  // Part of a runaway, until the outermost send returns.
  bool unsettled = false;
  std::uint32_t pins = 0;  // Running deliveries that use it besides the one in their Frame.

  std::uint64_t latest_sequence = 0;  // Of the last to subscribe.
  std::uint32_t listeners = 0;        // How many are live, and how many of those are marked so:
  std::uint32_t immediate_listeners = 0;
  std::uint32_t forcing_listeners = 0;
  std::uint32_t unreleased = 0;  // Listeners that name this channel, ended ones included.

  // Work that waits until the channel is not being delivered.
  absl::flat_hash_set<Place> untidy;  // Lists that need sorting, or forward to retired ones.
  RetiredList* retired = nullptr;
  std::uint32_t lingering = 0;        // A chain of ended listeners.
  std::uint32_t newly_lingering = 0;  // How many at its front Declutter has not seen.
  Channel* next_unsettled = nullptr;

  std::uint32_t number = 0;  // Its place in Channels, from 1.
  ChannelId id{};
  std::string name;
  absl::InlinedVector<const EventType*, 1> registered;  // One row for each live Registration.
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_CORE_CHANNEL_H_
