// The entities and listeners that a running program knows of, and can pick.
#ifndef EVENTBUS_TESTS_PROOF_CAST_H_
#define EVENTBUS_TESTS_PROOF_CAST_H_

#include <cstddef>
#include <optional>
#include <unordered_map>
#include <vector>

#include "tests/proof/trace.h"
#include "tests/proof/world.h"

namespace proof {

// One that has ended can be picked once more, so most steps find something alive.
template <class T>
class Roster {
 public:
  void Add(T member) { members_.push_back(member); }

  std::optional<T> Pick(bool newest, int n, auto is_alive) {
    if (members_.empty()) return std::nullopt;
    const std::ptrdiff_t offset = n % std::ssize(members_);
    const auto found = newest ? members_.end() - 1 - offset : members_.begin() + offset;
    const T member = *found;
    if (!is_alive(member)) members_.erase(found);
    return member;
  }

 private:
  std::vector<T> members_;
};

// Numbers entities as they are first seen, since two worlds' handles differ. A handle that came
// back for a successor would show, as the number of the dead.
class Cast {
 public:
  int Meet(Handle entity) {
    if (entity != 0 && numbers_.try_emplace(entity, static_cast<int>(numbers_.size())).second) {
      entities.Add(entity);
    }
    return NumberOf(entity);
  }

  // An entity that exists only for a key's listeners is never met, and passes for null.
  int NumberOf(Handle entity) const {
    const auto found = numbers_.find(entity);
    return found != numbers_.end() ? found->second : kNull;
  }

  int NumberOf(const Target& target) const {
    if (target.is == Target::kKey) return kFirstKey - target.key;
    return target.is == Target::kAnywhere ? kBusWide : NumberOf(target.entity);
  }

  Roster<Handle> entities;
  Roster<int> listeners;

 private:
  std::unordered_map<Handle, int> numbers_;
};

}  // namespace proof

#endif  // EVENTBUS_TESTS_PROOF_CAST_H_
