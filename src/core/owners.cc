#include "src/core/owners.h"

#include <limits>
#include <utility>

#include "eventbus/detail/compiler.h"

namespace eventbus::detail {

Owners::Entry Owners::Index::EntryOf(const Claim& claim) const {
  const auto owner = reinterpret_cast<std::uintptr_t>(claim.owner);
  return channel_first ? Entry(owner, claim.channel, claim.place, claim.listener)
                       : Entry(owner, claim.place, claim.channel, claim.listener);
}

void Owners::Add(const Claim& claim) {
  for (Index& index : indices_) {
    if (index.built) index.entries.insert(index.EntryOf(claim));
  }
}

EVENTBUS_NOINLINE void Owners::Remove(const Claim& claim) noexcept {
  for (Index& index : indices_) index.entries.erase(index.EntryOf(claim));
}

void Owners::Build(Index& index) {
  std::set<Entry> entries;
  table_.ForEachLive([&](const Listener& listener) {
    if (listener.owner != nullptr) entries.insert(index.EntryOf(Claim::Of(listener)));
  });
  index.entries = std::move(entries);
  index.built = searched_ = true;
}

std::vector<std::uint32_t> Owners::Find(const void* owner, std::optional<Place> place,
                                        std::optional<std::uint32_t> channel) {
  Index& index = indices_[channel && !place ? 1 : 0];
  if (!index.built) Build(index);
  const auto bound = [&](std::uint32_t any) {
    return index.EntryOf({owner, place.value_or(any), channel.value_or(any), any});
  };
  const Entry last = bound(std::numeric_limits<std::uint32_t>::max());
  std::vector<std::uint32_t> found;
  for (auto entry = index.entries.lower_bound(bound(0));
       entry != index.entries.end() && *entry <= last; ++entry) {
    found.push_back(std::get<3>(*entry));
  }
  return found;
}

}  // namespace eventbus::detail
