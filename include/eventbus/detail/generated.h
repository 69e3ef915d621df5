// What every generated header needs.
#ifndef EVENTBUS_DETAIL_GENERATED_H_
#define EVENTBUS_DETAIL_GENERATED_H_

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <new>

#include "eventbus/detail/compiler.h"

// Generated code stands between these two. A schema's names may shadow anything; offsetof works on
// any class without virtual bases; an event may have no fields; and a struct has no == if a
// `cpp_type` in it has none.
// clang-format off
#if defined(__clang__)
#define EVENTBUS_BEGIN_GENERATED                                 \
  _Pragma("clang diagnostic push")                               \
  _Pragma("clang diagnostic ignored \"-Wshadow\"")               \
  _Pragma("clang diagnostic ignored \"-Winvalid-offsetof\"")     \
  _Pragma("clang diagnostic ignored \"-Wunused-private-field\"") \
  _Pragma("clang diagnostic ignored \"-Wdefaulted-function-deleted\"")
#define EVENTBUS_END_GENERATED _Pragma("clang diagnostic pop")
#elif defined(__GNUC__)
#define EVENTBUS_BEGIN_GENERATED                 \
  _Pragma("GCC diagnostic push")                 \
  _Pragma("GCC diagnostic ignored \"-Wshadow\"") \
  _Pragma("GCC diagnostic ignored \"-Winvalid-offsetof\"")
#define EVENTBUS_END_GENERATED _Pragma("GCC diagnostic pop")
#else
#define EVENTBUS_BEGIN_GENERATED
#define EVENTBUS_END_GENERATED
#endif
// clang-format on

// protoc's own output for options.proto declares eventbus::event and eventbus::type, which the
// library's parameters shadow in a file that includes that output first.
EVENTBUS_BEGIN_GENERATED
#include "eventbus/event.h"
#include "eventbus/print.h"
#include "eventbus/schema.h"
EVENTBUS_END_GENERATED

namespace eventbus::detail {

// In `E({})` the braces could be E's Fields or an E to copy. They match this better than either.
enum class NoFields : std::uint8_t {};

// What an absent string or message reads as. Never destroyed, so it can be read at exit.
template <class T>
EVENTBUS_LOCAL const T& Empty() {
  alignas(T) static std::byte storage[sizeof(T)];
  static const T* const empty = ::new (storage) T{};
  return *empty;
}

// Adds to a layout what only the compiler knows: the sizes and offsets of the game's own types.
constexpr std::uint64_t ExtendLayout(std::uint64_t layout,
                                     std::initializer_list<std::size_t> measures) {
  for (const std::size_t measure : measures) layout = (layout ^ measure) * 0x100000001b3;
  return layout == 0 ? 1 : layout;
}

}  // namespace eventbus::detail

#endif  // EVENTBUS_DETAIL_GENERATED_H_
