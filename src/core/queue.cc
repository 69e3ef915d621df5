#include "src/core/queue.h"

#include <string>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "src/core/records.h"
#include "src/core/shrink.h"

namespace eventbus::detail {
namespace {

constexpr int kMaxHops = 32;  // As with thunks, tail calls are not guaranteed.

}  // namespace

Queue::Queue(Dispatcher& dispatcher, Errors& errors, Lane& lane, std::size_t max_bytes)
    : dispatcher_(dispatcher), errors_(errors), lane_(lane), max_bytes_(max_bytes) {
  dispatcher.queue = this;
  lane.deliver_envelope = &DeliverEnvelopes;
}

std::shared_ptr<Lane> Queue::OpenPosterLane() {
  if (!flushing_ && posters_.size() == posters_.capacity()) {
    ForgetFinishedPosters();
    posters_.reserve(2 * posters_.size());  // Leaves room, so that the next sweep is as far off.
  }
  auto lane = std::make_shared<Lane>(max_bytes_, /*across_threads=*/true);
  lane->deliver_envelope = &DeliverEnvelopes;
  lane->closed = lane_.closed.load();
  posters_.push_back({.lane = lane});
  return lane;
}

void Queue::ReportFull(std::string_view refused) {
  if (std::exchange(reported_full_, true)) return;
  errors_.Report(Error::Code::kQueueFull,
                 absl::StrCat("the queue has reached max_queued_bytes (", max_bytes_, "), so ",
                              std::string(refused), " is refused; call Flush more often"));
}

std::size_t Queue::pending() const {
  std::uint64_t records = 0;
  ForEachLane([&](const Lane& lane) { records += lane.size(); });
  return static_cast<std::size_t>(records) - cancelled_;
}

void Queue::BeginFlush() {
  ForgetFinishedPosters();
  batch_ = lane_.size();
  for (PosterLane& poster : posters_) poster.batch = poster.lane->size();
  taken_before_batch_ = TakenEver();
  skipped_ = 0;
  flushing_ = in_batch_ = true;
}

bool Queue::DeliverNext() {
  const auto poster = std::ranges::find_if(posters_, &PosterLane::batch);
  if (batch_ == 0 && poster == posters_.end()) return false;
  Lane& lane = batch_ > 0 ? lane_ : *poster->lane;
  --(batch_ > 0 ? batch_ : poster->batch);
  Deliver(lane, 1);
  return true;
}

std::optional<std::uint64_t> Queue::taken_from_batch() const {
  return in_batch_ ? std::optional(TakenEver() - taken_before_batch_) : std::nullopt;
}

std::uint64_t Queue::TakenEver() const {
  std::uint64_t records = 0;
  ForEachLane([&](const Lane& lane) { records += lane.taken(); });
  return records;
}

std::size_t Queue::DeliverBatch() {
  reported_full_ = false;
  Deliver(lane_, batch_);
  for (std::size_t i = 0; i < posters_.size(); ++i) {  // NOLINT(*-loop-convert): it may grow.
    Lane& lane = *posters_[i].lane;
    Deliver(lane, posters_[i].batch);
    if (lane.overflowed.load(std::memory_order_relaxed) && lane.overflowed.exchange(false)) {
      errors_.Report(Error::Code::kQueueFull,
                     absl::StrCat("a Poster's queue reached max_queued_bytes (", max_bytes_,
                                  ") and refused events; call Flush more often"));
    }
  }
  in_batch_ = false;
  return static_cast<std::size_t>(TakenEver() - taken_before_batch_) - skipped_;
}

void Queue::Deliver(Lane& lane, std::uint64_t count) {
  source_ = &lane == &lane_ ? Source::kQueue : Source::kPoster;
  const absl::Cleanup publish = [&] { lane.PublishProgress(); };
  for (const std::uint64_t end = lane.taken() + count; lane.taken() != end;) {
    Record& record = lane.Front();
    record.deliver(dispatcher_, lane, &record, end - lane.taken(), kMaxHops);
    lane.PublishProgress();
  }
  lane.Restock();
}

void Queue::DeliverEnvelopes(Dispatcher& dispatcher, Lane& lane, Record* /*record*/,
                             std::uint64_t count, int hops) {
  if (const TakenRecord taken(lane); taken.cancelled()) {
    --dispatcher.queue->cancelled_;
    ++dispatcher.queue->skipped_;
  } else if (taken.is_destruction()) {
    dispatcher.core->Destroy(taken.envelope().target);
  } else {
    Envelope envelope = taken.envelope();
    envelope.origin.source = dispatcher.queue->source_;
    dispatcher.core->Send(Envelope(envelope));
  }
  if (count == 1 || hops == 0) return;
  Record& next = lane.Front();
  next.deliver(dispatcher, lane, &next, count - 1, hops - 1);
}

void Queue::Clear() {
  reported_full_ = false;
  if (flushing_) {  // The record being delivered must stay where it is.
    ForEachLane([&](Lane& lane) {
      ForEachRecord(lane, [&](Record& record) { cancelled_ += Cancel(lane, record) ? 1 : 0; });
    });
  } else {
    cancelled_ = 0;
    ForEachLane(DropAll);
  }
}

void Queue::ShrinkToFit() {
  ForgetFinishedPosters();
  ForEachLane([](Lane& lane) { lane.ShrinkToFit(); });
  Shrink(posters_);
}

void Queue::Rehome(const EventType& type, const EventType* successor) {
  ForEachLane([&](Lane& lane) { cancelled_ += detail::Rehome(lane, type, successor); });
}

void Queue::CancelAllOf(const EventType& row) {
  ForEachLane([&](Lane& lane) { cancelled_ += detail::CancelAllOf(lane, row); });
}

void Queue::Close() noexcept {
  ForEachLane([](Lane& lane) { lane.closed.store(true, std::memory_order_relaxed); });
  Clear();
}

void Queue::ForgetFinishedPosters() {
  std::erase_if(posters_, [](const PosterLane& poster) {
    const Lane& lane = *poster.lane;
    return lane.closed.load(std::memory_order_acquire) && lane.empty() && !lane.overflowed.load();
  });
}

}  // namespace eventbus::detail
