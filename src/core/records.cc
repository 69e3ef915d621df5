#include "src/core/records.h"

#include <algorithm>
#include <memory>
#include <new>

#include "eventbus/detail/post.h"

namespace eventbus::detail {
namespace {

// What a Record has no room for. It ends a record that has more to say than a type and a target,
// and the ancestors, if any, come just before it.
struct Postscript {
  ChannelId channel;
  Origin origin;
  Terms terms;
};

constexpr EventType Bodiless(std::string_view name) {
  return {.name = name, .storage = {.destroy = [](void*) {}}};
}

std::size_t SizeOfBody(const EventType& type) {
  const std::size_t alignment = std::max<std::size_t>(type.storage.alignment, alignof(Record));
  return Record::SizeFor(type.storage.size + alignment - alignof(Record));
}

inline void* EventIn(void* record, const EventType& type) {
  void* event = static_cast<Record*>(record) + 1;
  if (type.storage.alignment <= alignof(Record)) return event;
  std::size_t space = SizeOfBody(type) - sizeof(Record);
  return std::align(type.storage.alignment, type.storage.size, event, space);
}

const Postscript* PostscriptOf(const Record& record) {
  if (record.size == SizeOfBody(*record.type)) return nullptr;
  return reinterpret_cast<const Postscript*>(reinterpret_cast<const std::byte*>(&record) +
                                             record.size - sizeof(Postscript));
}

}  // namespace

constinit const EventType kCancelled = Bodiless("a cancelled event");
constinit const EventType kDestruction = Bodiless("DestroyLater");

bool AppendRecord(Lane& lane, const Envelope& envelope, Transfer transfer, const Terms& terms) {
  const EventType& type = *envelope.type;
  const std::span<const Entity> ancestors = terms.ancestors.value_or(std::span<const Entity>());
  const std::size_t size = SizeOfBody(type) + ancestors.size_bytes() + sizeof(Postscript);
  const std::uint32_t heap_bytes = HeapBytesOf(type, envelope.event);
  std::byte* room = lane.Reserve(size, heap_bytes);
  if (room == nullptr) return false;

  if (transfer == Transfer::kMove) {
    type.storage.move(EventIn(room, type), envelope.event);
  } else {
    type.storage.copy(EventIn(room, type), envelope.event);
  }
  auto* kept_ancestors = reinterpret_cast<Entity*>(room + SizeOfBody(type));
  std::uninitialized_copy(ancestors.begin(), ancestors.end(), kept_ancestors);
  auto* postscript = ::new (room + size - sizeof(Postscript))
      Postscript{envelope.channel, envelope.origin, {terms.pass, terms.sequence_limit}};
  if (terms.ancestors) postscript->terms.ancestors = {kept_ancestors, ancestors.size()};
  ::new (room) Record{lane.deliver_envelope,
                      &type,
                      envelope.target,
                      static_cast<std::uint32_t>(size),
                      heap_bytes & Record::kMostHeapBytes,
                      0};
  lane.Commit(room, size, heap_bytes);
  return true;
}

bool AppendEnvelope(Lane& lane, const Envelope& envelope) {
  return AppendRecord(lane, envelope, Transfer::kMove);
}

bool AppendDestruction(Lane& lane, Entity entity) {
  std::byte* room = lane.Reserve(sizeof(Record), 0);
  if (room == nullptr) return false;
  ::new (room) Record{lane.deliver_envelope, &kDestruction, entity, sizeof(Record), 0, 0};
  lane.Commit(room, sizeof(Record), 0);
  return true;
}

TakenRecord::TakenRecord(Lane& lane) : record_(lane.Front()) {
  lane.Take(&record_, record_.size, record_.heap_bytes);
}

TakenRecord::~TakenRecord() { record_.type->storage.destroy(EventIn(&record_, *record_.type)); }

Envelope TakenRecord::envelope() const {
  Envelope envelope(*record_.type, EventIn(&record_, *record_.type), record_.target);
  envelope.origin.by_listener = record_.by_listener;
  if (const Postscript* postscript = PostscriptOf(record_)) {
    envelope.channel = postscript->channel;
    envelope.origin = postscript->origin;
  }
  return envelope;
}

const Terms& TakenRecord::terms() const { return PostscriptOf(record_)->terms; }

bool Cancel(Lane& lane, Record& record) {
  const EventType& type = *std::exchange(record.type, &kCancelled);
  record.deliver = lane.deliver_envelope;
  type.storage.destroy(EventIn(&record, type));
  return &type != &kCancelled;
}

std::size_t Rehome(Lane& lane, const EventType& type, const EventType* successor) {
  std::size_t cancelled = 0;
  ForEachRecord(lane, [&](Record& record) {
    if (record.type->traits.layout != type.traits.layout) return;
    if (successor == nullptr) {
      cancelled += Cancel(lane, record) ? 1 : 0;
    } else {
      record.type = successor;
      record.deliver = lane.deliver_envelope;
    }
  });
  return cancelled;
}

std::size_t CancelAllOf(Lane& lane, const EventType& row) {
  std::size_t cancelled = 0;
  ForEachRecord(lane, [&](Record& record) {
    if (record.type == &row && Cancel(lane, record)) ++cancelled;
  });
  return cancelled;
}

void DropAll(Lane& lane) {
  for (std::uint64_t left = lane.size(); left > 0; --left) const TakenRecord dropped(lane);
  lane.PublishProgress();
}

}  // namespace eventbus::detail
