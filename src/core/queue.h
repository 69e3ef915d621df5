// Posted events: the bus's own lane, and one for each poster.
#ifndef EVENTBUS_SRC_CORE_QUEUE_H_
#define EVENTBUS_SRC_CORE_QUEUE_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "eventbus/detail/dispatcher.h"
#include "eventbus/detail/lane.h"
#include "eventbus/event_type.h"
#include "src/core/errors.h"

namespace eventbus::detail {

class Queue {
 public:
  Queue(Dispatcher& dispatcher, Errors& errors, Lane& lane, std::size_t max_bytes);

  Lane& lane() { return lane_; }
  std::shared_ptr<Lane> OpenPosterLane();

  // Reports that the bus's own lane refused an event, unless it has since the last Flush.
  void ReportFull(std::string_view refused);

  std::size_t pending() const;

  // The batch is what is queued when the flush begins.
  void BeginFlush();
  std::size_t DeliverBatch();
  void EndFlush() { flushing_ = in_batch_ = false; }
  bool flushing() const { return flushing_; }
  Source source() const { return source_; }  // Of the record that is being delivered.

  // For a hook's BeforeFlush: delivers one record of the batch now. False if none is left.
  EVENTBUS_API bool DeliverNext();
  // How many records have been taken, the running one too. Nothing once the batch is delivered.
  EVENTBUS_API std::optional<std::uint64_t> taken_from_batch() const;

  void Clear();
  void ShrinkToFit();
  void Rehome(const EventType& type, const EventType* successor);
  void CancelAllOf(const EventType& row);
  // Posters refuse everything from now on.
  void Close() noexcept;

 private:
  struct PosterLane {
    std::shared_ptr<Lane> lane;
    std::uint64_t batch = 0;
  };

  static void DeliverEnvelopes(Dispatcher& dispatcher, Lane& lane, Record* record,
                               std::uint64_t count, int hops);

  template <class Visitor>
  void ForEachLane(Visitor visit) const {
    visit(lane_);
    for (const PosterLane& poster : posters_) visit(*poster.lane);
  }

  void Deliver(Lane& lane, std::uint64_t count);
  void ForgetFinishedPosters();
  std::uint64_t TakenEver() const;

  Dispatcher& dispatcher_;
  Errors& errors_;
  Lane& lane_;
  std::size_t max_bytes_;
  std::vector<PosterLane> posters_;
  std::uint64_t batch_ = 0;
  std::uint64_t taken_before_batch_ = 0;
  std::size_t cancelled_ = 0;  // Records that are still in a lane, but count as gone.
  std::size_t skipped_ = 0;    // How many of those this batch has passed.
  Source source_ = Source::kQueue;
  bool flushing_ = false;
  bool in_batch_ = false;
  bool reported_full_ = false;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_CORE_QUEUE_H_
