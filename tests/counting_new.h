// Replaces operator new with one that counts. For one file of a program, and one thread at a time.
#ifndef EVENTBUS_TESTS_COUNTING_NEW_H_
#define EVENTBUS_TESTS_COUNTING_NEW_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <new>

namespace eventbus {

struct Counts {
  std::size_t allocations = 0;
  std::ptrdiff_t bytes = 0;  // Live.
  std::ptrdiff_t peak = 0;   // Of `bytes`.
};
inline Counts counts;

// If set, is called before each allocation that may throw.
inline void (*before_new)() = nullptr;

// Each block remembers its size just before itself.
inline void* Allocate(std::size_t size, std::size_t alignment, bool may_throw = true) {
  if (may_throw && before_new != nullptr) before_new();
  const std::size_t room = size + 2 * sizeof(void*) + alignment;
  void* block = std::malloc(room);
  if (block == nullptr) std::abort();
  const std::uintptr_t address =
      (reinterpret_cast<std::uintptr_t>(block) + room - size) & -alignment;
  auto* words = reinterpret_cast<std::uintptr_t*>(address);
  words[-1] = size;
  words[-2] = reinterpret_cast<std::uintptr_t>(block);
  ++counts.allocations;
  counts.bytes += static_cast<std::ptrdiff_t>(size);
  counts.peak = std::max(counts.peak, counts.bytes);
  return words;
}

inline void Free(void* address) {
  if (address == nullptr) return;
  const auto* words = static_cast<const std::uintptr_t*>(address);
  counts.bytes -= static_cast<std::ptrdiff_t>(words[-1]);
  std::free(reinterpret_cast<void*>(words[-2]));
}

template <class F>
std::ptrdiff_t BytesKeptBy(F work) {
  const std::ptrdiff_t before = counts.bytes;
  work();
  return counts.bytes - before;
}

// The most that the whole program had allocated at once during `work`.
template <class F>
std::ptrdiff_t PeakBytesDuring(F work) {
  counts.peak = counts.bytes;
  work();
  return counts.peak;
}

}  // namespace eventbus

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,misc-definitions-in-headers)
void* operator new(std::size_t size) { return eventbus::Allocate(size, 16); }
void* operator new[](std::size_t size) { return eventbus::Allocate(size, 16); }
void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
  return eventbus::Allocate(size, 16, /*may_throw=*/false);
}
void* operator new(std::size_t size, std::align_val_t alignment) {
  return eventbus::Allocate(size, static_cast<std::size_t>(alignment));
}
void operator delete(void* address) noexcept { eventbus::Free(address); }
void operator delete(void* address, std::size_t) noexcept { eventbus::Free(address); }
void operator delete[](void* address) noexcept { eventbus::Free(address); }
void operator delete[](void* address, std::size_t) noexcept { eventbus::Free(address); }
void operator delete(void* address, std::align_val_t) noexcept { eventbus::Free(address); }
void operator delete(void* address, std::size_t, std::align_val_t) noexcept {
  eventbus::Free(address);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name,misc-definitions-in-headers)

#endif  // EVENTBUS_TESTS_COUNTING_NEW_H_
