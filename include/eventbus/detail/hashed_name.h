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

// The id and the layout are separate 64-bit hashes, so a send never compares text. Neither is
// IdOf, so a name does not meet the schema's event that is spelled alike.
class HashedName {
 public:
  static constexpr std::size_t kInline = 64;  // A longer name is on the heap.

  EVENTBUS_ALWAYS_INLINE constexpr explicit HashedName(std::string_view name)
      : size_(name.size()), long_(size_ > kInline ? new char[size_] : nullptr) {
    channel_ = CopyAndHash(name.data(), long_ != nullptr ? long_ : short_, name.size());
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
  // These use no member, since each copy of chars would make the compiler store it and load it
  // again. Each comes before its caller, or clang cannot evaluate it at compile time.

  template <class Word>
  EVENTBUS_ALWAYS_INLINE static constexpr std::uint64_t CopyAndScramble(const char* from,
                                                                        char* to) {
    std::array<char, sizeof(Word)> bytes{};
    std::char_traits<char>::copy(bytes.data(), from, sizeof(Word));
    std::char_traits<char>::copy(to, bytes.data(), sizeof(Word));
    const std::uint64_t word = std::uint64_t{std::bit_cast<Word>(bytes)} * 0xff51afd7ed558ccd;
    return word ^ word >> 32;
  }

  // Takes one to three words' worth as three words that may overlap, which costs less than one
  // mispredicted branch on the size. No word's part of the hash waits for another's.
  template <class Word>
  EVENTBUS_ALWAYS_INLINE static constexpr ChannelId CopyAndMix(ChannelId hash, const char* from,
                                                               char* to, std::size_t size) {
    const std::size_t last = size - sizeof(Word);
    const std::uint64_t a = CopyAndScramble<Word>(from, to);
    const std::uint64_t b = CopyAndScramble<Word>(from + last / 2, to + last / 2);
    const std::uint64_t c = CopyAndScramble<Word>(from + last, to + last);
    return {.id = std::rotl(hash.id, 23) * 0x9e3779b97f4a7c15 + a * 0xbf58476d1ce4e5b9 +
                  b * 0x94d049bb133111eb + c * 0xc2b2ae3d27d4eb4f,
            .layout = std::rotl(hash.layout, 29) * 0xd6e8feb86659fd93 + a * 0xc4ceb9fe1a85ec53 +
                      b * 0x9fb21c651e98df25 + c * 0x2545f4914f6cdd1d};
  }

  EVENTBUS_ALWAYS_INLINE static constexpr ChannelId CopyAndHash(const char* from, char* to,
                                                                std::size_t size) {
    ChannelId hash{size + 1, size + 1};
    if (size >= 8) [[likely]] {
      std::size_t at = 0;
      for (; size - at > 24; at += 16)
        hash = CopyAndMix<std::uint64_t>(hash, from + at, to + at, 16);
      hash = CopyAndMix<std::uint64_t>(hash, from + at, to + at, size - at);
    } else if (size >= 4) {
      hash = CopyAndMix<std::uint32_t>(hash, from, to, size);
    } else if (size > 0) {
      hash = CopyAndMix<std::uint8_t>(hash, from, to, size);
    }
    return {hash.id, hash.layout | 1};  // 0 marks an empty cell.
  }

  ChannelId channel_{};
  std::size_t size_;
  char* long_;  // Owned. No smart pointer is constexpr in C++20.
  char short_[kInline] = {};
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_DETAIL_HASHED_NAME_H_
