// The C++ types and initial values of fields.
#ifndef EVENTBUS_CODEGEN_CPP_TYPES_H_
#define EVENTBUS_CODEGEN_CPP_TYPES_H_

#include <string>

#include "codegen/declarations.h"

namespace eventbus::codegen {

// Fully qualified, as is every type here.
std::string QualifiedName(const Type& type);
std::string QualifiedStruct(const Message& message);

// Of one value: a list's element, a map's mapped value, an optional's content.
std::string ValueTypeOf(const Field& field);
std::string KeyTypeOf(const Field& map);

// Of the struct member that holds the field. For a case, that is its whole oneof.
std::string MemberTypeOf(const Message& owner, const Field& field);
std::string MemberNameOf(const Field& field);

// As in `::eventbus::Case<3, float>`.
std::string CaseTypeOf(const Field& field);

// An expression for the layout of an event or a model.
std::string LayoutOf(const Message& message);

// An expression for the schema's default, or nothing where that is zero or empty.
std::string DefaultOf(const Field& field);

// Whether one value is passed and returned by value.
bool IsScalar(const Field& field);

}  // namespace eventbus::codegen

#endif  // EVENTBUS_CODEGEN_CPP_TYPES_H_
