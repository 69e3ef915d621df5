#include "src/core/runaways.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "src/core/table_room.h"

namespace eventbus::detail {

Runaways::Runaways(Dispatcher& dispatcher, Channels& channels, Errors& errors,
                   std::uint32_t max_depth)
    : dispatcher_(dispatcher),
      channels_(channels),
      errors_(errors),
      max_depth_(std::max<std::uint32_t>(max_depth, 1)) {
  Grow();
}

void Runaways::SetHolding(bool holding) {
  holding_ = holding;
  dispatcher_.plain_notification_depth = holding ? 0 : dispatcher_.plain_depth;
}

void Runaways::Grow() {
  running_.resize(
      std::min<std::size_t>(std::max<std::size_t>(2 * running_.size(), 64), max_depth_));
  dispatcher_.running = running_.data();
  dispatcher_.plain_depth = static_cast<std::uint32_t>(running_.size());
  SetHolding(holding_);
}

bool Runaways::GoDeeper(Channel& channel) {
  if (dispatcher_.depth >= max_depth_) {
    Break(channel);
    return false;
  }
  Grow();
  return true;
}

// The channels that are running more than once from `first_level` on, in order of appearance.
std::vector<Channel*> Runaways::FindCycle(std::uint32_t first_level) const {
  std::vector<Channel*> cycle;
  absl::flat_hash_map<const ChannelLists*, int> seen;
  for (std::uint32_t level = first_level; level < dispatcher_.depth; ++level) {
    if (++WithRoom(seen)[running_[level]] != 2) continue;
    cycle.push_back(&channels_[static_cast<const Channel*>(running_[level])->number]);
  }
  return cycle;
}

void Runaways::Break(Channel& last) {
  // The inner half tells the loop from whatever led to it, unless the loop is longer than that.
  std::vector<Channel*> cycle = FindCycle(dispatcher_.depth / 2);
  if (cycle.empty()) cycle = FindCycle(0);
  // A base that is only being heard through a derived event is no part of a loop.
  if (cycle.empty() && std::ranges::count(running_, &last) > 0) cycle = {&last};
  for (Channel* channel : cycle) {
    channel->refused = true;
    channels_.Uncache(channel->id.id);
    channels_.MarkUnsettled(*channel);
  }
  dispatcher_.settle_depth = 0;
  if (std::exchange(reported_, true)) return;

  std::string message = absl::StrCat("sends are nested past max_depth (", max_depth_, "): ");
  if (cycle.empty()) {
    for (const ChannelLists* channel : running_) {
      absl::StrAppend(&message, static_cast<const Channel*>(channel)->name, " -> ");
    }
    absl::StrAppend(&message, last.name, ", which is refused");
  } else {
    for (const Channel* channel : cycle) absl::StrAppend(&message, channel->name, " -> ");
    absl::StrAppend(&message, cycle.front()->name,
                    " is a loop, and is refused until the outermost send returns");
  }
  errors_.Report(Error::Code::kRunaway, std::move(message));
}

}  // namespace eventbus::detail
