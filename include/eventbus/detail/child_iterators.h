// Iterators over a field's children that stay valid while the field changes.
#ifndef EVENTBUS_DETAIL_CHILD_ITERATORS_H_
#define EVENTBUS_DETAIL_CHILD_ITERATORS_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>

#include "eventbus/detail/models.h"

namespace eventbus::detail {

// Goes by index, and stays at one whose element has left it.
class ListCursor {
 public:
  ListCursor() = default;
  explicit ListCursor(const Children& list) : list_(&list) {}

  Model* First() const { return list_->At(0); }
  Model* After(const Model* current) {
    if (list_->At(index_) == current) ++index_;
    return list_->At(index_);
  }

 private:
  const Children* list_ = nullptr;
  std::size_t index_ = 0;
};

// Goes by turn, up to the last that the map had at the start.
class MapCursor {
 public:
  MapCursor() = default;
  explicit MapCursor(const Children& map)
      : map_(&map), at_(map.head), last_turn_(map.size == 0 ? 0 : map.entries.back().turn) {}

  Model* First() {
    for (; at_ < map_->entries.size() && map_->entries[at_].turn <= last_turn_; ++at_) {
      turn_ = map_->entries[at_].turn;
      if (Model* model = map_->entries[at_].model) return model;
    }
    return nullptr;
  }

  Model* After(const Model* /*current*/) {
    const auto& entries = map_->entries;
    if (at_ < entries.size() && entries[at_].turn == turn_) {
      ++at_;
    } else {  // The entries have moved.
      const auto next = std::ranges::upper_bound(entries, turn_, {}, &Children::Entry::turn);
      at_ = static_cast<std::size_t>(next - entries.begin());
    }
    return First();
  }

 private:
  const Children* map_ = nullptr;
  std::size_t at_ = 0;
  std::uint64_t turn_ = 0;
  std::uint64_t last_turn_ = 0;
};

template <class T, class Cursor>
class ChildIterator {
 public:
  using iterator_category = std::forward_iterator_tag;
  using value_type = std::remove_const_t<T>;
  using difference_type = std::ptrdiff_t;
  using pointer = T*;
  using reference = T&;

  ChildIterator() = default;  // The end.
  explicit ChildIterator(const Children& children) : cursor_(children), model_(cursor_.First()) {}

  T& operator*() const { return static_cast<T&>(*model_); }
  T* operator->() const { return static_cast<T*>(model_); }

  ChildIterator& operator++() {
    model_ = cursor_.After(model_);
    return *this;
  }

  ChildIterator operator++(int) {
    const ChildIterator before = *this;
    ++*this;
    return before;
  }

  bool operator==(const ChildIterator& other) const { return model_ == other.model_; }

 private:
  Cursor cursor_;
  Model* model_ = nullptr;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_DETAIL_CHILD_ITERATORS_H_
