#include "src/core/filters.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "src/core/shrink.h"

namespace eventbus::detail {

std::optional<std::uint16_t> Filters::Intern(Filter filter) {
  if (filter.component_ids.empty()) return 0;
  Required required;
  for (const std::uint64_t id : filter.component_ids) required.push_back(&ComponentsOf(id));
  if (const auto found = numbers_.find(required); found != numbers_.end()) return found->second;
  if (filters_.size() == std::numeric_limits<std::uint16_t>::max()) return std::nullopt;
  std::uint64_t bits = 0;
  for (Components* components : required) bits |= BitOf(*components);
  bits_of_filter_.resize(filters_.size() + 2);  // Stays in step if `filters_` cannot grow.
  bits_of_filter_.back() = bits;
  filters_.push_back(required);
  return numbers_[required] = static_cast<std::uint16_t>(filters_.size());
}

bool Filters::HasEach(std::uint16_t filter, std::uint32_t entity) const {
  return std::ranges::all_of(filters_[filter - 1], [&](const Components* components) {
    return components->Find(entity) != nullptr;
  });
}

void Filters::Add(Components& components, std::uint32_t entity, Model& model) {
  components.on_entity_.Reserve(entity);
  if (components.bit_ != 0) Mark(entity, components.bit_);
  components.on_entity_.Set(entity, &model);
}

void Filters::Remove(Components& components, std::uint32_t entity) {
  components.on_entity_.Erase(entity);
  if (components.bit_ != 0) bits_of_entity_[entity] &= ~components.bit_;
}

void Filters::Mark(std::uint32_t entity, std::uint64_t bit) {
  if (entity >= marked_entities_) {
    bits_of_entity_.resize(std::size_t{entity} + 1);
    marked_entities_ = bits_of_entity_.size();
  }
  bits_of_entity_[entity] |= bit;
}

std::uint64_t Filters::BitOf(Components& components) {
  if (components.bit_ == 0 && next_bit_ != 0) {
    // Marking with no bit makes the room, so that the second pass cannot fail.
    components.on_entity_.ForEach([&](std::uint32_t entity, const Model&) { Mark(entity, 0); });
    components.bit_ = std::exchange(next_bit_, next_bit_ << 1);
    components.on_entity_.ForEach(
        [&](std::uint32_t entity, const Model&) { Mark(entity, components.bit_); });
  }
  return components.bit_ != 0 ? components.bit_ : kUnnumbered;
}

void Filters::ShrinkToFit() {
  for (auto& [id, components] : components_) components.on_entity_.ShrinkToFit();
  while (!bits_of_entity_.empty() && bits_of_entity_.back() == 0) bits_of_entity_.pop_back();
  marked_entities_ = bits_of_entity_.size();
  Shrink(bits_of_entity_);
}

}  // namespace eventbus::detail
