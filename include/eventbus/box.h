// The type of a field through which a message contains itself.
#ifndef EVENTBUS_BOX_H_
#define EVENTBUS_BOX_H_

#include <utility>

namespace eventbus {

// Like std::optional, but the value is on the heap, so T may still be incomplete. Copies and
// comparisons are deep. A box that was moved from is empty.
template <class T>
class Box {
 public:
  using value_type = T;

  Box() = default;
  Box(const T& value) : value_(new T(value)) {}        // NOLINT(google-explicit-constructor)
  Box(T&& value) : value_(new T(std::move(value))) {}  // NOLINT(google-explicit-constructor)
  Box(const Box& other) : value_(other ? new T(*other) : nullptr) {}
  Box(Box&& other) noexcept : value_(std::exchange(other.value_, nullptr)) {}
  ~Box() { delete value_; }

  // By value, so that a box can be assigned a part of what it holds.
  Box& operator=(Box other) noexcept {
    std::swap(value_, other.value_);
    return *this;
  }

  bool has_value() const { return value_ != nullptr; }
  explicit operator bool() const { return has_value(); }

  T& operator*() { return *value_; }
  const T& operator*() const { return *value_; }
  T* operator->() { return value_; }
  const T* operator->() const { return value_; }

  T& emplace() { return *(*this = T{}); }
  void reset() { *this = Box(); }

  bool operator==(const Box& other) const {
    return has_value() && other.has_value() ? *value_ == *other : value_ == other.value_;
  }

 private:
  T* value_ = nullptr;  // Owned. <memory> is too costly for every generated header.
};

}  // namespace eventbus

#endif  // EVENTBUS_BOX_H_
