// The entities of one kind of key.
#ifndef EVENTBUS_SRC_CORE_KEY_TABLE_H_
#define EVENTBUS_SRC_CORE_KEY_TABLE_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "eventbus/detail/compiler.h"
#include "eventbus/entity.h"
#include "src/core/shrink.h"
#include "src/core/table_room.h"

namespace eventbus::detail {

// A hash table that doubles stalls a frame for as long as it is large. So the keys past the first
// 50,000 are shared among many tables, which fill one after another, or at random.
class KeyTable {
 public:
  EVENTBUS_ALWAYS_INLINE Entity Find(std::uint64_t key) const {
    const auto found = first_.find(key);
    if (found != first_.end()) return found->second;
    return rest_.empty() ? Entity{} : FindInRest(key);
  }

  // The key is not in the table.
  void Add(std::uint64_t key, Entity entity) {
    const bool fits = first_.size() < kMostInFirst;
    if (!fits) rest_.resize(kShares);
    WithRoom(fits ? first_ : rest_[ShareOf(key)]).emplace(key, entity);
  }

  // The key is in the table.
  void Erase(std::uint64_t key) noexcept {
    if (first_.erase(key) == 0) rest_[ShareOf(key)].erase(key);
  }

  void ShrinkToFit() {
    ShrinkTable(first_);
    for (Table& table : rest_) ShrinkTable(table);
    if (std::ranges::all_of(rest_, [](const Table& table) { return table.empty(); })) {
      std::vector<Table>().swap(rest_);
    }
  }

 private:
  using Table = absl::flat_hash_map<std::uint64_t, Entity>;

  static constexpr std::size_t kMostInFirst = 50'000;
  static constexpr std::size_t kShares = 61;  // A prime, for keys that differ only in high bits.

  static std::size_t ShareOf(std::uint64_t key) {
    return static_cast<std::size_t>(key / 1024 % kShares);
  }

  EVENTBUS_NOINLINE Entity FindInRest(std::uint64_t key) const {
    const Table& table = rest_[ShareOf(key)];
    const auto found = table.find(key);
    return found == table.end() ? Entity{} : found->second;
  }

  Table first_;
  std::vector<Table> rest_;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_CORE_KEY_TABLE_H_
