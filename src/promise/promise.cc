// The part of a promise that does not depend on its value's type.

#include <memory>
#include <utility>

#include "eventbus/detail/bindings.h"

namespace eventbus::detail {
namespace {

constexpr int kMaxNesting = 64;

// A promise has no bus, so what bounds the stack belongs to the stack's thread. It is empty
// whenever no promise is settling there.
struct Nesting {
  int depth = 0;
  Bindings* first_postponed = nullptr;
  Bindings* last_postponed = nullptr;
};
constinit thread_local Nesting nesting;

}  // namespace

Subscription Bindings::Add(std::unique_ptr<Binding> binding) {
  binding->earlier = last_;
  (last_ != nullptr ? last_->later : first_) = binding.get();
  last_ = binding.release();
  return {*this, *last_};
}

void Bindings::Settle(std::shared_ptr<Bindings> bindings, const void* value,
                      Failure& failure) noexcept {
  if (bindings->first_ == nullptr) return;
  bindings->value_ = value;
  if (nesting.depth >= kMaxNesting) {
    Bindings& last = *bindings;
    (nesting.first_postponed != nullptr ? nesting.last_postponed->next_postponed_
                                        : nesting.first_postponed) = &last;
    nesting.last_postponed = &last;
    last.self_ = std::move(bindings);
    return;
  }
  ++nesting.depth;
  for (; bindings != nullptr; bindings = TakePostponed()) {
    while (bindings->first_ != nullptr) {
      const std::unique_ptr<Binding> binding = bindings->Take(*bindings->first_);
      if (bindings->value_ != nullptr && !binding->paused) binding->Call(bindings->value_, failure);
    }
    bindings.reset();  // The value's destructor may postpone more.
  }
  --nesting.depth;
}

std::shared_ptr<Bindings> Bindings::TakePostponed() noexcept {
  Bindings* const first = nesting.first_postponed;
  if (first == nullptr) return nullptr;
  nesting.first_postponed = first->next_postponed_;
  return std::move(first->self_);
}

std::unique_ptr<Binding> Bindings::Take(Binding& binding) noexcept {
  (binding.earlier != nullptr ? binding.earlier->later : first_) = binding.later;
  (binding.later != nullptr ? binding.later->earlier : last_) = binding.earlier;
  if (binding.handle != nullptr) binding.handle->Detach();
  return std::unique_ptr<Binding>(&binding);
}

}  // namespace eventbus::detail
