// The models that wait for their Changed<T>, in order of first change.
#ifndef EVENTBUS_SRC_MODELS_CHANGES_H_
#define EVENTBUS_SRC_MODELS_CHANGES_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "eventbus/detail/models.h"

namespace eventbus::detail {

// Setters append through `free`, without a call.
class Changes {
 public:
  explicit Changes(ChangedModels& free) : free_(free) {}

  // TryMarkChanged, with room made for it.
  void Mark(Model& model, Marks& marks, std::uint32_t bit);
  // A model that an error handler changes meanwhile waits for the next call.
  void RaiseAll();
  void ForgetIf(absl::FunctionRef<bool(const Model&)> chosen);
  void ShrinkToFit();

 private:
  std::size_t size() const { return static_cast<std::size_t>(free_.end - models_.data()); }

  ChangedModels& free_;
  std::vector<Model*> models_;  // Up to `free_.end`. One that was forgotten is null.
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_MODELS_CHANGES_H_
