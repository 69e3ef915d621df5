// Chance that repeats itself on every platform.
#ifndef EVENTBUS_EXAMPLES_ARENA_DICE_H_
#define EVENTBUS_EXAMPLES_ARENA_DICE_H_

#include <cstdint>
#include <random>

namespace arena {

// The standard fixes what its engines give, but not what its distributions make of that. Roll at
// most once in an expression, unless braces order it: compilers order arguments differently.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  int Below(int limit) { return static_cast<int>(engine_() % static_cast<std::uint64_t>(limit)); }
  bool OneIn(int chances) { return Below(chances) == 0; }

  // `choices` is not empty.
  const auto& Pick(const auto& choices) { return choices[Below(static_cast<int>(choices.size()))]; }

  // Stands for the state of the dice, and leaves it alone.
  std::uint64_t Peek() const { return std::mt19937_64(engine_)(); }

 private:
  std::mt19937_64 engine_;
};

}  // namespace arena

#endif  // EVENTBUS_EXAMPLES_ARENA_DICE_H_
