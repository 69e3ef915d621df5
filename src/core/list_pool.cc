#include "src/core/list_pool.h"

#include <new>
#include <utility>

namespace eventbus::detail {
namespace {

constexpr std::align_val_t kAlignment{alignof(SlotList)};

static_assert(sizeof(RetiredList) <= sizeof(SlotList));

}  // namespace

EVENTBUS_NOINLINE SlotList& ListPool::AllocateLong(std::size_t capacity) {
  std::uint8_t size_class = SlotList::kShortClasses;
  while (SlotList::CapacityOf(size_class) < capacity) ++size_class;
  const std::size_t entries = SlotList::CapacityOf(size_class);
  void* head =
      ::operator new(sizeof(SlotList) + entries * (sizeof(Slot) + sizeof(Rank)), kAlignment);
  return *::new (head) SlotList{.size_class = size_class};
}

void ListPool::FreeLong(void* head) noexcept { ::operator delete(head, kAlignment); }

// Four lists at a time fill whole cache lines, so that none of one, two or four slots straddles
// two.
EVENTBUS_NOINLINE void ListPool::Refill(std::uint32_t size_class) {
  constexpr std::size_t kLists = 4;
  const std::size_t capacity = SlotList::CapacityOf(size_class);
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

}  // namespace eventbus::detail
