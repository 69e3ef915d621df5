// A lane's chunks: started by the writer, and handed back to it by the reader.

#include "eventbus/detail/lane.h"

#include <algorithm>
#include <new>
#include <utility>

#include "src/core/records.h"

namespace eventbus::detail {
namespace {

constexpr std::size_t kChunkSize = 16384;

}  // namespace

// The head of one allocation whose remainder is records, ended by a Link.
struct alignas(Record) Lane::Chunk {
  static Chunk* At(void* memory, std::size_t size) {
    return ::new (memory) Chunk{.room = size - sizeof(Chunk) - sizeof(Link)};
  }

  std::byte* begin() { return reinterpret_cast<std::byte*>(this + 1); }

  // How many bytes of records the lane has had before `at`.
  std::uint64_t PositionOf(const void* at) {
    return position + static_cast<std::size_t>(static_cast<const std::byte*>(at) - begin());
  }

  std::size_t room;
  std::uint64_t position = 0;
  Chunk* next = nullptr;  // Among spare chunks.
};

Lane::Lane(std::size_t max_bytes, bool across_threads)
    : start_{.record = {&FollowLink, nullptr, {}, 0, 0, 0}, .next = nullptr},
      cursor_(reinterpret_cast<std::byte*>(&start_)),
      limit_(cursor_),
      max_bytes_(max_bytes),
      across_threads_(across_threads),
      front_(&start_.record) {}

Lane::~Lane() {
  DropAll(*this);
  StartAfresh();
  ShrinkToFit();
}

std::byte* Lane::ReserveSlowly(std::size_t size, std::size_t heap_bytes) {
  const std::uint64_t written = (writing_ ? writing_->PositionOf(cursor_) : 0) + heap_written_;
  const std::uint64_t allowance =
      max_bytes_ - (written - bytes_read_.load(std::memory_order_relaxed));
  if (size + heap_bytes > allowance) {
    overflowed.store(true, std::memory_order_relaxed);
    return nullptr;
  }
  const auto room_left = [&] {
    return writing_->room - static_cast<std::size_t>(cursor_ - writing_->begin());
  };
  if (writing_ == nullptr || room_left() < size) StartChunk(size);
  limit_ = cursor_ + std::min<std::uint64_t>(room_left(), allowance);
  return cursor_;
}

void Lane::StartChunk(std::size_t size) {
  Chunk* chunk = spare_.exchange(nullptr, std::memory_order_acquire);
  if (chunk == nullptr) chunk = recycled_.exchange(nullptr, std::memory_order_acquire);
  if (chunk != nullptr)
    spare_.store(std::exchange(chunk->next, nullptr), std::memory_order_release);
  if (chunk == nullptr || chunk->room < size) {
    Free(chunk);  // Too small: a larger one replaces it.
    const std::size_t bytes = std::max(kChunkSize, sizeof(Chunk) + size + sizeof(Link));
    chunk = Chunk::At(::operator new(bytes), bytes);
    chunk_count_.fetch_add(1, std::memory_order_relaxed);
  }
  if (writing_ == nullptr) {
    chunk->position = 0;
    start_.next = chunk;
  } else {
    chunk->position = writing_->PositionOf(cursor_);
    ::new (cursor_) Link{.record = start_.record, .next = chunk};
  }
  writing_ = chunk;
  cursor_ = chunk->begin();
}

void Lane::Enter() {
  Chunk* left = std::exchange(reading_, reinterpret_cast<Link*>(front_)->next);
  front_ = reinterpret_cast<Record*>(reading_->begin());
  ++chunks_entered_;
  if (left != nullptr) Recycle(left);
}

void Lane::Recycle(Chunk* chunk) {
  chunk->next = recycled_.load(std::memory_order_relaxed);
  while (!recycled_.compare_exchange_weak(chunk->next, chunk, std::memory_order_release,
                                          std::memory_order_relaxed)) {
  }
}

void Lane::Free(Chunk* chain) noexcept {
  while (chain != nullptr) {
    ::operator delete(std::exchange(chain, chain->next));
    chunk_count_.fetch_sub(1, std::memory_order_relaxed);
  }
}

// Recycles the chunks of a lane that is empty, and that no other thread writes.
void Lane::StartAfresh() noexcept {
  // The writer may have started a chunk for a record that it never committed.
  while (reading_ != writing_) Enter();
  if (writing_ != nullptr) Recycle(writing_);
  reading_ = writing_ = nullptr;
  front_ = &start_.record;
  cursor_ = limit_ = reinterpret_cast<std::byte*>(&start_);
  heap_written_ = heap_taken_ = 0;
  bytes_read_.store(0, std::memory_order_relaxed);
}

void Lane::ShrinkToFit() noexcept {
  if (!across_threads_ && empty()) StartAfresh();
  Free(recycled_.exchange(nullptr, std::memory_order_acquire));
  Free(spare_.exchange(nullptr, std::memory_order_acquire));
  chunks_entered_ = 0;
}

void Lane::FollowLink(Dispatcher& dispatcher, Lane& lane, Record* /*link*/, std::uint64_t count,
                      int hops) {
  Record& record = lane.Front();
  lane.PublishProgress();
  record.deliver(dispatcher, lane, &record, count, hops);
}

Record& Lane::Front() {
  while (front_->type == nullptr) Enter();
  return *front_;
}

Record& Lane::After(Record* record) const {
  record = record == nullptr
               ? front_
               : reinterpret_cast<Record*>(reinterpret_cast<std::byte*>(record) + record->size);
  while (record->type == nullptr) {
    record = reinterpret_cast<Record*>(reinterpret_cast<Link*>(record)->next->begin());
  }
  return *record;
}

void Lane::PublishProgress() {
  if (reading_ == nullptr) return;
  bytes_read_.store(reading_->PositionOf(front_) + heap_taken_, std::memory_order_relaxed);
}

void Lane::Restock() {
  const std::size_t entered = std::exchange(chunks_entered_, 0);
  // A round that used the same chunks again and again never needed that many at once.
  if (entered == 0 || entered > chunk_count_.load(std::memory_order_relaxed)) return;
  while (chunk_count_.load(std::memory_order_relaxed) < entered + 2) {
    void* memory = ::operator new(kChunkSize, std::nothrow);
    if (memory == nullptr) return;
    chunk_count_.fetch_add(1, std::memory_order_relaxed);
    Recycle(Chunk::At(memory, kChunkSize));
  }
}

}  // namespace eventbus::detail
