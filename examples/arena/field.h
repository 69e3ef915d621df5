// The grid that units stand on, one to a cell.
#ifndef EVENTBUS_EXAMPLES_ARENA_FIELD_H_
#define EVENTBUS_EXAMPLES_ARENA_FIELD_H_

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "examples/arena/rules.h"
#include "examples/arena/schema/state.eventbus.h"

namespace arena {

inline Cell operator+(Cell a, Cell b) { return {a.x + b.x, a.y + b.y}; }
inline Cell operator-(Cell a, Cell b) { return {a.x - b.x, a.y - b.y}; }
inline int SquaredLength(Cell way) { return way.x * way.x + way.y * way.y; }

// Half a cell of grace makes a radius of 1 take in the diagonals.
inline bool IsWithin(int radius, Cell way) { return SquaredLength(way) <= radius * (radius + 1); }

inline Cell ClampToField(Cell cell) {
  return {std::clamp(cell.x, 0, kFieldWidth - 1), std::clamp(cell.y, 0, kFieldHeight - 1)};
}

// An index of the units' `at`, and so no part of the state.
class Field {
 public:
  Field() {
    for (int y = -kFieldHeight; y <= kFieldHeight; ++y) {
      for (int x = -kFieldHeight; x <= kFieldHeight; ++x) ways_.push_back({x, y});
    }
    std::ranges::stable_sort(ways_, {}, SquaredLength);
  }

  // The ways to the cells within `radius`, shortest first.
  std::span<const Cell> Around(int radius) const {
    const auto within = [radius](Cell way) { return IsWithin(radius, way); };
    return {ways_.begin(), std::ranges::partition_point(ways_, within)};
  }

  const Unit* UnitAt(Cell cell) const { return Contains(cell) ? units_[PlaceOf(cell)] : nullptr; }
  bool IsFree(Cell cell) const { return Contains(cell) && units_[PlaceOf(cell)] == nullptr; }

  const Unit* NearestFoe(const Unit& unit, int radius) const {
    for (const Cell way : Around(radius)) {
      const Unit* other = UnitAt(unit.at() + Facing(unit.side(), way));
      if (other != nullptr && other->side() != unit.side()) return other;
    }
    return nullptr;
  }

  std::optional<Cell> NearestFree(Cell cell) const {
    for (const Cell way : ways_) {
      if (IsFree(cell + way)) return cell + way;
    }
    return std::nullopt;
  }

  // Mirrors a way for the red side, so that ties favour neither.
  static Cell Facing(Side side, Cell way) { return side == Side::BLUE ? way : Cell{-way.x, way.y}; }

  void Enter(const Unit& unit) { units_[PlaceOf(unit.at())] = &unit; }
  void Leave(const Unit& unit) { units_[PlaceOf(unit.at())] = nullptr; }

 private:
  static bool Contains(Cell cell) {
    return cell.x >= 0 && cell.x < kFieldWidth && cell.y >= 0 && cell.y < kFieldHeight;
  }
  static std::size_t PlaceOf(Cell cell) { return cell.y * kFieldWidth + cell.x; }

  std::vector<Cell> ways_;
  std::vector<const Unit*> units_ = std::vector<const Unit*>(kFieldWidth * kFieldHeight);
};

}  // namespace arena

#endif  // EVENTBUS_EXAMPLES_ARENA_FIELD_H_
