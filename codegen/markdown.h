// Writes GitHub's Markdown, in which a schema's text stays text.
#ifndef EVENTBUS_CODEGEN_MARKDOWN_H_
#define EVENTBUS_CODEGEN_MARKDOWN_H_

#include <map>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace eventbus::codegen::markdown {

// Any bytes as one line, which may be a paragraph or a table's cell. A blank line becomes a break.
std::string Text(absl::string_view text);

// `name` has no backtick or pipe.
std::string Code(absl::string_view name);

// These two start with a blank line, and are empty where they have no content.

std::string Paragraph(absl::string_view line);

// A column whose cells are all empty is left out.
using Row = std::vector<std::string>;
std::string Table(const Row& header, const std::vector<Row>& rows);

// Gives each heading the anchor that GitHub will, when asked in the page's order.
class Anchors {
 public:
  std::string Next(absl::string_view heading);

 private:
  std::map<std::string, int> uses_;
};

}  // namespace eventbus::codegen::markdown

#endif  // EVENTBUS_CODEGEN_MARKDOWN_H_
