// The types of the fields through which a message contains itself.
#ifndef EVENTBUS_RECURSIVE_H_
#define EVENTBUS_RECURSIVE_H_

#include <memory>
#include <new>
#include <utility>

#include "eventbus/detail/compiler.h"

namespace eventbus {
namespace detail {

// Destroys what `owner` holds. Past a few levels of nesting, it leaves that to the outermost call,
// so that a value of any depth needs no deep stack.
template <class Owner>
EVENTBUS_LOCAL void DestroyNested(Owner& owner) noexcept {
  struct Postponed {
    Owner owner;
    Postponed* next;
  };
  constexpr int kMostLevels = 32;
  static thread_local int levels = 0;
  static thread_local Postponed* postponed = nullptr;
  if (levels >= kMostLevels) {
    if (auto* later = new (std::nothrow) Postponed{std::move(owner), postponed}) {
      postponed = later;
      return;
    }
  }
  ++levels;
  Owner().swap(owner);
  while (levels == 1 && postponed != nullptr) delete std::exchange(postponed, postponed->next);
  --levels;
}

}  // namespace detail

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
  ~Box() {
    if (std::unique_ptr<T> owner{value_}) detail::DestroyNested(owner);
  }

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
  T* value_ = nullptr;  // Owned.
};

// A std::vector or std::map of a message whose definition is not complete yet. No member is
// constexpr or defaulted, so none is compiled before it is.
// NOLINTBEGIN(modernize-use-equals-default)
template <template <class...> class Standard, class... Arguments>
class Recursive : public Standard<Arguments...> {
 public:
  using Base = Standard<Arguments...>;
  using Base::Base;

  Recursive() noexcept {}
  Recursive(const Base& other) : Base(other) {}        // NOLINT(google-explicit-constructor)
  Recursive(Base&& other) : Base(std::move(other)) {}  // NOLINT(google-explicit-constructor)
  Recursive(const Recursive& other) : Base(other) {}
  Recursive(Recursive&& other) noexcept : Base(std::move(other)) {}
  ~Recursive() {
    if (!Base::empty()) detail::DestroyNested<Base>(*this);
  }

  Recursive& operator=(Recursive other) noexcept {
    Base::swap(other);
    return *this;
  }

  bool operator==(const Recursive& other) const {
    return static_cast<const Base&>(*this) == static_cast<const Base&>(other);
  }
};
// NOLINTEND(modernize-use-equals-default)

}  // namespace eventbus

#endif  // EVENTBUS_RECURSIVE_H_
