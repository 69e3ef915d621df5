// Which field holds which model, and under which key. Nothing here sends.
#ifndef EVENTBUS_SRC_MODELS_SEATS_H_
#define EVENTBUS_SRC_MODELS_SEATS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/hash/hash.h"
#include "eventbus/detail/models.h"
#include "eventbus/model.h"
#include "src/core/shrink.h"

namespace eventbus::detail {

struct Seat {
  // The map key, list index or field name.
  std::string Key() const;

  Model* model = nullptr;
  Children* holder = nullptr;  // Null once the model has left it.
  std::size_t entry = 0;       // In `holder`.

  // Where it is or last was.
  Entity owner{};
  std::uint64_t field_id = 0;
  std::optional<std::size_t> index{};  // Of a list. It is stale while `entry` has it.
  std::string key{};                   // Of anything else.
  std::size_t hash = 0;                // Of its name in a map.
};

inline bool IsList(const Children& children) { return children.shape == Shape::kList; }
inline bool IsMap(const Children& children) { return children.shape == Shape::kMap; }
inline bool IsSingular(const Children& children) { return !IsList(children) && !IsMap(children); }

class Seats {
 public:
  Model* Find(const Children& children, Position position) const;
  // Starts to load what Find and Take will read, which in a large map is far from the cache.
  void Prefetch(const Children& children, Position position) const;

  // Allocates whatever Take needs, for a seat that is in no field.
  void Reserve(Seat& seat, Children& children, Position position);

  // The position is free. Returns whether the key or the collection differs from the last one.
  bool Take(Seat& seat, Children& children, Position position);

  // A singular child stays in its owner's entries, since a removed owner can still be read.
  void Leave(Seat& seat);

  void ShrinkToFit() { ShrinkTable(in_maps_); }

 private:
  using Name = std::pair<const Children*, std::string_view>;

  // The hash is kept, so that growing the set reads no seat.
  struct Entry {
    std::size_t hash;
    const Seat* seat;
  };
  struct Wanted {
    std::size_t hash;
    Name name;
  };

  static Name NameOf(const Seat* seat) { return {seat->holder, seat->key}; }
  static Wanted WantedAs(Name name) { return {absl::Hash<Name>()(name), name}; }

  struct Hash {
    using is_transparent = void;
    std::size_t operator()(const auto& entry) const { return entry.hash; }
  };

  struct Equal {
    using is_transparent = void;
    bool operator()(Entry a, Entry b) const { return a.seat == b.seat; }
    bool operator()(Entry a, const Wanted& b) const {
      return a.hash == b.hash && NameOf(a.seat) == b.name;
    }
    bool operator()(const Wanted& a, Entry b) const { return (*this)(b, a); }
  };

  absl::flat_hash_set<Entry, Hash, Equal> in_maps_;
  std::uint64_t turns_ = 0;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_MODELS_SEATS_H_
