// Which field holds which model, and under which key. Nothing here sends.
#ifndef EVENTBUS_SRC_MODELS_SEATS_H_
#define EVENTBUS_SRC_MODELS_SEATS_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/hash/hash.h"
#include "eventbus/detail/models.h"
#include "eventbus/model.h"

namespace eventbus::detail {

struct Seat {
  // The map key, list index or field name.
  std::string Key() const;

  Model* model = nullptr;
  Children* holder = nullptr;  // Null once the model has left it.
  std::size_t entry = 0;       // In `holder`.

  // Where it is or last was. While it is in a list, `entry` has the index and `key` is stale.
  Entity owner{};
  std::uint64_t field_id = 0;
  std::string key{};
};

inline bool IsList(const FieldOfModel& field) { return RowOf(field).type->shape == Shape::kList; }
inline bool IsMap(const FieldOfModel& field) { return RowOf(field).type->shape == Shape::kMap; }
inline bool IsSingular(const FieldOfModel& field) { return !IsList(field) && !IsMap(field); }

class Seats {
 public:
  Model* Find(const Children& children, Position position) const;

  // The position is free. Returns whether the key or the collection differs from the last one.
  bool Take(Seat& seat, Children& children, Position position);

  // A singular child stays in its owner's entries, since a removed owner can still be read.
  void Leave(Seat& seat);

 private:
  using Name = std::pair<const Children*, std::string_view>;

  static Name NameOf(const Seat* seat) { return {seat->holder, seat->key}; }
  static Name NameOf(Name name) { return name; }

  struct Hash {
    using is_transparent = void;
    std::size_t operator()(const auto& seat) const { return absl::Hash<Name>()(NameOf(seat)); }
  };

  struct Equal {
    using is_transparent = void;
    bool operator()(const auto& a, const auto& b) const { return NameOf(a) == NameOf(b); }
  };

  absl::flat_hash_set<const Seat*, Hash, Equal> in_maps_;
  std::uint64_t turns_ = 0;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_MODELS_SEATS_H_
