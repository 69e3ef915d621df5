#include "src/core/listener_table.h"

#include <algorithm>

#include "src/core/shrink.h"

namespace eventbus::detail {

EVENTBUS_NOINLINE void ListenerTable::Extend() {
  while (first_gap_ < blocks_.size() && blocks_[first_gap_] != nullptr) ++first_gap_;
  if (first_gap_ == blocks_.size()) blocks_.emplace_back();
  blocks_[first_gap_] = std::make_unique<Block>();
  const std::uint32_t first = first_gap_ * kBlockSize;
  for (std::uint32_t index = first + kBlockSize; index-- > std::max(first, 1U);) {
    (*this)[index].link = std::exchange(free_, index);
  }
}

void ListenerTable::ShrinkToFit() {
  std::vector<bool> is_free(blocks_.size() * kBlockSize);
  while (free_ != 0) is_free[Pop(free_).link] = true;
  for (auto block = static_cast<std::uint32_t>(blocks_.size()); block-- > 0;) {
    const std::uint32_t before = free_;
    bool in_use = false;
    for (std::uint32_t index = (block + 1) * kBlockSize;
         index-- > std::max(block * kBlockSize, 1U);) {
      if (is_free[index]) Free((*this)[index]);
      in_use |= !is_free[index];
    }
    if (in_use) continue;
    free_ = before;
    blocks_[block].reset();
  }
  first_gap_ = 0;
  while (!blocks_.empty() && blocks_.back() == nullptr) blocks_.pop_back();
  Shrink(blocks_);
}

}  // namespace eventbus::detail
