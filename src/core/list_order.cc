#include "src/core/list_order.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "src/core/runs.h"
#include "src/core/stand_ins.h"

namespace eventbus::detail {
namespace {

constexpr std::uint32_t kBatch = 64;

// A bit for each rank that has a listener.
std::uint64_t LiveAmong(const Rank* ranks, std::uint32_t count) {
  std::uint64_t live = 0;
  while (count-- > 0) live = 2 * live + (ranks[count].listener != 0 ? 1 : 0);
  return live;
}

void SortRanks(Rank* begin, Rank* end) {
  // A few newcomers are slid into place, so that a send after each costs no more than a pass.
  constexpr std::ptrdiff_t kFew = 8;
  Rank* newcomer = std::is_sorted_until(begin, end, Precedes);
  if (end - newcomer > kFew) {
    std::sort(begin, end, Precedes);
    return;
  }
  for (; newcomer != end; ++newcomer) {
    std::rotate(std::upper_bound(begin, newcomer, *newcomer, Precedes), newcomer, newcomer + 1);
  }
}

}  // namespace

void ResolveStandIns(const ListenerTable& table, SlotList& list, Place place) noexcept {
  for (std::uint32_t i = 0; i < list.size; ++i) {
    Rank& rank = list.ranks_begin()[i];
    if (!rank.stands_in()) continue;
    Listener* listener = table.Of(rank);
    if (listener == nullptr) {
      rank.listener = 0;
    } else if (listener->place == place) {
      list.slots_begin()[i] = *listener->slot;
      rank = rank.AsStandIn(false);
    }
  }
}

// Tombstones fall at random, so they are found without a branch. The listeners are told afterwards,
// since a store to an address that is still being loaded would hold up the copying.
void Compact(const ListenerTable& table, SlotList& from, SlotList& to) noexcept {
  const Slot* const from_slots = from.slots_begin();
  const Rank* const from_ranks = from.ranks_begin();
  Slot* const slots = to.slots_begin();
  Rank* const ranks = to.ranks_begin();
  std::uint32_t size = 0;
  for (std::uint32_t first = 0, end = from.size; first < end; first += kBatch) {
    std::array<Slot**, kBatch> homes;  // Where each listener has its slot's address.
    Slot* ignored = nullptr;
    std::uint32_t count = 0;
    for (std::uint64_t live = LiveAmong(from_ranks + first, std::min(end - first, kBatch));
         live != 0; live &= live - 1, ++count) {
      const std::size_t i = first + std::countr_zero(live);
      homes[count] = from_ranks[i].stands_in() ? &ignored : &table[from_ranks[i].listener].slot;
      slots[size + count] = from_slots[i];
      ranks[size + count] = from_ranks[i];
    }
    for (std::uint32_t i = 0; i < count; ++i) *homes[i] = slots + size + i;
    size += count;
  }
  to.size = size;
  to.dead = 0;
}

// Sorts the ranks, and then moves each slot to where its rank went.
void Sort(const ListenerTable& table, SlotList& list) noexcept {
  Slot* const slots = list.slots_begin();
  Rank* const ranks = list.ranks_begin();
  for (std::uint32_t i = 0; i < list.size; ++i) {
    if (ranks[i].stands_in()) slots[i].thunk = nullptr;  // A hole: mirrors are made afresh.
  }
  SortRanks(ranks, ranks + list.size);
  // Fills `hole` with the slot that belongs there, which leaves a hole where that one was, and so
  // on until a mirror belongs there, or the slot at `start`, which was set aside.
  const auto fill = [&](Slot* hole, const Slot* start, Slot aside) {
    for (Slot* from = nullptr; !ranks[hole - slots].stands_in(); hole = from) {
      from = std::exchange(table[ranks[hole - slots].listener].slot, hole);
      *hole = from == start ? aside : *from;
      if (from == start) return;
    }
    *hole = StandInFor(table[ranks[hole - slots].listener], /*mirror=*/true);
  };
  for (Slot* slot = slots; slot != slots + list.size; ++slot) {
    if (slot->thunk == nullptr) fill(slot, nullptr, {});
  }
  for (Slot* slot = slots; slot != slots + list.size; ++slot) {
    const Rank rank = ranks[slot - slots];
    if (!rank.stands_in() && table[rank.listener].slot != slot) fill(slot, slot, *slot);
  }
}

ListCopy SortedCopy(const ListenerTable& table, SlotList& list, Place place) {
  ListCopy copy;
  table.ForEachIn(list, [&](Listener&, Rank rank) { copy.ranks.push_back(rank.AsStandIn()); });
  std::ranges::sort(copy.ranks, Precedes);
  for (const Rank rank : copy.ranks) {
    Listener& listener = table[rank.listener];
    copy.slots.push_back(StandInFor(listener, listener.place != place));
  }
  return copy;
}

}  // namespace eventbus::detail
