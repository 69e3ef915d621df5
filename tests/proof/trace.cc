#include "tests/proof/trace.h"

#include <algorithm>
#include <string_view>

#include "tests/proof/world.h"

namespace proof {
namespace {

std::string NameOfPlace(int place) {
  if (place >= 0) return "e" + std::to_string(place);
  if (place <= kFirstKey) return "key " + std::to_string(kFirstKey - place);
  return place == kNull ? "none" : "anywhere";
}

std::string Format(const std::vector<Line>& lines, std::size_t index) {
  if (index >= lines.size()) return "(nothing more)\n";
  const Line& line = lines[index];
  std::string text(2 * static_cast<std::size_t>(line.depth), ' ');
  auto value = line.values.begin();
  for (const char c : std::string_view(line.text)) {
    text += c == '#'   ? std::to_string(*value++)
            : c == '%' ? NameOfType(*value++)
            : c == '$' ? NameOfPlace(*value++)
                       : std::string(1, c);
  }
  return text + "\n";
}

}  // namespace

std::string NameOfType(int type) {
  // clang-format off
  constexpr const char* kNames[] = {
      "Ping", "Say", "Order", "Click", "Price", "Hit", "Burn", "Scorch", "Blaze", "Inferno",
      "BeforeDestroy", "HealthChanged", "KillsChanged", "TitleChanged", "XChanged", "CrewChanged",
      "CargoChanged", "Changed<Unit>", "Changed<Point>", "ComponentAdded<Unit>",
      "ComponentAdded<Point>", "ComponentRemoved<Unit>", "ComponentRemoved<Point>", "NameChanged",
      "AddedToRoot", "RemovedFromRoot", "AddedToParent", "RemovedFromParent", "Added", "Removed"};
  // clang-format on
  static_assert(std::size(kNames) == kNamed);
  return type < kNamed ? kNames[type] : "Named" + std::to_string(type - kNamed);
}

std::optional<std::string> Difference(const Trace& reference, const Trace& real) {
  const auto [expected, found] = std::ranges::mismatch(reference.lines, real.lines);
  if (expected == reference.lines.end() && (reference.left_open || found == real.lines.end())) {
    return std::nullopt;
  }
  constexpr std::size_t kContext = 40;
  const auto first = static_cast<std::size_t>(expected - reference.lines.begin());
  std::string text = "The bus leaves the rules at line " + std::to_string(first + 1) + ":\n";
  for (std::size_t i = first - std::min(first, kContext); i < first; ++i) {
    text += "           " + Format(real.lines, i);
  }
  return text + "the rules: " + Format(reference.lines, first) +
         "the bus:   " + Format(real.lines, first);
}

}  // namespace proof
