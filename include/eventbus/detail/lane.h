// A first-in, first-out store of events of any type, for one writer and one reader.
#ifndef EVENTBUS_DETAIL_LANE_H_
#define EVENTBUS_DETAIL_LANE_H_

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "eventbus/detail/compiler.h"
#include "eventbus/entity.h"
#include "eventbus/event_type.h"

namespace eventbus::detail {

struct Dispatcher;
class Lane;

// The head of an event in a lane. The event follows it, and never moves.
struct Record {
  // Takes and delivers this record. Unless that was the last of `count`, it then calls the next
  // one's function, as a Thunk does, or returns if it has no `hops` left.
  using Deliver = void (*)(Dispatcher& dispatcher, Lane& lane, Record* record, std::uint64_t count,
                           int hops);

  static constexpr std::uint32_t kMostHeapBytes = 0x7fffffff;

  static constexpr std::size_t SizeFor(std::size_t event_size) {
    return sizeof(Record) + (event_size + alignof(Record) - 1) / alignof(Record) * alignof(Record);
  }

  Deliver deliver;
  const EventType* type;  // Null in the link from one chunk to the next.
  Entity target;
  std::uint32_t size;  // The distance to the next record.
  std::uint32_t heap_bytes : 31;
  std::uint32_t by_listener : 1;
};

// The bus's queue, each poster's queue and the held events are all lanes. Writer and reader may be
// different threads: neither ever waits, and used chunks go back to the writer.
class Lane {
 public:
  EVENTBUS_API explicit Lane(std::size_t max_bytes, bool across_threads = false);
  Lane(const Lane&) = delete;
  Lane& operator=(const Lane&) = delete;
  EVENTBUS_API ~Lane();

  // The writer's side.

  // Room for a record, or null if the lane is full. Nothing is queued until Commit.
  EVENTBUS_ALWAYS_INLINE std::byte* Reserve(std::size_t size, std::size_t heap_bytes) {
    if (static_cast<std::size_t>(limit_ - cursor_) < size + heap_bytes) [[unlikely]] {
      return ReserveSlowly(size, heap_bytes);
    }
    EVENTBUS_ASSUME(cursor_ != nullptr);
    return cursor_;
  }

  EVENTBUS_ALWAYS_INLINE void Commit(std::byte* room, std::size_t size, std::size_t heap_bytes) {
    cursor_ = room + size;
    if (heap_bytes != 0) Charge(heap_bytes);
    ++written_;
  }

  // Shows a reader on another thread what has been committed.
  EVENTBUS_ALWAYS_INLINE void Publish() { published_.store(written_, std::memory_order_release); }

  // The reader's side.

  std::uint64_t size() const {
    return (across_threads_ ? published_.load(std::memory_order_acquire) : written_) - taken_;
  }
  bool empty() const { return size() == 0; }
  std::uint64_t taken() const { return taken_; }  // Ever.

  // Moves past the first record, which stays valid until the one after it is asked for.
  EVENTBUS_ALWAYS_INLINE Record* Take(Record* record, std::size_t size, std::size_t heap_bytes) {
    ++taken_;
    heap_taken_ += heap_bytes;
    return front_ = reinterpret_cast<Record*>(reinterpret_cast<std::byte*>(record) + size);
  }

  // The first record of a lane that is not empty.
  Record& Front();

  // The record after `record`, or the first if that is null. There must be one.
  Record& After(Record* record) const;

  // Tells the writer how much room the records taken so far have made.
  void PublishProgress();

  // Stocks enough chunks for a round like the one just read to need no allocation, wherever in a
  // chunk it starts.
  void Restock();

  // Frees the chunks that are not in use. Across threads, the one that is being written stays.
  void ShrinkToFit() noexcept;

  // Either side's.

  // Delivers what AppendEnvelope wrote. Set by the reader, so that it is the reader's own code.
  Record::Deliver deliver_envelope = nullptr;
  const EventType* named_type = nullptr;  // Likewise the reader's own: see Core::NamedType.

  std::atomic<bool> closed = false;      // The other side has gone.
  std::atomic<bool> overflowed = false;  // Set by Reserve.

 private:
  struct Chunk;
  struct Link {
    Record record;
    Chunk* next;
  };

  static void FollowLink(Dispatcher& dispatcher, Lane& lane, Record* link, std::uint64_t count,
                         int hops);

  EVENTBUS_API std::byte* ReserveSlowly(std::size_t size, std::size_t heap_bytes);
  void Charge(std::size_t heap_bytes) {
    heap_written_ += heap_bytes;
    limit_ =
        static_cast<std::size_t>(limit_ - cursor_) > heap_bytes ? limit_ - heap_bytes : cursor_;
  }
  void StartChunk(std::size_t size);
  void Enter();  // Follows the link at the front.
  void Recycle(Chunk* chunk);
  void Free(Chunk* chain) noexcept;
  void StartAfresh() noexcept;

  Link start_;  // Stands in for a chunk until the first is needed, and is copied to end each one.

  std::byte* cursor_;
  std::byte* limit_;  // The end of the chunk, or of the allowance if that comes first.
  std::uint64_t written_ = 0;
  std::atomic<std::uint64_t> published_ = 0;
  std::uint64_t heap_written_ = 0;
  std::size_t max_bytes_;
  Chunk* writing_ = nullptr;
  std::atomic<Chunk*> spare_ = nullptr;  // The reader may take them all.

  [[maybe_unused]] std::byte keep_sides_on_separate_cache_lines_[64] = {};

  bool across_threads_;
  Record* front_;
  std::uint64_t taken_ = 0;
  std::uint64_t heap_taken_ = 0;
  Chunk* reading_ = nullptr;
  std::size_t chunks_entered_ = 0;  // Since Restock.
  std::atomic<std::uint64_t> bytes_read_ = 0;
  std::atomic<Chunk*> recycled_ = nullptr;
  std::atomic<std::size_t> chunk_count_ = 0;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_DETAIL_LANE_H_
