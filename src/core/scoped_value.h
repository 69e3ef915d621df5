// Sets a variable for the length of a scope.
#ifndef EVENTBUS_SRC_CORE_SCOPED_VALUE_H_
#define EVENTBUS_SRC_CORE_SCOPED_VALUE_H_

#include <type_traits>
#include <utility>

namespace eventbus::detail {

template <class T>
class ScopedValue {
 public:
  ScopedValue(T& variable, std::type_identity_t<T> value)
      : variable_(variable), previous_(std::exchange(variable, value)) {}
  ScopedValue(const ScopedValue&) = delete;
  ScopedValue& operator=(const ScopedValue&) = delete;
  ~ScopedValue() { variable_ = previous_; }

 private:
  T& variable_;
  T previous_;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_CORE_SCOPED_VALUE_H_
