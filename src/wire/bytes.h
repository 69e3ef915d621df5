// Varints, little-endian numbers and sized strings, which messages, packets and recordings share.
#ifndef EVENTBUS_SRC_WIRE_BYTES_H_
#define EVENTBUS_SRC_WIRE_BYTES_H_

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <protozero/varint.hpp>
#include <string>
#include <string_view>

#include "eventbus/detail/compiler.h"
#include "src/reflect/values.h"

namespace eventbus::detail {

static_assert(std::endian::native == std::endian::little, "fixed-size numbers are copied as is");

constexpr std::size_t kMaxVarintBytes = protozero::max_varint_length;

// These return the end of what they wrote.

inline char* PutVarint(char* at, std::uint64_t value) {
  return at + protozero::write_varint(at, value);
}

template <class T>
char* PutFixed(char* at, T value) {
  Store(at, value);
  return at + sizeof value;
}

inline void AppendVarint(std::string& out, std::uint64_t value) {
  char bytes[kMaxVarintBytes];
  out.append(bytes, PutVarint(bytes, value) - bytes);
}

inline void AppendSized(std::string& out, std::string_view bytes) {
  AppendVarint(out, bytes.size());
  out += bytes;
}

// Reads bytes that nobody vouches for. A read that fails gives zero and leaves the reader failed
// and empty, so a caller may read several things and test ok() once.
class ByteReader {
 public:
  ByteReader() = default;
  explicit ByteReader(std::string_view bytes) : at_(bytes.data()), end_(at_ + bytes.size()) {}

  bool ok() const { return ok_; }
  bool empty() const { return at_ == end_; }
  std::size_t size() const { return static_cast<std::size_t>(end_ - at_); }

  void Fail() {
    ok_ = false;
    at_ = end_;
  }

  EVENTBUS_ALWAYS_INLINE std::uint64_t Varint(std::size_t max_bytes = kMaxVarintBytes) {
    if (!empty() && IsLast(*at_)) [[likely]] {
      return static_cast<std::uint64_t>(*at_++);
    }
    // Not protozero's decoder, which throws for a varint that does not end.
    std::uint64_t value = 0;
    const char* const limit = at_ + std::min(size(), max_bytes);
    for (unsigned shift = 0; at_ != limit; shift += 7) {
      value |= static_cast<std::uint64_t>(*at_ & 0x7f) << shift;
      if (IsLast(*at_++)) return value;
    }
    Fail();
    return 0;
  }

  // Moves past the next byte if it is `expected`.
  bool Skip(std::uint8_t expected) {
    if (empty() || static_cast<std::uint8_t>(*at_) != expected) return false;
    ++at_;
    return true;
  }

  template <class T>
  T Fixed() {
    const std::string_view bytes = Take(sizeof(T));
    return bytes.empty() ? T{} : Load<T>(bytes.data());
  }

  std::string_view Take(std::uint64_t count) {
    if (count > size()) [[unlikely]] {
      Fail();
      return {};
    }
    const std::string_view bytes(at_, static_cast<std::size_t>(count));
    at_ += count;
    return bytes;
  }

  std::string_view Sized() { return Take(Varint(5)); }
  std::string_view Rest() { return Take(size()); }

 private:
  static bool IsLast(char byte) { return static_cast<unsigned char>(byte) < 0x80; }

  const char* at_ = nullptr;
  const char* end_ = nullptr;
  bool ok_ = true;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_WIRE_BYTES_H_
