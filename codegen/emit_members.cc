#include "codegen/emit_members.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "codegen/cpp_text.h"
#include "codegen/cpp_types.h"
#include "codegen/names.h"

namespace eventbus::codegen {
namespace {

// Expressions on a field that can be absent.
struct Optional {
  std::string has;
  std::string value;    // Where it is present.
  std::string emplace;  // Makes it present, and is its value.
  std::string clear;
};

Optional OptionalIn(const std::string& member, const Field& field) {
  if (field.oneof == nullptr) {
    return {member + ".has_value()", "*" + member, member + ".emplace()", member + ".reset()"};
  }
  Optional in_case = {absl::Substitute("$0.index() == $1", member, field.case_index),
                      absl::Substitute("std::get<$1>($0).value", member, field.case_index),
                      absl::Substitute("$0.emplace<$1>().value", member, field.case_index),
                      absl::Substitute("if ($0()) $1.emplace<0>()", HasName(field), member)};
  if (field.boxed) {
    absl::StrAppend(&in_case.has, " && ", in_case.value, ".has_value()");
    in_case.value = "*" + in_case.value;
    in_case.emplace += ".emplace()";
  }
  return in_case;
}

std::string Getter(absl::string_view type, absl::string_view name, absl::string_view value) {
  return Method(absl::Substitute("$0 $1() const", type, name), absl::StrCat("return ", value));
}

std::string ConstReference(absl::string_view type) { return absl::StrCat("const ", type, "&"); }

std::string OptionalReaders(const Field& field, const Optional& optional) {
  std::string type = ValueTypeOf(field);
  std::string absent = DefaultOf(field);
  if (IsScalar(field)) {
    if (field.enumeration == nullptr || absent.empty())
      absent = absl::StrCat(type, "{", absent, "}");
  } else if (absent.empty()) {
    absent = absl::StrCat("::eventbus::detail::Empty<", type, ">()");
    type = ConstReference(type);
  } else {
    type = "std::string_view";  // There is no std::string of the default to refer to.
  }
  return Getter("bool", HasName(field), optional.has) +
         Getter(type, field.cpp_name,
                absl::Substitute("$0() ? $1 : $2", HasName(field), optional.value, absent));
}

}  // namespace

std::string Method(absl::string_view signature, absl::string_view body) {
  constexpr std::size_t kColumns = 100;
  std::string line = absl::Substitute("  $0 { $1; }\n", signature, body);
  return line.size() <= kColumns + 1 ? line
                                     : absl::Substitute("  $0 {\n    $1;\n  }\n", signature, body);
}

std::string Paragraphs(std::initializer_list<std::string> paragraphs) {
  std::string text;
  for (const std::string& paragraph : paragraphs) {
    if (!paragraph.empty()) absl::StrAppend(&text, text.empty() ? "" : "\n", paragraph);
  }
  return text;
}

std::string EmitAliases(const Message& message) {
  std::string code;
  const auto add = [&](absl::string_view name, absl::string_view type) {
    absl::SubstituteAndAppend(&code, "  using $0 = $1;\n", name, type);
  };
  // A header defines only those well-known types that it needs.
  if (!message.file->well_known) {
    for (const Enum* nested : message.nested_enums) add(nested->alias, QualifiedName(*nested));
    for (const Message* nested : message.nested_messages) {
      if (nested->group == nullptr) add(nested->alias, QualifiedName(*nested));
    }
  }
  for (const Field& field : message.fields) {
    if (field.oneof != nullptr) add(CaseName(field), CaseTypeOf(field));
  }
  return code;
}

std::string EmitMember(const Message& owner, const Field& field) {
  if (field.case_index > 1) return "";
  return absl::Substitute("  $0 $1{$2};\n", MemberTypeOf(owner, field), MemberNameOf(field),
                          field.shape == Shape::kValue ? DefaultOf(field) : "");
}

std::string EmitReaders(const Message& owner, const Field& field, absl::string_view holder) {
  const std::string member = absl::StrCat(holder, MemberNameOf(field));
  if (field.shape == Shape::kOptional) return OptionalReaders(field, OptionalIn(member, field));
  const std::string type = MemberTypeOf(owner, field);
  const bool by_value = field.shape == Shape::kValue && IsScalar(field);
  return Getter(by_value ? type : ConstReference(type), field.cpp_name, member);
}

std::string EmitOneofReader(const Oneof& oneof) {
  return absl::Substitute("$0  const auto& $1() const { return fields_.$1; }\n",
                          Comment(oneof.comment, "  "), oneof.cpp_name);
}

std::string EmitWriters(const Message& owner, const Field& field, absl::string_view holder) {
  std::string type = MemberTypeOf(owner, field);
  std::string place = absl::StrCat(holder, MemberNameOf(field));
  std::string clear;
  if (field.shape == Shape::kOptional) {
    const Optional optional = OptionalIn(place, field);
    type = ValueTypeOf(field);
    place = IsWrittenInPlace(field) ? absl::Substitute("$0() ? $1 : $2", HasName(field),
                                                       optional.value, optional.emplace)
                                    : optional.emplace;
    clear = Method(absl::Substitute("void $0()", ClearName(field)), optional.clear);
  }
  if (IsWrittenInPlace(field)) {
    return Method(absl::Substitute("$0& $1()", type, WriterName(field)), "return " + place) + clear;
  }
  return Method(absl::Substitute("void $0($1 value)", WriterName(field), type),
                absl::StrCat(place, field.is_text() ? " = std::move(value)" : " = value")) +
         clear;
}

}  // namespace eventbus::codegen
