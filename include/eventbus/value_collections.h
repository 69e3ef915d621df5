// A model's lists and maps of plain values. Each edit that changes one is a change of its field.
#ifndef EVENTBUS_VALUE_COLLECTIONS_H_
#define EVENTBUS_VALUE_COLLECTIONS_H_

#include <algorithm>
#include <cstddef>
#include <map>
#include <utility>
#include <vector>

#include "eventbus/children.h"
#include "eventbus/detail/generated.h"
#include "eventbus/detail/models.h"
#include "eventbus/detail/same.h"
#include "eventbus/model.h"

namespace eventbus {
namespace detail {

template <class T>
class ValueCollection {
 public:
  ValueCollection() = default;
  ValueCollection(const ValueCollection&) = delete;
  ValueCollection& operator=(const ValueCollection&) = delete;

 protected:
  bool Same(const T& a, const T& b) const {
    if constexpr (Simple<T>) {
      return detail::Same(a, b);
    } else {
      return SameValue(*RowOf(field_).type, &a, &b);
    }
  }

  void Edited(bool changed = true) {
    if (changed) ModelsOf(*field_.owner).AfterEdit(field_);
  }

  void ReportMissing(Position position, std::size_t size) const {
    ModelsOf(*field_.owner).ReportMissing(field_, position, size);
  }

 private:
  friend ModelAccess;

  FieldOfModel field_;
};

}  // namespace detail

// A bad index is an error, and changes nothing. An edit ends all iterators and references.
template <class T>
class ValueList : public detail::ValueCollection<T> {
 public:
  using value_type = T;
  using const_iterator = typename std::vector<T>::const_iterator;
  using const_reference = typename std::vector<T>::const_reference;

  std::size_t size() const { return values_.size() - head_; }
  bool empty() const { return size() == 0; }
  const_iterator begin() const { return values_.begin() + static_cast<std::ptrdiff_t>(head_); }
  const_iterator end() const { return values_.end(); }

  const_reference operator[](std::size_t index) const {
    if (Has(index)) return values_[head_ + index];
    return detail::Empty<T>();
  }

  void Add(T value) {
    values_.push_back(std::move(value));
    this->Edited();
  }

  bool Set(std::size_t index, T value) {
    if (!Has(index)) return false;
    const bool changed = !this->Same(values_[head_ + index], value);
    values_[head_ + index] = std::move(value);
    this->Edited(changed);
    return true;
  }

  // Takes time in proportion to the distance from the nearer end.
  bool Remove(std::size_t index) {
    if (!Has(index)) return false;
    const auto first = values_.begin() + static_cast<std::ptrdiff_t>(head_);
    const auto removed = first + static_cast<std::ptrdiff_t>(index);
    if (index < size() / 2) {
      std::move_backward(first, removed, removed + 1);
      values_[head_++] = T{};
    } else {
      values_.erase(removed);
    }
    if (head_ > size()) {
      values_.erase(values_.begin(), begin());
      head_ = 0;
    }
    this->Edited();
    return true;
  }

  void Clear() { Assign({}); }

  std::vector<T> Snapshot() const { return {begin(), end()}; }

  void Assign(std::vector<T> values) {
    const bool same = std::equal(begin(), end(), values.cbegin(), values.cend(),
                                 [this](const T& a, const T& b) { return this->Same(a, b); });
    values_ = std::move(values);
    head_ = 0;
    this->Edited(!same);
  }

 private:
  friend detail::ModelAccess;

  bool Has(std::size_t index) const {
    if (index < size()) return true;
    this->ReportMissing({index}, size());
    return false;
  }

  std::vector<T> values_;
  std::size_t head_ = 0;  // Those before it were removed.
};

// Iterates over pairs in order of key, with the iterators of a std::map.
template <class K, class T>
class ValueMap : public detail::ValueCollection<T> {
 public:
  using value_type = typename std::map<K, T>::value_type;
  using const_iterator = typename std::map<K, T>::const_iterator;

  std::size_t size() const { return values_.size(); }
  bool empty() const { return values_.empty(); }
  const_iterator begin() const { return values_.begin(); }
  const_iterator end() const { return values_.end(); }

  const T* Find(const K& key) const {
    const auto found = values_.find(key);
    return found == values_.end() ? nullptr : &found->second;
  }

  void Set(K key, T value) {
    const auto [entry, is_new] = values_.try_emplace(std::move(key));
    const bool changed = is_new || !this->Same(entry->second, value);
    entry->second = std::move(value);
    this->Edited(changed);
  }

  // A missing key is an error.
  bool Remove(const K& key) {
    const auto found = values_.find(key);
    if (found == values_.end()) {
      this->ReportMissing({.key = detail::KeyText(key)}, size());
      return false;
    }
    values_.erase(found);
    this->Edited();
    return true;
  }

  void Clear() { Assign({}); }

  std::map<K, T> Snapshot() const { return values_; }

  void Assign(std::map<K, T> values) {
    const bool same = std::ranges::equal(values_, values, [this](const auto& a, const auto& b) {
      return a.first == b.first && this->Same(a.second, b.second);
    });
    values_ = std::move(values);
    this->Edited(!same);
  }

 private:
  friend detail::ModelAccess;

  std::map<K, T> values_;
};

}  // namespace eventbus

#endif  // EVENTBUS_VALUE_COLLECTIONS_H_
