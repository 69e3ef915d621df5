// Carries an exception past work that must still be done.
#ifndef EVENTBUS_DETAIL_FAILURE_H_
#define EVENTBUS_DETAIL_FAILURE_H_

#include <cstdio>
#include <exception>
#include <utility>

namespace eventbus::detail {

// Keeps one exception. One that nobody takes is written to standard error, never dropped in
// silence. This is all inline, because the library may be built without exceptions.
class Failure {
 public:
  Failure() = default;
  Failure(Failure&& other) noexcept : exception_(std::exchange(other.exception_, nullptr)) {}
  Failure& operator=(Failure other) noexcept {
    std::swap(exception_, other.exception_);
    return *this;
  }
  ~Failure() {
    if (*this) Print();
  }

  explicit operator bool() const { return static_cast<bool>(exception_); }

  // Called while an exception is being handled. The first one stays.
  void KeepCurrent() noexcept {
    Failure later;
    (*this ? later : *this).exception_ = std::current_exception();
  }

  void Rethrow() {
    if (*this) std::rethrow_exception(std::exchange(exception_, nullptr));
  }

#if defined(__cpp_exceptions)
  void Catch(auto work) noexcept {
    try {
      work();
    } catch (...) {
      KeepCurrent();
    }
  }
#else
  void Catch(auto work) { work(); }
#endif

 private:
  void Print() noexcept {
#if defined(__cpp_exceptions)
    constexpr const char* kLine = "eventbus: nobody caught an exception of a task or promise: %s\n";
    try {
      Rethrow();
    } catch (const std::exception& exception) {
      static_cast<void>(std::fprintf(stderr, kLine, exception.what()));
    } catch (...) {
      static_cast<void>(std::fprintf(stderr, kLine, "it is not a std::exception"));
    }
#endif
  }

  std::exception_ptr exception_;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_DETAIL_FAILURE_H_
