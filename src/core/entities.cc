#include "src/core/entities.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "src/core/errors.h"
#include "src/core/shrink.h"

namespace eventbus::detail {

namespace {

Entity Handle(std::uint32_t index, std::uint32_t generation) {
  return Entity::FromBits(std::uint64_t{generation} << 32 | index);
}

}  // namespace

Entities::Entities(Dispatcher& dispatcher) : dispatcher_(dispatcher) { Grow(); }

void Entities::Grow() {
  const auto index = static_cast<std::uint32_t>(handles_.size());
  if (index == std::numeric_limits<std::uint32_t>::max()) {
    Abort("a bus cannot hold more than 4,294,967,294 entities");
  }
  details_.Claim(index) = {};
  parents_.resize(index + 1);
  dispatcher_.parents = parents_.data();
  handles_.push_back(Handle(~index, last_forgotten_generation_));
  dispatcher_.entities = handles_.data();
  dispatcher_.entity_count = index + 1;
  first_free_ = index;
}

Entity Entities::Create() {
  if (first_free_ == 0) Grow();
  const std::uint32_t index = first_free_;
  first_free_ = details_[index].next_sibling;
  details_[index] = {};
  return handles_[index] = Handle(index, handles_[index].generation() + 1);
}

void Entities::Free(std::uint32_t index) noexcept {
  while (details_[index].first_child != 0) Detach(details_[index].first_child);
  Detach(index);
  handles_[index] = Handle(~index, handles_[index].generation());
  if (IsReusable(index)) details_[index].next_sibling = std::exchange(first_free_, index);
}

// An index that has run out of generations is never used again.
inline bool Entities::IsReusable(std::uint32_t index) const {
  return handles_[index].index() != index &&
         handles_[index].generation() != std::numeric_limits<std::uint32_t>::max();
}

void Entities::ShrinkToFit() {
  // Every new entry goes on from the generations that were cut off, so an old entry has to stay.
  constexpr std::uint32_t kOld = std::numeric_limits<std::uint32_t>::max() / 2;
  std::uint32_t& count = dispatcher_.entity_count;
  for (; count > 1 && IsReusable(count - 1) && handles_.back().generation() < kOld; --count) {
    last_forgotten_generation_ = std::max(last_forgotten_generation_, handles_.back().generation());
    handles_.pop_back();
  }
  first_free_ = 0;
  for (std::uint32_t index = count - 1; index > 0; --index) {
    if (IsReusable(index)) details_[index].next_sibling = std::exchange(first_free_, index);
  }
  parents_.resize(count);
  Shrink(parents_);
  dispatcher_.parents = parents_.data();
  Shrink(handles_);
  dispatcher_.entities = handles_.data();
  details_.ShrinkToFit([&](std::uint32_t index) { return index >= count; });
}

void Entities::Attach(std::uint32_t child, std::uint32_t parent) {
  parents_[child] = parent;
  details_[child].transient = details_[parent].transient = false;
  std::uint32_t& first = details_[parent].first_child;
  if (first == 0) {
    first = child;
  } else {
    const std::uint32_t last = details_[first].previous_sibling;
    details_[last].next_sibling = child;
    details_[child].previous_sibling = last;
  }
  details_[first].previous_sibling = child;
}

void Entities::Detach(std::uint32_t child) {
  const std::uint32_t parent = std::exchange(parents_[child], 0);
  if (parent == 0) return;
  const std::uint32_t next = std::exchange(details_[child].next_sibling, 0);
  const std::uint32_t previous = details_[child].previous_sibling;
  std::uint32_t& first = details_[parent].first_child;
  details_[next != 0 ? next : first].previous_sibling = previous;
  (child == first ? first : details_[previous].next_sibling) = next;
}

bool Entities::Contains(std::uint32_t root, std::uint32_t index) const {
  // A descendant is fewer steps from `root` than the subtree has entities.
  for (std::uint32_t fuel = root; fuel != 0 && index != 0; fuel = NextBelow(root, fuel)) {
    if (index == root) return true;
    index = ParentOf(index);
  }
  return false;
}

std::uint32_t Entities::NextBelow(std::uint32_t root, std::uint32_t index) const {
  if (details_[index].first_child != 0) return details_[index].first_child;
  for (; index != root; index = ParentOf(index)) {
    if (details_[index].next_sibling != 0) return details_[index].next_sibling;
  }
  return 0;
}

std::uint32_t Entities::SkipDoomed(std::uint32_t sibling) const {
  while (sibling != 0 && details_[sibling].doomed) sibling = details_[sibling].next_sibling;
  return sibling;
}

std::uint32_t Entities::FirstUndoomedLeaf(std::uint32_t index) const {
  while (const std::uint32_t child = SkipDoomed(details_[index].first_child)) index = child;
  return index;
}

}  // namespace eventbus::detail
