#include "src/console/words.h"

#include <utf8/core.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"

namespace eventbus::console {
namespace {

bool Alike(char a, char b) { return absl::ascii_tolower(a) == absl::ascii_tolower(b); }

// An edit adds, drops or changes a byte, or swaps two neighbours.
std::size_t EditsBetween(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> old(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t changed = old[j - 1] + (Alike(a[i - 1], b[j - 1]) ? 0 : 1);
      row[j] = std::min({changed, old[j] + 1, row[j - 1] + 1});
      if (i > 1 && j > 1 && Alike(a[i - 1], b[j - 2]) && Alike(a[i - 2], b[j - 1])) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

constexpr std::size_t kEscapeSize = 4;  // As in `\303`.

// The bytes of the octal escapes, from \200 up, that `text` begins with.
std::string HighBytesOf(std::string_view text) {
  std::string bytes;
  while (text.size() >= kEscapeSize && (text.starts_with("\\2") || text.starts_with("\\3"))) {
    bytes += static_cast<char>((text[1] - '0') << 6 | (text[2] - '0') << 3 | (text[3] - '0'));
    text.remove_prefix(kEscapeSize);
  }
  return bytes;
}

}  // namespace

void Nearest::Consider(std::string_view spelling, std::string_view name) {
  if (typed_.size() > 4 * spelling.size() + 4) return;  // So a long word costs nothing.
  const std::size_t edits = EditsBetween(typed_, spelling);
  if (edits >= edits_ || 3 * edits > 2 * std::max(typed_.size(), spelling.size())) return;
  edits_ = edits;
  name_ = name;
}

std::string NearestOf(std::span<const std::string_view> names, std::string_view typed) {
  Nearest nearest(typed);
  for (const std::string_view name : names) nearest.Consider(name, name);
  return nearest.name();
}

bool BeginsAs(std::string_view name, std::string_view typed) {
  return absl::StartsWithIgnoreCase({name.data(), name.size()}, {typed.data(), typed.size()});
}

bool IsInWord(char c) { return !IsAscii(c) || c == '_' || absl::ascii_isalnum(c); }

std::string Literal(std::string_view text) {
  return '"' + Legible(absl::CEscape({text.data(), text.size()})) + '"';
}

std::string Abridged(std::string_view text) {
  constexpr std::size_t kLongest = 80;
  if (text.size() <= kLongest) return std::string(text);
  return std::string(text.begin(), utf8::find_invalid(text.begin(), text.begin() + kLongest)) +
         "...";
}

std::string Legible(std::string_view text) {
  std::string legible;
  while (!text.empty()) {
    const std::string bytes = HighBytesOf(text);
    const std::size_t plain = text.starts_with("\\\\") ? 2 : 1;
    const std::string_view piece = text.substr(0, std::max(plain, bytes.size() * kEscapeSize));
    const bool decodes = !bytes.empty() && utf8::is_valid(bytes.begin(), bytes.end());
    legible += decodes ? bytes : piece;
    text.remove_prefix(piece.size());
  }
  return legible;
}

}  // namespace eventbus::console
