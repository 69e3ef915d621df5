// Finds the listeners of an owner.
#ifndef EVENTBUS_SRC_CORE_OWNERS_H_
#define EVENTBUS_SRC_CORE_OWNERS_H_

#include <cstdint>
#include <optional>
#include <tuple>
#include <vector>

#include "absl/container/btree_set.h"
#include "eventbus/detail/listener.h"
#include "src/core/channel.h"
#include "src/core/listener_table.h"

namespace eventbus::detail {

// The index is built by the first search, so a game that never searches does not keep it up.
class Owners {
 public:
  explicit Owners(const ListenerTable& table) : table_(table) {}

  void Add(const void* owner, Place place, std::uint32_t index) {
    if (built_ && owner != nullptr) entries_.insert(EntryOf(owner, place, index));
  }

  void Remove(const void* owner, Place place, std::uint32_t index) noexcept {
    if (built_ && owner != nullptr) entries_.erase(EntryOf(owner, place, index));
  }

  // The indices of the owner's live listeners, in one place or in all.
  std::vector<std::uint32_t> Find(const void* owner, std::optional<Place> place);

 private:
  using Entry = std::tuple<std::uintptr_t, Place, std::uint32_t>;

  static Entry EntryOf(const void* owner, Place place, std::uint32_t index) {
    return {reinterpret_cast<std::uintptr_t>(owner), place, index};
  }

  const ListenerTable& table_;
  absl::btree_set<Entry> entries_;
  bool built_ = false;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_CORE_OWNERS_H_
