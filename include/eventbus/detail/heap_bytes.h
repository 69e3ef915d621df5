// Counts the memory that a generated member owns, for the queue's byte limit.
#ifndef EVENTBUS_DETAIL_HEAP_BYTES_H_
#define EVENTBUS_DETAIL_HEAP_BYTES_H_

#include <climits>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "eventbus/oneof.h"
#include "eventbus/recursive.h"
#include "eventbus/schema.h"

namespace eventbus::detail {

// In each overload `message` describes the member's values, if they are messages that own memory.
template <class T>
std::size_t HeapBytes(const T& value, const MessageType* message = nullptr) {
  return message ? message->heap_bytes(&value) : 0;
}

inline std::size_t HeapBytes(const std::string& text, const MessageType* /*message*/ = nullptr) {
  const bool is_inline = text.capacity() <= std::string().capacity();
  return is_inline ? 0 : text.capacity() + 1;
}

template <class T>
std::size_t HeapBytes(const std::optional<T>& value, const MessageType* message = nullptr) {
  return value ? detail::HeapBytes(*value, message) : 0;
}

template <class T>
std::size_t HeapBytes(const Box<T>& box, const MessageType* message = nullptr) {
  return box ? sizeof(T) + detail::HeapBytes(*box, message) : 0;
}

template <int kNumber, class T>
std::size_t HeapBytes(const Case<kNumber, T>* held, const MessageType* message = nullptr) {
  return held ? detail::HeapBytes(held->value, message) : 0;
}

inline std::size_t HeapBytes(const std::vector<bool>& list) { return list.capacity() / CHAR_BIT; }

template <class T>
std::size_t HeapBytes(const std::vector<T>& list, const MessageType* message = nullptr) {
  std::size_t bytes = list.capacity() * sizeof(T);
  if (std::is_same_v<T, std::string> || message) {
    for (const T& value : list) bytes += detail::HeapBytes(value, message);
  }
  return bytes;
}

template <class Key, class T>
std::size_t HeapBytes(const std::map<Key, T>& map, const MessageType* message = nullptr) {
  constexpr std::size_t kNodeLinks = 4 * sizeof(void*);
  std::size_t bytes = map.size() * (kNodeLinks + sizeof(std::pair<Key, T>));
  if (std::is_same_v<Key, std::string> || std::is_same_v<T, std::string> || message) {
    for (const auto& [key, value] : map) {
      bytes += detail::HeapBytes(key) + detail::HeapBytes(value, message);
    }
  }
  return bytes;
}

template <template <class...> class Standard, class... Arguments>
std::size_t HeapBytes(const Recursive<Standard, Arguments...>& values, const MessageType* message) {
  return detail::HeapBytes(static_cast<const Standard<Arguments...>&>(values), message);
}

}  // namespace eventbus::detail

#endif  // EVENTBUS_DETAIL_HEAP_BYTES_H_
