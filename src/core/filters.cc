#include "src/core/filters.h"

#include <limits>

namespace eventbus::detail {

std::optional<std::uint16_t> Filters::Intern(Filter filter) {
  if (filter.component_ids.empty()) return 0;
  Required required;
  for (const std::uint64_t id : filter.component_ids) required.push_back(&ComponentsOf(id));
  if (const auto found = numbers_.find(required); found != numbers_.end()) return found->second;
  if (filters_.size() == std::numeric_limits<std::uint16_t>::max()) return std::nullopt;
  filters_.push_back(required);
  return numbers_[required] = static_cast<std::uint16_t>(filters_.size());
}

}  // namespace eventbus::detail
