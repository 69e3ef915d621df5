#include "src/core/list_pool.h"

#include <bit>
#include <new>
#include <utility>

#include "src/core/shrink.h"

namespace eventbus::detail {
namespace {

constexpr std::align_val_t kAlignment{alignof(SlotList)};

static_assert(sizeof(RetiredList) <= sizeof(SlotList));

}  // namespace

EVENTBUS_NOINLINE SlotList& ListPool::AllocateLong(std::size_t capacity) {
  // 12, 16, 24, 32, 48 and so on.
  const std::size_t power = std::bit_ceil(capacity);
  const std::size_t entries = capacity <= power / 4 * 3 ? power / 4 * 3 : power;
  void* block = ::operator new(
      sizeof(LongPrefix) + sizeof(SlotList) + entries * (sizeof(Slot) + sizeof(Rank)), kAlignment);
  LongPrefix* prefix = ::new (block) LongPrefix{entries};
  return *::new (prefix + 1) SlotList{.size_class = SlotList::kShortClasses};
}

void ListPool::FreeLong(void* head) noexcept {
  ::operator delete(static_cast<LongPrefix*>(head) - 1, kAlignment);
}

// Four lists at a time fill whole cache lines, so that none of one, two or four slots straddles
// two.
EVENTBUS_NOINLINE void ListPool::Refill(std::uint32_t size_class) {
  constexpr std::size_t kLists = 4;
  const std::size_t capacity = size_class + 1;
  if (slots_used_ + kLists * capacity > SlotList::kPlaneSlots) {
    slabs_.push_back(std::make_unique_for_overwrite<Slab>());
    slots_used_ = 0;
  }
  for (std::size_t i = kLists; i-- > 0;) {
    std::byte* head = slabs_.back()->planes[2] + (slots_used_ + i * capacity) * sizeof(Slot);
    free_[size_class] = ::new (head) RetiredList{free_[size_class], size_class};
  }
  slots_used_ += kLists * capacity;
}

void ListPool::Retire(SlotList& list, RetiredList*& chain) noexcept {
  const std::uint32_t size_class = list.size_class;
  chain = ::new (&list) RetiredList{.next = chain, .size_class = size_class};
}

void ListPool::Free(RetiredList*& chain) noexcept {
  while (chain != nullptr) {
    RetiredList* list = std::exchange(chain, chain->next);
    Free(list, list->size_class);
  }
}

std::size_t ListPool::CloseSlabs() noexcept {
  free_ = {};
  slots_used_ = SlotList::kPlaneSlots;
  return slabs_.size();
}

void ListPool::FreeSlabs(std::size_t count) {
  slabs_.erase(slabs_.begin(), slabs_.begin() + static_cast<std::ptrdiff_t>(count));
  Shrink(slabs_);
}

}  // namespace eventbus::detail
