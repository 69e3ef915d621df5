#include "src/core/list_pool.h"

#include <algorithm>
#include <new>
#include <utility>

namespace eventbus::detail {
namespace {

constexpr std::size_t BytesOf(std::uint32_t size_class) {
  return sizeof(SlotList) + ListPool::CapacityOf(size_class) * sizeof(Slot);
}

static_assert(sizeof(RetiredList) <= sizeof(SlotList));

}  // namespace

SlotList& ListPool::Allocate(std::size_t capacity) {
  std::uint8_t size_class = 0;
  while (CapacityOf(size_class) < capacity) ++size_class;
  void* memory =
      size_class < kPooledClasses ? AllocateSmall(size_class) : ::operator new(BytesOf(size_class));
  return *::new (memory) SlotList{.size_class = size_class};
}

void* ListPool::AllocateSmall(std::uint32_t size_class) {
  if (RetiredList*& free = free_[size_class]; free != nullptr)
    return std::exchange(free, free->next);
  if (unused_.size() < BytesOf(size_class)) {
    const std::size_t size = std::max<std::size_t>(4096, slab_bytes_ / 32);
    unused_ = {slabs_.emplace_back(std::make_unique_for_overwrite<std::byte[]>(size)).get(), size};
    slab_bytes_ += size;
  }
  return std::exchange(unused_, unused_.subspan(BytesOf(size_class))).data();
}

void ListPool::Retire(SlotList& list, RetiredList*& chain) noexcept {
  const std::uint32_t size_class = list.size_class;
  chain = ::new (&list) RetiredList{.next = chain, .size_class = size_class};
}

void ListPool::Free(RetiredList*& chain) noexcept {
  while (chain != nullptr) {
    RetiredList* list = std::exchange(chain, chain->next);
    if (list->size_class < kPooledClasses) {
      list->next = std::exchange(free_[list->size_class], list);
    } else {
      ::operator delete(list);
    }
  }
}

}  // namespace eventbus::detail
