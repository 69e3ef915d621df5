// Which entity has which component, as far as `with` needs to know.
#ifndef EVENTBUS_SRC_CORE_FILTERS_H_
#define EVENTBUS_SRC_CORE_FILTERS_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "eventbus/detail/entity_map.h"
#include "eventbus/options.h"

namespace eventbus {
class Model;
}

namespace eventbus::detail {

class Filters {
 public:
  // The components of one type. The models layer adds them; the core never looks inside one.
  class Components {
   public:
    Model* Find(std::uint32_t entity) const { return on_entity_.Find(entity); }
    const EntityMap<Model>& on_entity() const { return on_entity_; }

   private:
    friend Filters;

    EntityMap<Model> on_entity_;
    std::uint64_t bit_ = 0;  // The first 63 types that filters name have one.
  };

  Components& ComponentsOf(std::uint64_t id) { return components_[id]; }
  // If this throws, nothing has changed.
  void Add(Components& components, std::uint32_t entity, Model& model);
  void Remove(Components& components, std::uint32_t entity);

  // A number for the filter: 0 if it is empty, and nothing if the numbers have run out.
  std::optional<std::uint16_t> Intern(Filter filter);

  // Turns most filters away for one entity with a bit test. Valid until the game's code next runs.
  class Sieve {
   public:
    bool Rejects(std::uint16_t filter) const { return Lacking(filter) > kUnnumbered; }
    bool Passes(std::uint16_t filter) const { return Lacking(filter) == 0; }  // It may do neither.

   private:
    friend Filters;

    std::uint64_t Lacking(std::uint16_t filter) const { return bits_of_filter_[filter] & lacks_; }

    const std::uint64_t* bits_of_filter_ = nullptr;
    std::uint64_t lacks_ = 0;
  };

  Sieve SieveFor(std::uint32_t entity) const {
    Sieve sieve;
    sieve.bits_of_filter_ = bits_of_filter_.data();
    sieve.lacks_ = ~(entity < marked_entities_ ? bits_of_entity_[entity] : 0);
    return sieve;
  }

  bool HasEach(std::uint16_t filter, std::uint32_t entity) const;

  void ShrinkToFit();

 private:
  using Required = absl::InlinedVector<Components*, 3>;

  // Stands for the types that came too late for a bit. No entity has it.
  static constexpr std::uint64_t kUnnumbered = 1;

  void Mark(std::uint32_t entity, std::uint64_t bit);
  std::uint64_t BitOf(Components& components);

  std::map<std::uint64_t, Components> components_;
  std::vector<Required> filters_;
  std::map<Required, std::uint16_t> numbers_;
  std::vector<std::uint64_t> bits_of_filter_ = {0};
  std::vector<std::uint64_t> bits_of_entity_;
  std::size_t marked_entities_ = 0;  // Its size.
  std::uint64_t next_bit_ = kUnnumbered << 1;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_CORE_FILTERS_H_
