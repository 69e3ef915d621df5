// Finds and makes channels, and keeps the dispatcher's cells true.
#ifndef EVENTBUS_SRC_CORE_CHANNELS_H_
#define EVENTBUS_SRC_CORE_CHANNELS_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "eventbus/detail/dispatcher.h"
#include "eventbus/detail/envelope.h"
#include "src/core/channel.h"
#include "src/core/errors.h"

namespace eventbus::detail {

class Channels {
 public:
  Channels(Dispatcher& dispatcher, Errors& errors);

  Channel& operator[](std::uint32_t number) { return *by_number_[number]; }

  // Null if there is none. The layout is not checked.
  Channel* Find(std::uint64_t id) const {
    const auto found = by_id_.find(id);
    return found == by_id_.end() ? nullptr : found->second;
  }

  // The same through the cells, which is quicker; `nobody()` may come back for null.
  Channel* FindCached(ChannelId id) const {
    const Cell& cell = dispatcher_.cells[Dispatcher::CellOf(id.id)];
    return cell.layout == id.layout ? static_cast<Channel*>(cell.channel) : nullptr;
  }

  // The channel, if it has a cell or was the last to be opened.
  Channel* FindRecent(ChannelId id) const {
    Channel* channel = FindCached(id);
    if (channel != nullptr && channel != &nobody_) return channel;
    return last_opened_ != nullptr && last_opened_->id.layout == id.layout ? last_opened_ : nullptr;
  }

  // Finds or makes the channel. Null, after an error, if another layout or name is using its id.
  Channel* Open(const Topic& topic);

  // Whether the topic may use this channel of its id. A channel that nobody uses takes on the
  // topic's layout; otherwise a difference is reported.
  bool Agree(Channel& channel, const Topic& topic);

  // Stands in for the channel of an event that has none.
  Channel& nobody() { return nobody_; }

  // Lets plain sends reach `channel`.
  void Cache(ChannelId id, Channel& channel) {
    dispatcher_.cells[Dispatcher::CellOf(id.id)] = {
        .layout = id.layout,
        .global_layout = channel.other_lists == 0 ? id.layout : 0,
        .bus_wide = channel.bus_wide,
        .channel = &channel};
  }
  // Brings the channel's cell up to date, if it has one.
  void Recache(Channel& channel) {
    if (FindCached(channel.id) == &channel) Cache(channel.id, channel);
  }
  // Sends of this id take the slow way, until it caches the channel again.
  void Uncache(std::uint64_t id) { dispatcher_.cells[Dispatcher::CellOf(id)] = {}; }
  EVENTBUS_API void UncacheAll();

  bool IsRunning(const Channel& channel) const {
    for (std::uint32_t level = dispatcher_.depth; level > 0; --level) {
      if (dispatcher_.running[level - 1] == &channel) return true;
    }
    return channel.pins > 0;
  }

  // Queues the channel for the end of the outermost delivery.
  void MarkUnsettled(Channel& channel) noexcept {
    dispatcher_.settle_depth = 0;
    if (std::exchange(channel.unsettled, true)) return;
    channel.next_unsettled = std::exchange(unsettled_, &channel);
  }
  Channel* TakeUnsettled() noexcept {
    Channel* channel = unsettled_;
    if (channel == nullptr) return nullptr;
    unsettled_ = channel->next_unsettled;
    channel->unsettled = false;
    return channel;
  }

  template <class Visitor>
  void ForEachUnsettled(Visitor visit) {
    for (Channel* each = unsettled_; each != nullptr; each = each->next_unsettled) visit(*each);
  }

  template <class Visitor>
  void ForEach(Visitor visit) {
    for (const std::unique_ptr<Channel>& channel : by_number_) {
      if (channel != nullptr) visit(*channel);
    }
  }

  // None is running.
  void ShrinkToFit();

 private:
  static constexpr std::size_t kFirstSweep = 1024;

  Channel& Create(const Topic& topic);
  void Sweep();

  Dispatcher& dispatcher_;
  Errors& errors_;
  absl::flat_hash_map<std::uint64_t, Channel*> by_id_;
  std::vector<std::unique_ptr<Channel>> by_number_;
  std::vector<std::uint32_t> free_numbers_;
  std::size_t sweep_at_ = kFirstSweep;
  Channel nobody_;
  Channel* last_opened_ = nullptr;  // Subscriptions come in runs, and only sends fill the cells.
  Channel* unsettled_ = nullptr;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_CORE_CHANNELS_H_
