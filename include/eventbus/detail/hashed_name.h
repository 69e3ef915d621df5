// A named event's own copy of its name, and the channel that the name stands for.
#ifndef EVENTBUS_DETAIL_HASHED_NAME_H_
#define EVENTBUS_DETAIL_HASHED_NAME_H_

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "eventbus/detail/compiler.h"
#include "eventbus/detail/envelope.h"

namespace eventbus::detail {

// Copies the bytes at `at`, and returns them as a number.
template <class Word>
EVENTBUS_ALWAYS_INLINE constexpr std::uint64_t CopyWord(const char* from, char* to,
                                                        std::size_t at) {
  std::array<char, sizeof(Word)> bytes{};
  std::char_traits<char>::copy(bytes.data(), from + at, sizeof(Word));
  std::char_traits<char>::copy(to + at, bytes.data(), sizeof(Word));
  return std::bit_cast<Word>(bytes);
}

// The id and the layout are separate 64-bit hashes, so a send never compares text. Neither is
// IdOf, so a name does not meet the schema's event that is spelled alike.
class HashedName {
 public:
  static constexpr std::size_t kInline = 64;  // A longer name is on the heap.

  // Copies and hashes in one pass, a word at a time. The last words may overlap.
  EVENTBUS_ALWAYS_INLINE constexpr explicit HashedName(std::string_view name)
      : channel_{(name.size() + 1) * kIdFactor, (name.size() + 1) * kLayoutFactor},
        size_(name.size()),
        long_(size_ > kInline ? new char[size_] : nullptr) {
    const char* from = name.data();
    char* to = long_ != nullptr ? long_ : short_;
    if (size_ >= 8) {
      // Three words whatever the length cost less than one mispredicted branch on it.
      std::size_t at = 0;
      for (; size_ - at > 24; at += 8) Mix(CopyWord<std::uint64_t>(from, to, at));
      Mix(CopyWord<std::uint64_t>(from, to, at));
      Mix(CopyWord<std::uint64_t>(from, to, (at + size_ - 8) / 2));
      Mix(CopyWord<std::uint64_t>(from, to, size_ - 8));
    } else if (size_ >= 4) {
      Mix(CopyWord<std::uint32_t>(from, to, 0) << 32 |
          CopyWord<std::uint32_t>(from, to, size_ - 4));
    } else {
      for (std::size_t at = 0; at < size_; ++at) Mix(CopyWord<std::uint8_t>(from, to, at));
    }
    channel_.layout |= 1;  // 0 marks an empty cell.
  }
  constexpr HashedName(const HashedName& other) : HashedName(other.text()) {}
  constexpr HashedName& operator=(HashedName other) noexcept {
    std::swap(channel_, other.channel_);
    std::swap(size_, other.size_);
    std::swap(long_, other.long_);
    std::swap(short_, other.short_);
    return *this;
  }
  constexpr ~HashedName() { delete[] long_; }

  constexpr ChannelId channel() const { return channel_; }
  constexpr std::string_view text() const { return {long_ != nullptr ? long_ : short_, size_}; }

 private:
  static constexpr std::uint64_t kWordFactor = 0xff51afd7ed558ccd;
  static constexpr std::uint64_t kIdFactor = 0x9e3779b97f4a7c15;
  static constexpr std::uint64_t kLayoutFactor = 0xd6e8feb86659fd93;

  EVENTBUS_ALWAYS_INLINE constexpr void Mix(std::uint64_t word) {
    word *= kWordFactor;
    word ^= word >> 32;
    channel_ = {(channel_.id ^ word) * kIdFactor,
                (std::rotl(channel_.layout, 29) + word) * kLayoutFactor};
  }

  ChannelId channel_;
  std::size_t size_;
  char* long_;  // Owned. No smart pointer is constexpr in C++20.
  char short_[kInline] = {};
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_DETAIL_HASHED_NAME_H_
