// The one way in which an Abseil hash table of the bus grows.
//
// A table that fails to allocate while it resizes is left with its new capacity and its old slots.
// So a larger one takes its place before it would resize: `WithRoom(table).insert(entry)`.
#ifndef EVENTBUS_SRC_CORE_TABLE_ROOM_H_
#define EVENTBUS_SRC_CORE_TABLE_ROOM_H_

#include <algorithm>
#include <cstddef>
#include <iterator>

#include "eventbus/detail/compiler.h"

namespace eventbus::detail {

// A table that has this many slots, and is at most 25/32 full, reuses those of erased entries and
// does not resize.
constexpr std::size_t kLeastTableCapacity = 31;

template <class Table>
EVENTBUS_NOINLINE void ReplaceWithLarger(Table& table) {
  Table larger(std::max(2 * table.capacity(), kLeastTableCapacity));
  larger.insert(std::move_iterator(table.begin()), std::move_iterator(table.end()));
  table.swap(larger);
}

// The table, ready to take one more entry without allocating. Its entries move without throwing.
template <class Table>
Table& WithRoom(Table& table) {
  if (table.capacity() < kLeastTableCapacity || table.size() * 32 > table.capacity() * 25)
      [[unlikely]] {
    ReplaceWithLarger(table);
  }
  return table;
}

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_CORE_TABLE_ROOM_H_
