// What the fuzzers share.
#ifndef EVENTBUS_TESTS_FUZZ_FUZZ_H_
#define EVENTBUS_TESTS_FUZZ_FUZZ_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "eventbus/error.h"

namespace fuzz {

inline void Check(bool holds, const char* promise) {
  if (holds) return;
  static_cast<void>(std::fprintf(stderr, "broken: %s\n", promise));
  std::abort();
}

inline std::string_view AsText(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

inline std::uint8_t TakeByte(std::string_view& input) {
  if (input.empty()) return 0;
  const auto byte = static_cast<std::uint8_t>(input.front());
  input.remove_prefix(1);
  return byte;
}

// A byte of size, and then up to that many bytes.
inline std::string_view TakePiece(std::string_view& input) {
  const std::size_t size = TakeByte(input);
  const std::string_view piece = input.substr(0, size);
  input.remove_prefix(piece.size());
  return piece;
}

inline void CheckReport(const eventbus::Error& error) {
  Check(std::ranges::none_of(error.message(), [](unsigned char byte) { return byte < ' '; }),
        "a report is one line of text");
}

}  // namespace fuzz

#endif  // EVENTBUS_TESTS_FUZZ_FUZZ_H_
