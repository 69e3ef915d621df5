#include "src/core/channels.h"

#include <algorithm>
#include <functional>
#include <string>

#include "src/core/shrink.h"
#include "src/core/table_room.h"

namespace eventbus::detail {
namespace {

constexpr std::size_t kMaxChannels = 1 << 24;  // SlotList has this much room for a number.

}  // namespace

Channels::Channels(Dispatcher& dispatcher, Errors& errors)
    : dispatcher_(dispatcher), errors_(errors), by_number_(1) {}

Channel* Channels::Open(const Topic& topic) {
  if (Channel* recent = FindRecent(topic.channel)) return recent;
  Channel* channel = last_opened_ = Find(topic.channel.id);
  if (channel == nullptr) return &Create(topic);
  return Agree(*channel, topic) ? channel : nullptr;
}

bool Channels::Agree(Channel& channel, const Topic& topic) {
  if (channel.id.layout == topic.channel.layout) return true;
  if (channel.listeners == 0 && channel.registered.empty()) {
    Uncache(channel.id.id);
    channel.name = topic.name;
    channel.id = topic.channel;
    return true;
  }
  errors_.ReportConflict(channel.name, topic.name);
  return false;
}

Channel& Channels::Create(const Topic& topic) {
  if (by_id_.size() >= sweep_at_) Sweep();
  if (free_numbers_.empty()) {
    if (by_number_.size() == kMaxChannels) Abort("too many types of event have listeners");
    by_number_.emplace_back();
    free_numbers_.push_back(static_cast<std::uint32_t>(by_number_.size() - 1));
  }
  auto channel = std::make_unique<Channel>();
  channel->number = free_numbers_.back();
  channel->id = topic.channel;
  channel->name = topic.name;
  WithRoom(by_id_).emplace(topic.channel.id, channel.get());
  free_numbers_.pop_back();
  Uncache(topic.channel.id);
  std::unique_ptr<Channel>& home = by_number_[channel->number];
  home = std::move(channel);
  return *home;
}

// A game may make up names for ever, so channels that have fallen out of use are dropped whenever
// the number of channels has doubled.
void Channels::Sweep() {
  last_opened_ = nullptr;
  free_numbers_.reserve(by_number_.size());
  for (std::unique_ptr<Channel>& channel : by_number_) {
    if (channel == nullptr || channel->unreleased > 0 || channel->unsettled ||
        !channel->registered.empty() || IsRunning(*channel)) {
      continue;
    }
    Uncache(channel->id.id);
    by_id_.erase(channel->id.id);
    free_numbers_.push_back(channel->number);
    channel.reset();
  }
  sweep_at_ = std::max(kFirstSweep, 2 * by_id_.size());
}

void Channels::ShrinkToFit() {
  Sweep();
  while (by_number_.size() > 1 && by_number_.back() == nullptr) by_number_.pop_back();
  std::erase_if(free_numbers_, [&](std::uint32_t number) { return number >= by_number_.size(); });
  std::ranges::sort(free_numbers_, std::greater());  // The lowest is taken first.
  Shrink(by_number_);
  Shrink(free_numbers_);
  ShrinkTable(by_id_);
  ForEach([](Channel& channel) {
    channel.on_entity.ShrinkToFit();
    ShrinkTable(channel.untidy);
  });
}

void Channels::UncacheAll() { std::ranges::fill(dispatcher_.cells, Cell{}); }

}  // namespace eventbus::detail
