// The part of a promise that does not depend on its value's type.

#include <memory>

#include "eventbus/detail/bindings.h"

namespace eventbus::detail {

Subscription Bindings::Add(std::unique_ptr<Binding> binding) {
  binding->earlier = last_;
  (last_ != nullptr ? last_->later : first_) = binding.get();
  last_ = binding.release();
  return {*this, *last_};
}

std::unique_ptr<Binding> Bindings::TakeFirst() noexcept {
  return first_ != nullptr ? Take(*first_) : nullptr;
}

std::unique_ptr<Binding> Bindings::Take(Binding& binding) noexcept {
  (binding.earlier != nullptr ? binding.earlier->later : first_) = binding.later;
  (binding.later != nullptr ? binding.later->earlier : last_) = binding.earlier;
  if (binding.handle != nullptr) binding.handle->Detach();
  return std::unique_ptr<Binding>(&binding);
}

}  // namespace eventbus::detail
