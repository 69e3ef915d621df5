// An element on its way from one collection to another.
#ifndef EVENTBUS_EXTRACTED_H_
#define EVENTBUS_EXTRACTED_H_

#include <exception>
#include <utility>

#include "eventbus/detail/core.h"
#include "eventbus/detail/models.h"
#include "eventbus/entity.h"

namespace eventbus {
namespace detail {
template <class T, class Cursor>
class ModelCollection;
}

// Owns the element, which keeps its address, entity, children and listeners. Dropping the handle
// destroys it, as a Remove would. It may outlive its bus.
template <class T>
class [[nodiscard("dropping the handle destroys the element")]] Extracted {
 public:
  Extracted() = default;
  Extracted(Extracted&& other) noexcept = default;

  // NOLINTNEXTLINE(performance-noexcept-move-constructor): see the destructor.
  Extracted& operator=(Extracted&& other) {
    Extracted taken(std::move(other));
    std::swap(core_, taken.core_);
    std::swap(entity_, taken.entity_);
    return *this;
  }

  // Like a Hold, it passes on a listener's exception, and delivers nothing during unwinding.
  ~Extracted() noexcept(false) {
    detail::Core* core = core_.get();
    if (core == nullptr) return;
    core->models().Discard(entity_);
    if (std::uncaught_exceptions() == 0) core->models().DeliverChanges();
  }

  // Null if the handle is empty, or the element or its bus has ended.
  T* get() const {
    detail::Core* core = core_.get();
    return core == nullptr ? nullptr : static_cast<T*>(core->models().Get(T::kType, entity_));
  }

  explicit operator bool() const { return get() != nullptr; }
  T& operator*() const { return *get(); }
  T* operator->() const { return get(); }

 private:
  template <class, class>
  friend class detail::ModelCollection;

  Extracted(detail::CoreRef core, Entity entity) : core_(std::move(core)), entity_(entity) {}

  detail::CoreRef core_;  // Empty in an empty handle.
  Entity entity_;
};

}  // namespace eventbus

#endif  // EVENTBUS_EXTRACTED_H_
