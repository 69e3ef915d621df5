// Emits the parts that structs and classes share. Each result is whole, indented lines.
#ifndef EVENTBUS_CODEGEN_EMIT_MEMBERS_H_
#define EVENTBUS_CODEGEN_EMIT_MEMBERS_H_

#include <initializer_list>
#include <string>

#include "absl/strings/string_view.h"
#include "codegen/declarations.h"

namespace eventbus::codegen {

// A method of one statement, on one line if it fits.
std::string Method(absl::string_view signature, absl::string_view body);

// The paragraphs that are not empty, with a blank line between them.
std::string Paragraphs(std::initializer_list<std::string> paragraphs);

// The names that a message gives to its nested types and to the cases of its oneofs.
std::string EmitAliases(const Message& message);

// The field's data member. For a oneof's cases, the first gives the oneof's and the rest nothing.
std::string EmitMember(const Message& owner, const Field& field);

// x(), and has_x() if the field can be absent. `holder` goes before a data member's name.
std::string EmitReaders(const Message& owner, const Field& field, absl::string_view holder);

// The whole variant, in a class.
std::string EmitOneofReader(const Oneof& oneof);

// set_x() or mutable_x(), and clear_x() if the field can be absent.
std::string EmitWriters(const Message& owner, const Field& field, absl::string_view holder);

}  // namespace eventbus::codegen

#endif  // EVENTBUS_CODEGEN_EMIT_MEMBERS_H_
