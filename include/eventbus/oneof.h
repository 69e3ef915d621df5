// The type of a schema's `oneof`.
#ifndef EVENTBUS_ONEOF_H_
#define EVENTBUS_ONEOF_H_

#include <variant>

namespace eventbus {

// One field of a oneof. The field's number keeps two fields of one type apart.
template <int kNumber, class T>
struct Case {
  T value{};

  bool operator==(const Case&) const = default;
};

template <class... Cases>
using Oneof = std::variant<std::monostate, Cases...>;

}  // namespace eventbus

#endif  // EVENTBUS_ONEOF_H_
