// Puts a message's fields into bytes, without knowing its schema.
#ifndef EVENTBUS_SRC_WIRE_WRITER_H_
#define EVENTBUS_SRC_WIRE_WRITER_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>

#include "eventbus/detail/compiler.h"
#include "eventbus/schema.h"
#include "src/wire/bytes.h"

namespace eventbus::detail {

// Appends to a string through a buffer on the stack, so that a small message costs one append, and
// the string never grows past what is written.
class FieldWriter {
 public:
  explicit FieldWriter(std::string& out) : out_(out) {}

  std::size_t position() const { return out_.size() + buffered(); }

  EVENTBUS_ALWAYS_INLINE void Number(WireType type, std::uint64_t bits) {
    at_ = Put(Room(), type, bits);
  }

  // For anything sized, `bits` is the size.
  EVENTBUS_ALWAYS_INLINE void Field(std::uint32_t tag, WireType type, std::uint64_t bits) {
    at_ = Put(PutVarint(Room(), tag), type, bits);
  }

  void Bytes(std::string_view bytes) {
    if (bytes.size() <= room()) {
      at_ = std::copy(bytes.begin(), bytes.end(), at_);
    } else {
      Flush();
      out_ += bytes;
    }
  }

  // Writes the size of everything after the one-byte placeholder at `slot`.
  EVENTBUS_ALWAYS_INLINE void FillSize(std::size_t slot) {
    const std::size_t size = position() - slot - 1;
    if (size < 0x80 && slot >= out_.size()) {
      buffer_[slot - out_.size()] = static_cast<char>(size);
    } else {
      FillLongSize(slot, size);
    }
  }

  void RewindTo(std::size_t earlier) {
    if (earlier < out_.size()) out_.resize(earlier);
    at_ = buffer_ + (earlier - out_.size());
  }

  void Flush() {
    out_.append(buffer_, buffered());
    at_ = buffer_;
  }

 private:
  EVENTBUS_ALWAYS_INLINE static char* Put(char* at, WireType type, std::uint64_t bits) {
    if (type == WireType::kFixed32) return PutFixed(at, static_cast<std::uint32_t>(bits));
    return type == WireType::kFixed64 ? PutFixed(at, bits) : PutVarint(at, bits);
  }

  EVENTBUS_NOINLINE void FillLongSize(std::size_t slot, std::size_t size) {
    Flush();
    char bytes[kMaxVarintBytes];
    out_.replace(slot, 1, bytes, PutVarint(bytes, size) - bytes);
  }

  // Where a tag and a number fit.
  EVENTBUS_ALWAYS_INLINE char* Room() {
    if (at_ > std::end(buffer_) - 2 * kMaxVarintBytes) [[unlikely]] {
      Flush();
    }
    return at_;
  }

  std::size_t buffered() const { return static_cast<std::size_t>(at_ - buffer_); }
  std::size_t room() const { return std::size(buffer_) - buffered(); }

  std::string& out_;
  char* at_ = buffer_;
  char buffer_[512];
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_WIRE_WRITER_H_
