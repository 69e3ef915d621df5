// Gives back a container's spare room. If that cannot allocate, the container stays as it was.
#ifndef EVENTBUS_SRC_CORE_SHRINK_H_
#define EVENTBUS_SRC_CORE_SHRINK_H_

#include <cstddef>
#include <iterator>
#include <vector>

namespace eventbus::detail {

// libstdc++'s `shrink_to_fit` does nothing in a build without exceptions.
template <class T>
void Shrink(std::vector<T>& values) {
  if (values.capacity() == values.size()) return;
  std::vector<T>(std::move_iterator(values.begin()), std::move_iterator(values.end())).swap(values);
}

// Abseil's `rehash` breaks its table if it cannot allocate.
template <class Table>
void ShrinkTable(Table& table) {
  const std::size_t buckets = table.size() + table.size() / 7;  // Tables fill to seven eighths.
  if (table.capacity() > 2 * buckets) Table(table.begin(), table.end(), buckets).swap(table);
}

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_CORE_SHRINK_H_
