#include "src/core/owners.h"

#include <limits>
#include <utility>

namespace eventbus::detail {

std::vector<std::uint32_t> Owners::Find(const void* owner, std::optional<Place> place) {
  if (!built_) {
    absl::btree_set<Entry> entries;
    table_.ForEachLive([&](const Listener& listener) {
      if (listener.owner == nullptr) return;
      entries.insert(EntryOf(listener.owner, listener.place, listener.link));
    });
    entries_ = std::move(entries);
    built_ = true;
  }
  constexpr std::uint32_t kLast = std::numeric_limits<std::uint32_t>::max();
  const Entry last = EntryOf(owner, place.value_or(kLast), kLast);
  std::vector<std::uint32_t> found;
  for (auto entry = entries_.lower_bound(EntryOf(owner, place.value_or(0), 0));
       entry != entries_.end() && *entry <= last; ++entry) {
    found.push_back(std::get<2>(*entry));
  }
  return found;
}

}  // namespace eventbus::detail
