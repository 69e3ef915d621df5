// Posting to a bus from another thread.
#ifndef EVENTBUS_POSTER_H_
#define EVENTBUS_POSTER_H_

#include <atomic>
#include <memory>
#include <type_traits>
#include <utility>

#include "eventbus/detail/envelope.h"
#include "eventbus/detail/lane.h"
#include "eventbus/detail/post.h"
#include "eventbus/event_type.h"
#include "eventbus/target.h"

namespace eventbus {

// Made by Bus::MakePoster, for one thread at a time. Posting takes no lock and never waits. What
// was posted is delivered, in order, by the bus's next Flush, even if the poster has gone by then.
class Poster {
 public:
  Poster() = default;  // Refuses everything, as does one that was moved from.
  Poster(Poster&&) noexcept = default;
  Poster& operator=(Poster other) noexcept {
    lane_.swap(other.lane_);
    return *this;
  }
  ~Poster() {
    if (lane_ != nullptr) lane_->closed.store(true, std::memory_order_release);
  }

  // False if the bus has ended, or if this poster's queue is full, which the next Flush reports.
  template <class Given, AnyEvent E = std::remove_cvref_t<Given>>
  bool Post(Given&& event) {
    static_assert(detail::CanBePosted<E>() && detail::CanBeGlobal<E>());
    return open() &&
           Publish(detail::Append<E, false>(*lane_, {}, std::forward<Given>(event), false));
  }

  // A poster cannot see whether `target` is alive: a dead one counts as having died afterwards.
  template <Target T, class Given, AnyEvent E = std::remove_cvref_t<Given>>
  bool Post(T target, Given&& event) {
    static_assert(detail::CanBePosted<E>() && detail::CanBeTargeted<E>());
    if constexpr (std::is_same_v<T, Entity>) {
      return target && open() &&
             Publish(detail::Append<E, true>(*lane_, target, std::forward<Given>(event), false));
    } else {
      E moved(std::forward<Given>(event));
      return open() && Publish(detail::AppendEnvelope(*lane_, {E::kType, &moved, Key(target)}));
    }
  }

 private:
  friend class Bus;
  friend class Named;

  explicit Poster(std::shared_ptr<detail::Lane> lane) : lane_(std::move(lane)) {}

  bool open() const { return lane_ != nullptr && !lane_->closed.load(std::memory_order_relaxed); }

  bool Publish(bool appended) {
    lane_->Publish();
    return appended;
  }

  std::shared_ptr<detail::Lane> lane_;
};

}  // namespace eventbus

#endif  // EVENTBUS_POSTER_H_
