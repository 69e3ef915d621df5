// The life of a listener: added, ended, and at last reaped.
//
// Ending runs no code of the game's, so any number can end as one step. Reap then destroys their
// captures, whose destructors may do anything, even end the bus: it is always an operation's last
// act.
#ifndef EVENTBUS_SRC_CORE_LISTENERS_H_
#define EVENTBUS_SRC_CORE_LISTENERS_H_

#include <cstddef>
#include <cstdint>
#include <optional>

#include "eventbus/detail/core.h"
#include "eventbus/detail/dispatcher.h"
#include "eventbus/detail/listener.h"
#include "eventbus/options.h"
#include "src/core/call_sites.h"
#include "src/core/channel.h"
#include "src/core/channels.h"
#include "src/core/entities.h"
#include "src/core/filters.h"
#include "src/core/keys.h"
#include "src/core/listener_table.h"
#include "src/core/lists.h"
#include "src/core/observers.h"
#include "src/core/owners.h"

namespace eventbus::detail {

class Listeners {
 public:
  Listeners(Dispatcher& dispatcher, Channels& channels, Entities& entities, Keys& keys,
            const Filters& filters);
  Listeners(const Listeners&) = delete;
  Listeners& operator=(const Listeners&) = delete;
  ~Listeners();

  // The caller installs the callable before anything else happens.
  Listener& Add(Channel& channel, Place place, const Newcomer& newcomer, std::uint16_t filter) {
    if (newcomer.ops->box_size != 0 || owners_.Tracks(newcomer.owner)) [[unlikely]] {
      return AddWithExtras(channel, place, newcomer, filter);
    }
    return place == kBusWidePlace ? AddBusWide(channel, newcomer, filter)
                                  : AddAt(channel, place, newcomer, filter);
  }

  void SetPaused(Listener& listener, bool paused);

  // Ends one listener, and reaps it.
  void Unsubscribe(Listener& listener) noexcept;

  void EndOnEntity(std::uint32_t index) noexcept;
  std::size_t EndOnChannel(Channel& channel) noexcept;
  std::size_t EndOwned(const void* owner, std::optional<Place> place, const Channel* channel);
  // Also for good: nothing can subscribe afterwards.
  void EndAll() noexcept;

  // Takes those that have ended since the last Reap began, so one that a destructor starts does not
  // go on to the rest of them, a level deeper each time.
  void Reap() noexcept {
    if (ended_ != 0) ReapEnded();
  }
  // Leaves no captures but those of running listeners, for when the bus or a module is about to go.
  void ReapAll() noexcept;

  // Does what waited for the outermost delivery to end, and reaps.
  void Settle() noexcept;

  // These keep ended listeners from piling up inside one long delivery.

  // Whether Release has work to do, and may do it.
  bool CanRelease(const Channel& channel) const {
    return (channel.lingering != 0 || channel.retired != nullptr) && !channels_.IsRunning(channel);
  }
  // Does what waited for the channel to be idle, and reaps.
  void Release(Channel& channel) noexcept;
  // Before a slow send: spares it, and those after it, the tombstones of lingering listeners.
  void Declutter(Channel& channel);

  // Whether a listener with `force` is on that entity.
  bool IsForced(const Channel& channel, std::uint32_t entity) const;

  // A live listener, as a send to `target` would find it now.
  ListenerView View(const Listener& listener, Rank rank, Entity target) const;

  // No channel is running, and no Reap is.
  void ShrinkToFit() {
    lists_.ShrinkToFit();
    table_.ShrinkToFit();
  }

  bool reaping() const { return harvest_ != nullptr; }
  const ListenerTable& table() const { return table_; }
  Lists& lists() { return lists_; }
  std::uint64_t next_sequence() const { return next_sequence_; }
  bool closed() const { return closed_; }

 private:
  // A Reap in progress.
  struct Harvest {
    Harvest* outer;
    std::uint32_t left;  // A chain.
    bool bus_ended = false;
  };

  // The word of a guarded listener's slot.
  struct Guard {
    std::uint32_t listener;
    std::uint16_t filter;  // 0 for none.
  };

  static void RunOnce(Slot* slot, Slot* end, void* event, Delivery& delivery);
  static void RunGuarded(Slot* slot, Slot* end, void* event, Delivery& delivery);

  // Each of the first two is a flat copy of Enlist.
  Listener& AddBusWide(Channel& channel, const Newcomer& newcomer, std::uint16_t filter);
  Listener& AddAt(Channel& channel, Place place, const Newcomer& newcomer, std::uint16_t filter);
  Listener& AddWithExtras(Channel& channel, Place place, const Newcomer& newcomer,
                          std::uint16_t filter);
  Listener& Enlist(Channel& channel, Place place, const Newcomer& newcomer, std::uint16_t filter);

  static void Call(Listener& listener, void* event, Delivery& delivery);
  void Disown(Channel& channel, Listener& listener) noexcept;
  Channel& Unlink(Listener& listener) noexcept;
  void End(Listener& listener) noexcept;
  std::size_t EndList(SlotList& list) noexcept;
  void Linger(Channel& channel, Listener& listener) noexcept;
  void Dismiss(Channel& channel, Listener& listener) noexcept;
  void DismissLingering(Channel& channel) noexcept;
  void Recall(std::uint32_t& chain) noexcept;
  void ReapEnded() noexcept;

  Dispatcher& dispatcher_;
  Channels& channels_;
  Entities& entities_;
  const Filters& filters_;
  ListenerTable table_;
  Lists lists_;
  Owners owners_;
  CallSites sites_;
  std::uint64_t next_sequence_ = 0;
  std::uint32_t ended_ = 0;  // The chain that waits for Reap.
  Harvest* harvest_ = nullptr;
  bool closed_ = false;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_CORE_LISTENERS_H_
