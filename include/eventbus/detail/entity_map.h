// A map from an entity's index to a pointer, which costs memory only near the entities it holds.
#ifndef EVENTBUS_DETAIL_ENTITY_MAP_H_
#define EVENTBUS_DETAIL_ENTITY_MAP_H_

#include <cstdint>
#include <vector>

#include "eventbus/detail/compiler.h"

namespace eventbus::detail {

// Pages are made and freed on demand. At 100,000 entities a hash map takes several times as long.
template <class T>
class EntityMap {
 public:
  EntityMap() = default;
  EntityMap(const EntityMap&) = delete;
  EntityMap& operator=(const EntityMap&) = delete;
  ~EntityMap() {
    for (const Page* page : pages_) delete page;
  }

  EVENTBUS_ALWAYS_INLINE T* Find(std::uint32_t index) const {
    if (index / kPageSize >= page_count_) return nullptr;
    const Page* page = pages_[index / kPageSize];
    return page == nullptr ? nullptr : page->values[index % kPageSize];
  }

  // Allocates whatever Set(index, ...) needs, so that it cannot fail.
  void Reserve(std::uint32_t index) {
    if (index / kPageSize >= page_count_) {
      pages_.resize(index / kPageSize + 1);
      page_count_ = index / kPageSize + 1;
    }
    if (Page*& page = pages_[index / kPageSize]; page == nullptr) page = new Page{};
  }

  void Set(std::uint32_t index, T* value) {
    Reserve(index);
    Page& page = *pages_[index / kPageSize];
    if (page.values[index % kPageSize] == nullptr) ++page.used;
    page.values[index % kPageSize] = value;
  }

  // The map holds `index`.
  void Erase(std::uint32_t index) {
    Page*& page = pages_[index / kPageSize];
    page->values[index % kPageSize] = nullptr;
    if (--page->used > 0) return;
    delete page;
    page = nullptr;
  }

  // Calls `visit(index, value)` in order of index. The visitor may erase.
  template <class Visitor>
  void ForEach(Visitor visit) const {
    for (std::uint32_t page = 0; page < page_count_; ++page) {
      for (std::uint32_t i = 0; i < kPageSize && pages_[page] != nullptr; ++i) {
        if (T* value = pages_[page]->values[i]) visit(page * kPageSize + i, *value);
      }
    }
  }

 private:
  static constexpr std::uint32_t kPageSize = 128;

  struct Page {
    T* values[kPageSize];
    std::uint32_t used;
  };

  std::uint32_t page_count_ = 0;
  std::vector<Page*> pages_;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_DETAIL_ENTITY_MAP_H_
