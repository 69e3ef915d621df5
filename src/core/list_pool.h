// Memory for slot lists.
#ifndef EVENTBUS_SRC_CORE_LIST_POOL_H_
#define EVENTBUS_SRC_CORE_LIST_POOL_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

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
  SlotList& Allocate(std::size_t capacity);

  // Puts a list on a chain, for Free.
  static void Retire(SlotList& list, RetiredList*& chain) noexcept;
  void Free(RetiredList*& chain) noexcept;

 private:
  struct alignas(64) Slab {
    std::byte planes[3][SlotList::kPlaneSlots * sizeof(Slot)];
  };

  void Refill(std::uint32_t size_class);

  std::array<RetiredList*, SlotList::kShortClasses> free_{};
  std::vector<std::unique_ptr<Slab>> slabs_;
  std::size_t slots_used_ = SlotList::kPlaneSlots;  // In the last slab.
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_CORE_LIST_POOL_H_
