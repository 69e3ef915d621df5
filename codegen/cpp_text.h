// Writes a schema's text and numbers into C++, where they stay what they were.
#ifndef EVENTBUS_CODEGEN_CPP_TEXT_H_
#define EVENTBUS_CODEGEN_CPP_TEXT_H_

#include <cstdint>
#include <string>

#include "absl/strings/string_view.h"
#include "codegen/declarations.h"

namespace eventbus::codegen {

// One line as valid UTF-8, with nothing that moves the cursor or changes the direction of text.
std::string VisibleText(absl::string_view text);

// Whole `//` lines, or nothing for blank text.
std::string Comment(absl::string_view text, absl::string_view indent = "");

std::string StringLiteral(absl::string_view text);
std::string HexLiteral(std::uint64_t value);
std::string RealLiteral(double value);

// An expression for a number, a bool or an enum's number; for text, a std::string_view.
std::string Literal(const Constant& value, ValueType type);

bool IsIdentifier(absl::string_view text);
bool IsTypeName(absl::string_view text);  // Qualified, perhaps with template arguments.
bool IsIncludePath(absl::string_view text);

}  // namespace eventbus::codegen

#endif  // EVENTBUS_CODEGEN_CPP_TEXT_H_
