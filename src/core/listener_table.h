// Storage for Listeners, by index and at fixed addresses.
#ifndef EVENTBUS_SRC_CORE_LISTENER_TABLE_H_
#define EVENTBUS_SRC_CORE_LISTENER_TABLE_H_

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "eventbus/detail/compiler.h"
#include "eventbus/detail/listener.h"
#include "eventbus/detail/slot_list.h"

namespace eventbus::detail {

// Index 0 is no listener, ends chains, and marks tombstones.
class ListenerTable {
 public:
  Listener& operator[](std::uint32_t index) const {
    return (*blocks_[index / kBlockSize])[index % kBlockSize];
  }

  // The live listener that a slot holds or stands in for, or null. A Listener is not reused while
  // a rank that anyone may read still names it.
  Listener* Of(Rank rank) const {
    if (rank.listener == 0) return nullptr;
    Listener& listener = (*this)[rank.listener];
    return listener.slot != nullptr ? &listener : nullptr;
  }

  // Calls `visit(listener, rank)` for the list's live listeners, in the list's order.
  template <class Visitor>
  EVENTBUS_ALWAYS_INLINE void ForEachIn(SlotList& list, Visitor visit) const {
    for (const Rank& rank : std::span(list.ranks_begin(), list.size)) {
      if (Listener* listener = Of(rank)) visit(*listener, rank);
    }
  }

  // The index of a free Listener, which stays free until it is given to Take. None may be freed
  // in between.
  std::uint32_t Reserve() {
    if (free_ == 0) [[unlikely]] {
      Extend();
    }
    return free_;
  }
  void Take(Listener& reserved) noexcept { std::swap(free_, reserved.link); }

  // Leaves the captures alone.
  void Free(Listener& listener) noexcept { Push(free_, listener); }

  // A listener that is on no chain has its own index as its `link`.
  static void Push(std::uint32_t& chain, Listener& listener) { std::swap(chain, listener.link); }
  Listener& Pop(std::uint32_t& chain) const {
    Listener& listener = (*this)[chain];
    std::swap(chain, listener.link);
    return listener;
  }

  template <class Visitor>
  void ForEachLive(Visitor visit) const {
    for (const std::unique_ptr<Block>& block : blocks_) {
      if (block == nullptr) continue;
      for (Listener& listener : *block) {
        if (listener.slot != nullptr) visit(listener);
      }
    }
  }

  // Frees the blocks that have no listener, and has the other free ones reused lowest first.
  void ShrinkToFit();

 private:
  static constexpr std::uint32_t kBlockSize = 128;
  using Block = std::array<Listener, kBlockSize>;

  void Extend();

  std::vector<std::unique_ptr<Block>> blocks_;  // Null where one was freed.
  std::uint32_t first_gap_ = 0;                 // None before this is.
  std::uint32_t free_ = 0;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_CORE_LISTENER_TABLE_H_
