// Storage for Listeners, by index and at fixed addresses.
#ifndef EVENTBUS_SRC_CORE_LISTENER_TABLE_H_
#define EVENTBUS_SRC_CORE_LISTENER_TABLE_H_

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "eventbus/detail/listener.h"
#include "eventbus/detail/slot_list.h"

namespace eventbus::detail {

// Index 0 is no listener, ends chains, and marks most tombstones.
class ListenerTable {
 public:
  Listener& operator[](std::uint32_t index) const {
    return (*blocks_[index / kBlockSize])[index % kBlockSize];
  }

  // The live listener that a slot holds or stands in for, or null.
  Listener* Of(const Slot& slot, Rank rank) const {
    if (rank.listener == 0) return nullptr;
    Listener& listener = (*this)[rank.listener];
    // A Listener is not reused while anything stands in for it, but may be while it has a
    // tombstone.
    return (rank.stands_in() ? listener.slot != nullptr : listener.slot == &slot) ? &listener
                                                                                  : nullptr;
  }

  // Calls `visit(listener, slot, rank)` for the list's live listeners, in the list's order.
  template <class Visitor>
  void ForEachIn(SlotList& list, Visitor visit) const {
    const Slot* slots = list.slots_begin();
    const Rank* ranks = list.ranks_begin();
    // Tombstones fall at random, so they are weeded out a batch at a time, without a branch.
    constexpr std::uint32_t kBatch = 64;
    for (std::uint32_t first = 0, size = list.size; first < size; first += kBatch) {
      std::array<std::uint32_t, kBatch> kept;
      std::uint32_t count = 0;
      for (std::uint32_t i = first; i < std::min(size, first + kBatch); ++i) {
        kept[count] = i;
        count += ranks[i].listener != 0 ? 1 : 0;
      }
      for (const std::uint32_t i : std::span(kept).first(count)) {
        if (Listener* listener = Of(slots[i], ranks[i])) visit(*listener, slots[i], ranks[i]);
      }
    }
  }

  // Makes sure that the next Allocate cannot fail.
  void Reserve() {
    if (free_ != 0) return;
    if (end_ / kBlockSize == blocks_.size()) blocks_.push_back(std::make_unique<Block>());
    free_ = end_++;
  }

  std::uint32_t Allocate() noexcept { return Pop(free_); }

  // Leaves the captures alone.
  void Free(std::uint32_t index) noexcept { Push(free_, index); }

  void Push(std::uint32_t& chain, std::uint32_t index) const {
    (*this)[index].link = std::exchange(chain, index);
  }
  std::uint32_t Pop(std::uint32_t& chain) const {
    return std::exchange(chain, (*this)[chain].link);
  }

  template <class Visitor>
  void ForEachLive(Visitor visit) const {
    for (std::uint32_t index = 1; index < end_; ++index) {
      if (Listener& listener = (*this)[index]; listener.slot != nullptr) visit(listener);
    }
  }

 private:
  static constexpr std::uint32_t kBlockSize = 128;
  using Block = std::array<Listener, kBlockSize>;

  std::vector<std::unique_ptr<Block>> blocks_;
  std::uint32_t end_ = 1;
  std::uint32_t free_ = 0;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_CORE_LISTENER_TABLE_H_
