// Records whose event's type is known only at run time, and what any record can have done to it.
#ifndef EVENTBUS_SRC_CORE_RECORDS_H_
#define EVENTBUS_SRC_CORE_RECORDS_H_

#include <cstdint>
#include <span>

#include "eventbus/detail/envelope.h"
#include "eventbus/detail/lane.h"
#include "eventbus/event_type.h"
#include "src/core/router.h"

namespace eventbus::detail {

// Stands for a record that was cancelled, and for one that destroys its target. Neither has a body.
extern const EventType kCancelled;
extern const EventType kDestruction;

enum class Transfer : std::uint8_t { kCopy, kMove };

// These return false if the lane is full.
bool AppendRecord(Lane& lane, const Envelope& envelope, Transfer transfer, const Terms& terms = {});
bool AppendDestruction(Lane& lane, Entity entity);

// The first record of a lane, taken from it. Its event lives as long as this does.
class TakenRecord {
 public:
  explicit TakenRecord(Lane& lane);
  TakenRecord(const TakenRecord&) = delete;
  TakenRecord& operator=(const TakenRecord&) = delete;
  ~TakenRecord();

  bool cancelled() const { return record_.type == &kCancelled; }
  bool is_destruction() const { return record_.type == &kDestruction; }
  Envelope envelope() const;
  const Terms& terms() const;  // Of a record that AppendRecord wrote.

 private:
  Record& record_;
};

// Calls `visit` on each record that is in the lane now, and leaves them there.
template <class Visitor>
void ForEachRecord(Lane& lane, Visitor visit) {
  Record* record = nullptr;
  for (std::uint64_t left = lane.size(); left > 0; --left) {
    record = &lane.After(record);
    visit(*record);
  }
}

// Destroys the event, and leaves a record that is skipped. False if it was one already.
bool Cancel(Lane& lane, Record& record);

// For when a module unloads. Records of any copy of this row point only at `successor` afterwards,
// or are cancelled if that is null. Returns how many were.
std::size_t Rehome(Lane& lane, const EventType& type, const EventType* successor);

// Cancels the records of this very row, and spares those of any other copy. Returns how many.
std::size_t CancelAllOf(Lane& lane, const EventType& row);

// Takes every record and destroys its event. None may be in delivery.
void DropAll(Lane& lane);

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_CORE_RECORDS_H_
