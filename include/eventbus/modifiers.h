// A number that a collector's listeners adjust without knowing of each other.
#ifndef EVENTBUS_MODIFIERS_H_
#define EVENTBUS_MODIFIERS_H_

#include <limits>
#include <type_traits>

namespace eventbus {

// result() is (base + every Add) * every Multiply + every PostAdd, in whatever order they came.
// An integer computes in double, rounds to nearest (halves away from zero) and saturates; where
// the arithmetic gives NaN, it is 0.
template <class T>
class Modifiers {
  using Limits = std::numeric_limits<T>;
  static constexpr bool kIsInteger = std::is_integral_v<T>;

 public:
  using Operand = std::conditional_t<kIsInteger, double, T>;

  // The limits that clamp nothing.
  static constexpr T kLowest = kIsInteger ? Limits::lowest() : T{0} - Limits::infinity();
  static constexpr T kHighest = kIsInteger ? (Limits::max)() : Limits::infinity();

  constexpr explicit Modifiers(T base = 0, T lowest = kLowest, T highest = kHighest)
      : base_(base), lowest_(lowest), highest_(highest) {}

  constexpr void Add(Operand amount) { added_ += amount; }
  constexpr void Multiply(Operand factor) { factor_ *= factor; }
  constexpr void PostAdd(Operand amount) { post_added_ += amount; }

  constexpr T base() const { return base_; }
  // What every Add, every Multiply and every PostAdd so far come to.
  constexpr Operand added() const { return added_; }
  constexpr Operand factor() const { return factor_; }
  constexpr Operand post_added() const { return post_added_; }

  // Within the field's `min` and `max`, where the schema states them.
  constexpr T result() const {
    const T value = unclamped();
    if (value < lowest_) return lowest_;
    return value > highest_ ? highest_ : value;
  }

  constexpr T unclamped() const {
    const Operand value = (static_cast<Operand>(base_) + added_) * factor_ + post_added_;
    if constexpr (kIsInteger) {
      // A double cannot hold every 64-bit base.
      const bool untouched = added_ == 0 && factor_ == 1 && post_added_ == 0;
      return untouched ? base_ : Round(value);
    } else {
      return value;
    }
  }

 private:
  static constexpr T Round(double value) {
    if (value >= static_cast<double>(kHighest)) return kHighest;
    if (value <= static_cast<double>(kLowest)) return kLowest;
    if (value != value) return 0;
    const T whole = static_cast<T>(value);
    const double fraction = value - static_cast<double>(whole);
    if (fraction >= 0.5) return whole + 1;
    return fraction <= -0.5 ? whole - 1 : whole;
  }

  Operand added_ = 0;
  Operand factor_ = 1;
  Operand post_added_ = 0;
  T base_;
  T lowest_;
  T highest_;
};

}  // namespace eventbus

#endif  // EVENTBUS_MODIFIERS_H_
