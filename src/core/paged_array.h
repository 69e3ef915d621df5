// An array by entity index that grows a page at a time, so that no frame pays for moving all of it.
#ifndef EVENTBUS_SRC_CORE_PAGED_ARRAY_H_
#define EVENTBUS_SRC_CORE_PAGED_ARRAY_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "eventbus/detail/compiler.h"
#include "src/core/shrink.h"

namespace eventbus::detail {

template <class T>
class PagedArray {
 public:
  // Of an index that was claimed.
  EVENTBUS_ALWAYS_INLINE T& operator[](std::uint32_t index) const {
    return (*pages_[index / kPageSize])[index % kPageSize];
  }

  // Null unless the index, or one near it, was claimed.
  T* Find(std::uint32_t index) const { return HasPageOf(index) ? &(*this)[index] : nullptr; }

  T& Claim(std::uint32_t index) {
    if (!HasPageOf(index)) [[unlikely]] {
      MakePage(index / kPageSize);
    }
    return (*this)[index];
  }

  // No index from this one on was claimed.
  std::size_t limit() const { return pages_.size() * kPageSize; }

  // Frees each page that has only indices for which `is_vacant` is true.
  template <class Predicate>
  void ShrinkToFit(Predicate is_vacant) {
    for (std::uint32_t page = 0; page < pages_.size(); ++page) {
      bool vacant = pages_[page] != nullptr;
      for (std::uint32_t i = 0; vacant && i < kPageSize; ++i)
        vacant = is_vacant(page * kPageSize + i);
      if (vacant) pages_[page].reset();
    }
    while (!pages_.empty() && pages_.back() == nullptr) pages_.pop_back();
    Shrink(pages_);
  }

 private:
  static constexpr std::uint32_t kPageSize = 128;
  using Page = std::array<T, kPageSize>;

  bool HasPageOf(std::uint32_t index) const {
    return index / kPageSize < pages_.size() && pages_[index / kPageSize] != nullptr;
  }

  EVENTBUS_NOINLINE void MakePage(std::size_t page) {
    if (page >= pages_.size()) pages_.resize(page + 1);
    pages_[page] = std::make_unique<Page>();
  }

  std::vector<std::unique_ptr<Page>> pages_;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_CORE_PAGED_ARRAY_H_
