#include "codegen/markdown.h"

#include <cstddef>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "codegen/cpp_text.h"

namespace eventbus::codegen::markdown {
namespace {

std::string Escaped(absl::string_view line) {
  std::string text;
  for (const char c : line) {
    if (absl::StrContains("\\`*_[]<>&|~$#", c)) text += '\\';
    text += c;
  }
  // In an address that became a link, those backslashes would show.
  return absl::StrReplaceAll(text, {{"://", "\\://"}, {"www.", "www\\."}});
}

// At the start of a paragraph, "-", "+" and "1." begin a list.
std::string NotAList(std::string text) {
  const std::size_t mark = text.find_first_not_of("0123456789");
  if (mark != std::string::npos && absl::StrContains(mark == 0 ? "-+" : ".)", text[mark])) {
    text.insert(mark, "\\");
  }
  return text;
}

}  // namespace

std::string Text(absl::string_view text) {
  std::string joined;
  const char* separator = "";
  for (const absl::string_view raw : absl::StrSplit(text, '\n')) {
    const std::string line = Escaped(absl::StripAsciiWhitespace(VisibleText(raw)));
    if (!line.empty()) absl::StrAppend(&joined, joined.empty() ? "" : separator, line);
    separator = line.empty() ? "<br>" : " ";
  }
  return NotAList(joined);
}

std::string Code(absl::string_view name) { return absl::StrCat("`", name, "`"); }

std::string Paragraph(absl::string_view line) {
  return line.empty() ? "" : absl::StrCat("\n", line, "\n");
}

std::string Table(const Row& header, const std::vector<Row>& rows) {
  if (rows.empty()) return "";
  std::vector<std::string> lines(rows.size() + 2, "|");
  for (std::size_t column = 0; column < header.size(); ++column) {
    if (absl::c_all_of(rows, [&](const Row& row) { return row[column].empty(); })) continue;
    absl::StrAppend(&lines[0], " ", header[column], " |");
    lines[1] += "---|";
    for (std::size_t i = 0; i < rows.size(); ++i) {
      absl::StrAppend(&lines[i + 2], " ", rows[i][column], " |");
    }
  }
  std::string table = "\n";
  for (const std::string& line : lines) absl::StrAppend(&table, line, "\n");
  return table;
}

std::string Anchors::Next(absl::string_view heading) {
  const std::string anchor = absl::AsciiStrToLower(absl::StrReplaceAll(heading, {{".", ""}}));
  const int earlier = uses_[anchor]++;
  return earlier == 0 ? anchor : absl::StrCat(anchor, "-", earlier);
}

}  // namespace eventbus::codegen::markdown
