#include "codegen/cpp_types.h"

#include <cstdint>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/substitute.h"
#include "codegen/cpp_text.h"
#include "codegen/names.h"

namespace eventbus::codegen {
namespace {

std::string BuiltInType(ValueType type) {
  switch (type) {
    case ValueType::kDouble:
      return "double";
    case ValueType::kFloat:
      return "float";
    case ValueType::kInt32:
    case ValueType::kSint32:
    case ValueType::kSfixed32:
      return "std::int32_t";
    case ValueType::kInt64:
    case ValueType::kSint64:
    case ValueType::kSfixed64:
      return "std::int64_t";
    case ValueType::kUint32:
    case ValueType::kFixed32:
      return "std::uint32_t";
    case ValueType::kUint64:
    case ValueType::kFixed64:
      return "std::uint64_t";
    case ValueType::kBool:
      return "bool";
    case ValueType::kEntity:
      return "::eventbus::Entity";
    default:
      return "std::string";
  }
}

std::string BoxedIfNeeded(const Field& field) {
  return field.boxed ? absl::StrCat("::eventbus::Box<", ValueTypeOf(field), ">")
                     : ValueTypeOf(field);
}

}  // namespace

std::string QualifiedName(const Type& type) { return Qualify(*type.file, type.cpp_name); }

std::string QualifiedStruct(const Message& message) {
  return Qualify(*message.file, StructName(message));
}

std::string ValueTypeOf(const Field& field) {
  if (field.message != nullptr) return QualifiedStruct(*field.message);
  return field.enumeration != nullptr ? QualifiedName(*field.enumeration) : BuiltInType(field.type);
}

std::string KeyTypeOf(const Field& map) { return BuiltInType(map.key_type); }

std::string MemberTypeOf(const Message& owner, const Field& field) {
  if (field.oneof != nullptr) {
    std::vector<std::string> cases;
    for (const Field& other : owner.fields) {
      if (other.oneof == field.oneof) cases.push_back(CaseTypeOf(other));
    }
    return absl::StrCat("::eventbus::Oneof<", absl::StrJoin(cases, ", "), ">");
  }
  std::string value = BoxedIfNeeded(field);
  if (field.is_collection()) {
    const bool is_map = field.shape == Shape::kMap;
    return absl::StrCat(field.deferred ? "::eventbus::Recursive<" : "",
                        is_map ? "std::map" : "std::vector", field.deferred ? ", " : "<",
                        is_map ? KeyTypeOf(field) + ", " : "", value, ">");
  }
  if (field.shape == Shape::kValue || field.boxed) return value;
  return absl::StrCat("std::optional<", value, ">");
}

std::string MemberNameOf(const Field& field) {
  return field.oneof != nullptr ? field.oneof->cpp_name : field.cpp_name;
}

std::string CaseTypeOf(const Field& field) {
  return absl::StrCat("::eventbus::Case<", field.number, ", ", BoxedIfNeeded(field), ">");
}

std::string LayoutOf(const Message& message) {
  if (message.externals.empty()) return HexLiteral(message.layout);
  std::vector<std::string> measures;
  for (const Message* external : message.externals) {
    const std::string type = QualifiedName(*external);
    measures.push_back(absl::Substitute("sizeof($0), alignof($0)", type));
    for (const Field& field : external->fields) {
      measures.push_back(absl::Substitute("offsetof($0, $1)", type, field.cpp_name));
    }
  }
  return absl::Substitute("::eventbus::detail::ExtendLayout($0, {\n          $1})",
                          HexLiteral(message.layout), absl::StrJoin(measures, ",\n          "));
}

std::string DefaultOf(const Field& field) {
  std::string literal = Literal(field.default_value, field.type);
  if (field.enumeration == nullptr || literal.empty()) return literal;
  return absl::StrCat(ValueTypeOf(field), "{", literal, "}");
}

bool IsScalar(const Field& field) { return !field.is_text() && field.message == nullptr; }

}  // namespace eventbus::codegen
