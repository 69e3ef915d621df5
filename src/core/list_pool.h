// Memory for slot lists.
#ifndef EVENTBUS_SRC_CORE_LIST_POOL_H_
#define EVENTBUS_SRC_CORE_LIST_POOL_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <new>
#include <utility>
#include <vector>

#include "eventbus/detail/compiler.h"
#include "eventbus/detail/slot_list.h"

namespace eventbus::detail {

// What the head of a list turns into once it is replaced or freed. Its slots stay as they were.
struct RetiredList {
  RetiredList* next;
  std::uint32_t size_class;
};

// Short lists come from slabs, laid out as slot_list.h shows.
class ListPool {
 public:
  EVENTBUS_ALWAYS_INLINE SlotList& Allocate(std::size_t capacity) {
    if (capacity > SlotList::kShortClasses) return AllocateLong(capacity);
    const auto size_class = static_cast<std::uint8_t>(capacity - 1);
    if (free_[size_class] == nullptr) [[unlikely]] {
      Refill(size_class);
    }
    void* head = std::exchange(free_[size_class], free_[size_class]->next);
    return *std::launder(
        static_cast<SlotList*>(std::memcpy(head, &kEmpty[size_class], sizeof(SlotList))));
  }

  EVENTBUS_ALWAYS_INLINE void Free(SlotList& list) noexcept { Free(&list, list.size_class); }

  // Puts a list on a chain, for Free.
  static void Retire(SlotList& list, RetiredList*& chain) noexcept;
  void Free(RetiredList*& chain) noexcept;

  // From now on, short lists come from new slabs. Returns how many old ones there are.
  std::size_t CloseSlabs() noexcept;
  // No list is left in the first `count`.
  void FreeSlabs(std::size_t count);

 private:
  // Copied as bytes, because a head whose bit-fields were set one by one is slow to read back.
  static constexpr SlotList kEmpty[SlotList::kShortClasses] = {
      {.size_class = 0}, {.size_class = 1}, {.size_class = 2}, {.size_class = 3},
      {.size_class = 4}, {.size_class = 5}, {.size_class = 6}, {.size_class = 7}};

  struct alignas(64) Slab {
    std::byte planes[3][SlotList::kPlaneSlots * sizeof(Slot)];
  };

  EVENTBUS_ALWAYS_INLINE void Free(void* head, std::uint32_t size_class) noexcept {
    if (size_class >= SlotList::kShortClasses) return FreeLong(head);
    free_[size_class] = ::new (head) RetiredList{free_[size_class], size_class};
  }

  static SlotList& AllocateLong(std::size_t capacity);
  static void FreeLong(void* head) noexcept;
  void Refill(std::uint32_t size_class);

  std::array<RetiredList*, SlotList::kShortClasses> free_{};
  std::vector<std::unique_ptr<Slab>> slabs_;
  std::size_t slots_used_ = SlotList::kPlaneSlots;  // In the last slab.
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_CORE_LIST_POOL_H_
