// All that a program saw of a world, and the comparison of two such traces.
#ifndef EVENTBUS_TESTS_PROOF_TRACE_H_
#define EVENTBUS_TESTS_PROOF_TRACE_H_

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace proof {

// Is formatted only for a failure. In `text`, each of these stands for the next value: # a number,
// $ an entity or a place, and % a Type.
struct Line {
  bool operator==(const Line&) const = default;
  const char* text;
  int depth;
  std::array<int, 10> values;
};

// Entities are numbered from 0 as they are first seen. These stand where one is expected.
constexpr int kNull = -1;
constexpr int kBusWide = -2;
constexpr int kFirstKey = -3;  // And downwards.

struct Trace {
  std::vector<Line> lines{};
  long operations = 0;     // The steps that called the world.
  long calls = 0;          // Of listeners.
  bool left_open = false;  // Then the trace ends where the rules left the rest open.
};

std::string NameOfType(int type);

// The lines that lead up to the first difference, if there is one.
std::optional<std::string> Difference(const Trace& reference, const Trace& real);

}  // namespace proof

#endif  // EVENTBUS_TESTS_PROOF_TRACE_H_
