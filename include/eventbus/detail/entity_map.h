// A map from an entity's index to a pointer, which costs memory only near the entities it holds.
#ifndef EVENTBUS_DETAIL_ENTITY_MAP_H_
#define EVENTBUS_DETAIL_ENTITY_MAP_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "eventbus/detail/compiler.h"

namespace eventbus::detail {

// Low indices are in one flat array, which grows for as long as it is reasonably full; the rest are
// in pages, made and freed on demand. At 100,000 entities a hash map takes several times as long.
template <class T, class Pointer = T*>
class EntityMap {
 public:
  EVENTBUS_INLINE_IF_OPTIMISED Pointer Find(std::uint32_t index) const {
    if (index < flat_size_) [[likely]] {
      return flat_[index];
    }
    const Page* page = PageOf(index);
    return page == nullptr ? Pointer{} : page->values[index % kPageSize];
  }

  // Allocates whatever Set(index, ...) needs, so that it cannot fail.
  void Reserve(std::uint32_t index) {
    if (index >= flat_size_) ReserveBeyondFlat(index);
  }

  EVENTBUS_ALWAYS_INLINE void Set(std::uint32_t index, Pointer value) {
    Pointer& entry = index < flat_size_ ? flat_[index] : ClaimBeyondFlat(index);
    if (!entry) ++count_;
    entry = value;
  }

  // The map holds `index`.
  EVENTBUS_ALWAYS_INLINE void Erase(std::uint32_t index) {
    --count_;
    if (index < flat_size_) {
      flat_[index] = {};
    } else {
      EraseBeyondFlat(index);
    }
  }

  // Calls `visit(index, value)` in order of index. The visitor may erase.
  template <class Visitor>
  void ForEach(Visitor visit) const {
    const auto visit_range = [&](std::uint32_t first, std::uint32_t size) {
      for (std::uint32_t index = first; index != first + size; ++index) {
        if (const Pointer value = Find(index)) visit(index, *value);
      }
    };
    visit_range(0, flat_size_);
    for (std::uint32_t i = 0; i < pages_.size(); ++i) {
      if (pages_[i] != nullptr) visit_range((first_page_ + i) * kPageSize, kPageSize);
    }
  }

  void ShrinkToFit() {
    EntityMap fitted;
    ForEach([&](std::uint32_t index, const T&) { fitted.Set(index, Find(index)); });
    *this = std::move(fitted);
  }

 private:
  static constexpr std::uint32_t kPageSize = 128;
  static constexpr std::size_t kSparsest = 16;  // The flat array grows while 1 entry in 16 is used.

  struct Page {
    Pointer values[kPageSize];
    std::uint32_t used;
  };

  // Where in `pages_` the index belongs. One before the first page wraps round to past the last.
  std::uint32_t PositionOf(std::uint32_t index) const { return index / kPageSize - first_page_; }

  Page* PageOf(std::uint32_t index) const {
    return PositionOf(index) < pages_.size() ? pages_[PositionOf(index)].get() : nullptr;
  }

  EVENTBUS_NOINLINE void ReserveBeyondFlat(std::uint32_t index) {
    if (index < kPageSize + kSparsest * count_) {
      Flatten(index / kPageSize + 1);
    } else if (PageOf(index) == nullptr) {
      Cover(index / kPageSize);
      pages_[PositionOf(index)] = std::make_unique<Page>();
    }
  }

  // The entry, which its page now counts as used.
  EVENTBUS_NOINLINE Pointer& ClaimBeyondFlat(std::uint32_t index) {
    if (PageOf(index) == nullptr) ReserveBeyondFlat(index);
    if (index < flat_size_) return flat_[index];
    Page& page = *PageOf(index);
    if (!page.values[index % kPageSize]) ++page.used;
    return page.values[index % kPageSize];
  }

  EVENTBUS_NOINLINE void EraseBeyondFlat(std::uint32_t index) {
    std::unique_ptr<Page>& page = pages_[PositionOf(index)];
    page->values[index % kPageSize] = {};
    if (--page->used == 0) page.reset();
  }

  // Extends `pages_`, at either end, to have a place for this page.
  void Cover(std::uint32_t page) {
    if (pages_.empty()) first_page_ = page;
    if (page >= first_page_) {
      if (page - first_page_ >= pages_.size()) pages_.resize(page - first_page_ + 1);
      return;
    }
    const auto spare = static_cast<std::uint32_t>(pages_.size());  // So that growth is by doubling.
    const std::uint32_t first = page > spare ? page - spare : 0;
    std::vector<std::unique_ptr<Page>> pages(first_page_ - first + pages_.size());
    for (std::size_t i = 0; i < pages_.size(); ++i) pages[first_page_ - first + i].swap(pages_[i]);
    pages_.swap(pages);
    first_page_ = first;
  }

  void Flatten(std::uint32_t at_least_pages) {
    const std::uint32_t size = (at_least_pages + at_least_pages / 4) * kPageSize;
    auto flat = std::make_unique<Pointer[]>(size);
    for (std::uint32_t index = 0; index < size; ++index) flat[index] = Find(index);
    for (std::uint32_t i = 0; i < pages_.size() && first_page_ + i < size / kPageSize; ++i) {
      pages_[i].reset();
    }
    flat_ = flat.get();
    flat_size_ = size;
    flat_storage_.swap(flat);
  }

  Pointer* flat_ = nullptr;  // Raw, so that a debug build's send makes no call to reach it.
  std::uint32_t flat_size_ = 0;
  std::uint32_t count_ = 0;
  std::unique_ptr<Pointer[]> flat_storage_;
  std::vector<std::unique_ptr<Page>> pages_;
  std::uint32_t first_page_ = 0;  // The number of `pages_[0]`.
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_DETAIL_ENTITY_MAP_H_
