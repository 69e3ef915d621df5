// Memory for slot lists.
#ifndef EVENTBUS_SRC_CORE_LIST_POOL_H_
#define EVENTBUS_SRC_CORE_LIST_POOL_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "eventbus/detail/slot.h"

namespace eventbus::detail {

// What the head of a list turns into once it is replaced or freed. Its slots stay as they were.
struct RetiredList {
  RetiredList* next;
  std::uint32_t size_class;
};

// Most lists belong to one entity and are tiny. Packed into slabs they cost no allocator's header,
// and a send to one of many entities touches fewer cache lines.
class ListPool {
 public:
  // 1, 2, 3, 4, 6, 8, 12, 16, 24 and so on.
  static constexpr std::size_t CapacityOf(std::uint32_t size_class) {
    return size_class == 0 ? 1 : std::size_t{3 - size_class % 2} << (size_class - 1) / 2;
  }

  SlotList& Allocate(std::size_t capacity);

  // Puts a list on a chain, for Free.
  static void Retire(SlotList& list, RetiredList*& chain) noexcept;
  void Free(RetiredList*& chain) noexcept;

 private:
  static constexpr std::uint32_t kPooledClasses = 4;

  void* AllocateSmall(std::uint32_t size_class);

  std::array<RetiredList*, kPooledClasses> free_{};
  std::vector<std::unique_ptr<std::byte[]>> slabs_;
  std::span<std::byte> unused_;  // The rest of the last slab.
  std::size_t slab_bytes_ = 0;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_CORE_LIST_POOL_H_
