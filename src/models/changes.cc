#include "src/models/changes.h"

#include <algorithm>

#include "absl/cleanup/cleanup.h"
#include "eventbus/model.h"

namespace eventbus::detail {

void Changes::Mark(Model& model, Marks& marks, std::uint32_t bit) {
  while (!TryMarkChanged(model, marks, bit)) {
    const std::size_t used = size();
    models_.resize(2 * used + 16);
    free_ = {.end = models_.data() + used, .limit = models_.data() + models_.size()};
  }
}

void Changes::RaiseAll() {
  const std::size_t count = size();
  if (count == 0) return;
  std::size_t done = 0;
  const absl::Cleanup forget = [&] {
    free_.end = std::copy(models_.data() + done, free_.end, models_.data());
  };
  while (done < count) {
    if (Model* model = models_[done++]) StateOf(*model).type->changed.raise(*model);
  }
}

void Changes::ForgetIf(absl::FunctionRef<bool(const Model&)> chosen) {
  const auto is_chosen = [&](const Model* model) { return model != nullptr && chosen(*model); };
  std::replace_if(models_.data(), free_.end, is_chosen, nullptr);
}

void Changes::ShrinkToFit() {
  std::vector<Model*>(models_.data(), free_.end).swap(models_);
  free_.end = free_.limit = models_.data() + models_.size();
}

}  // namespace eventbus::detail
