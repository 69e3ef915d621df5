// What a sender learns about a send.
#ifndef EVENTBUS_OUTCOME_H_
#define EVENTBUS_OUTCOME_H_

#include <cstdint>

namespace eventbus {

// Returned by the send of a trigger or a notification. A collector is its own Outcome.
class Outcome {
 public:
  constexpr Outcome() = default;
  static constexpr Outcome Consumed() { return Outcome(State::kConsumed); }
  static constexpr Outcome Refused() { return Outcome(State::kRefused); }

  // Also true of a refused send, so that a question nobody could answer never reads as approval.
  constexpr bool consumed() const { return state_ != State::kDelivered; }

  // Nobody heard the event: its target was dead, or the bus reported an error.
  constexpr bool refused() const { return state_ == State::kRefused; }

 private:
  enum class State : std::uint8_t { kDelivered, kConsumed, kRefused };

  constexpr explicit Outcome(State state) : state_(state) {}

  State state_ = State::kDelivered;
};

}  // namespace eventbus

#endif  // EVENTBUS_OUTCOME_H_
