// Limits how deeply sends nest, and ends loops of events.
#ifndef EVENTBUS_SRC_CORE_RUNAWAYS_H_
#define EVENTBUS_SRC_CORE_RUNAWAYS_H_

#include <cstdint>
#include <vector>

#include "eventbus/detail/dispatcher.h"
#include "src/core/channel.h"
#include "src/core/channels.h"
#include "src/core/errors.h"

namespace eventbus::detail {

// Owns the dispatcher's stack of running channels, and the depths up to which sends are plain.
class Runaways {
 public:
  Runaways(Dispatcher& dispatcher, Channels& channels, Errors& errors, std::uint32_t max_depth);

  // Whether a delivery of `channel` may start now. If so, there is room for its Frame.
  bool Admit(Channel& channel) {
    return !channel.refused && (dispatcher_.depth < dispatcher_.plain_depth || GoDeeper(channel));
  }

  // While held, no notification is plain.
  void SetHolding(bool holding);

  void OutermostSendReturned() { reported_ = false; }

 private:
  bool GoDeeper(Channel& channel);
  void Grow();
  std::vector<Channel*> FindCycle(std::uint32_t first_level) const;
  void Break(Channel& last);

  Dispatcher& dispatcher_;
  Channels& channels_;
  Errors& errors_;
  std::uint32_t max_depth_;
  std::vector<const ChannelLists*> running_;
  bool holding_ = false;
  bool reported_ = false;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_CORE_RUNAWAYS_H_
