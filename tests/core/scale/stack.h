// Runs work on a stack of a chosen size.
#ifndef EVENTBUS_TESTS_CORE_SCALE_STACK_H_
#define EVENTBUS_TESTS_CORE_SCALE_STACK_H_

#include <cstddef>
#include <cstdlib>
#include <functional>

#ifndef _MSC_VER
#include <pthread.h>
#endif

namespace scale {

constexpr std::size_t kMebibyte = std::size_t{1} << 20;

// With MSVC the stack is the program's own, which is 1 MiB.
inline void OnStackOf([[maybe_unused]] std::size_t bytes, std::function<void()> work) {
#ifdef _MSC_VER
  work();
#else
  const auto start = [](void* function) -> void* {
    (*static_cast<std::function<void()>*>(function))();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_t thread;
  if (pthread_attr_init(&attributes) != 0 || pthread_attr_setstacksize(&attributes, bytes) != 0 ||
      pthread_create(&thread, &attributes, start, &work) != 0) {
    std::abort();
  }
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
#endif
}

}  // namespace scale

#endif  // EVENTBUS_TESTS_CORE_SCALE_STACK_H_
