// Spells every generated identifier, and refuses two that are the same.
#ifndef EVENTBUS_CODEGEN_NAMES_H_
#define EVENTBUS_CODEGEN_NAMES_H_

#include <string>

#include "absl/strings/string_view.h"
#include "codegen/declarations.h"
#include "codegen/errors.h"

namespace eventbus::codegen {

// Keeps generated classes apart from protoc's at link time, while code spells them alike.
inline constexpr char kInlineNamespace[] = "eventbus_generated";

// Has protobuf's own types, such as Timestamp.
inline constexpr char kWellKnownNamespace[] = "eventbus::well_known";

// Fills in what declarations.h marks "Names". Runs after AnalyzeContainment.
void AssignNames(Files& files, Errors& errors);

// The names that derive from those. All are unqualified.
std::string StructName(const Message& message);  // A class's Fields, or the message's own name.
std::string StoredName(const Message& message);  // A model's members, and see HasOwnStorage.
std::string TableName(const Type& type);         // Where the table cannot be a member.
std::string CaseName(const Field& field);
std::string HasName(const Field& field);
std::string ClearName(const Field& field);
std::string SetterName(const Field& field);
std::string WriterName(const Field& field);  // set_x or mutable_x.

std::string Qualify(const File& file, absl::string_view name);

// Whether listeners write the field through a reference, rather than a setter.
bool IsWrittenInPlace(const Field& field);

// Whether the event stores something other than its Fields, as it has a base or modifiers.
bool HasOwnStorage(const Message& event);

}  // namespace eventbus::codegen

#endif  // EVENTBUS_CODEGEN_NAMES_H_
