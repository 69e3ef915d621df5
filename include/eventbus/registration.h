// The handle that keeps a schema registered.
#ifndef EVENTBUS_REGISTRATION_H_
#define EVENTBUS_REGISTRATION_H_

#include <utility>

#include "eventbus/detail/core.h"

namespace eventbus {

// Made by Bus::Register. When the last registration of a schema ends, the listeners, queued events
// and components of its types go with it, so that the module it lives in can unload. One that was
// refused takes only the models that its own module made. It may outlive its bus.
class [[nodiscard("the schema is registered only while its Registration lives")]] Registration {
 public:
  Registration() = default;
  Registration(Registration&&) noexcept = default;
  Registration& operator=(Registration other) noexcept {
    std::swap(core_, other.core_);
    std::swap(schema_, other.schema_);
    std::swap(accepted_, other.accepted_);
    return *this;
  }
  ~Registration() { Unregister(); }

  // False once it has ended, and if the schema conflicted with what the bus already had.
  bool active() const { return accepted_ && core_.get() != nullptr; }

  void Unregister() noexcept {
    if (detail::Core* core = std::exchange(core_, {}).get()) core->Unregister(*schema_, accepted_);
  }

 private:
  friend class Bus;

  Registration(detail::CoreRef core, const Schema& schema, bool accepted)
      : core_(std::move(core)), schema_(&schema), accepted_(accepted) {}

  detail::CoreRef core_;
  const Schema* schema_ = nullptr;
  bool accepted_ = false;
};

}  // namespace eventbus

#endif  // EVENTBUS_REGISTRATION_H_
