// Which entity has which component, as far as `with` needs to know.
#ifndef EVENTBUS_SRC_CORE_FILTERS_H_
#define EVENTBUS_SRC_CORE_FILTERS_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "absl/container/node_hash_map.h"
#include "eventbus/detail/entity_map.h"
#include "eventbus/options.h"

namespace eventbus {
class Model;
}

namespace eventbus::detail {

class Filters {
 public:
  // The components of one type. The models layer fills it in; the core never looks inside one.
  EntityMap<Model>& ComponentsOf(std::uint64_t id) { return components_[id]; }

  // A number for the filter: 0 if it is empty, and nothing if the numbers have run out.
  std::optional<std::uint16_t> Intern(Filter filter);

  bool Passes(std::uint16_t filter, std::uint32_t entity) const {
    for (const EntityMap<Model>* components : filters_[filter - 1]) {
      if (components->Find(entity) == nullptr) return false;
    }
    return true;
  }

 private:
  using Required = absl::InlinedVector<const EntityMap<Model>*, 3>;

  absl::node_hash_map<std::uint64_t, EntityMap<Model>> components_;
  std::vector<Required> filters_;
  absl::flat_hash_map<Required, std::uint16_t> numbers_;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_CORE_FILTERS_H_
