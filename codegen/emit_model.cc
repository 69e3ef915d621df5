#include "codegen/emit_model.h"

#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/substitute.h"
#include "codegen/cpp_text.h"
#include "codegen/cpp_types.h"
#include "codegen/emit_members.h"
#include "codegen/names.h"

namespace eventbus::codegen {
namespace {

// Whether the field's accessor gives an object that is edited in place.
bool IsEdited(const Field& field) { return field.is_collection() || field.holds_models(); }

std::string ElementTypeOf(const Field& field) {
  return field.holds_models() ? QualifiedName(*field.message) : ValueTypeOf(field);
}

// Of a field that IsEdited.
std::string HolderTypeOf(const Field& field) {
  if (!field.is_collection()) {
    return absl::StrCat("::eventbus::detail::Child<", ElementTypeOf(field), ">");
  }
  return absl::StrCat("::eventbus::", field.holds_models() ? "Model" : "Value",
                      field.shape == Shape::kMap ? "Map<" + KeyTypeOf(field) + ", " : "List<",
                      ElementTypeOf(field), ">");
}

// The events of the field's member: its own, or those of its whole oneof.
std::string EventsOf(const Message& model, const Field& field, absl::string_view scope) {
  std::vector<std::string> events;
  for (const Field& other : model.fields) {
    if (&other == &field || (field.oneof != nullptr && other.oneof == field.oneof)) {
      events.push_back(absl::StrCat(scope, other.event_name));
    }
  }
  return absl::StrJoin(events, ", ");
}

std::string StoredMembers(const Message& model) {
  std::string code;
  for (const Field& field : model.fields) {
    code += IsEdited(field) ? absl::Substitute("  $0 $1;\n", HolderTypeOf(field), field.cpp_name)
                            : EmitMember(model, field);
  }
  return code;
}

std::string EventAliases(const Message& model) {
  std::string code;
  int index = 0;
  for (const Field& field : model.fields) {
    std::string value = IsEdited(field) ? "" : ", " + MemberTypeOf(model, field);
    if (field.oneof != nullptr) {
      value = absl::Substitute(field.boxed ? ", ::eventbus::Box<$0>" : ", std::optional<$0>",
                               ValueTypeOf(field));
    }
    absl::SubstituteAndAppend(&code, "  using $0 = ::eventbus::FieldChanged<$1, $2$3>;\n",
                              field.event_name, model.cpp_name, index++, value);
  }
  return code;
}

std::string FieldTraits(const Message& model) {
  if (model.fields.empty()) return "";
  std::string rows;
  for (const Field& field : model.fields) {
    const Message* held = IsEdited(field) ? nullptr : field.message;
    absl::StrAppend(
        &rows, "      {.event_name = ", StringLiteral(model.full_name + "." + field.event_name),
        field.is_silent() ? ", .silent = true" : "",
        field.options.bubbles ? ", .bubbles = true" : "",
        held && !held->external && !held->externals.empty() ? ", .may_lack_equality = true" : "",
        "},\n");
  }
  return absl::StrCat("  static constexpr ::eventbus::FieldTraits kFieldTraits[] = {\n", rows,
                      "  };\n");
}

std::string EditedAccessors(const Field& field) {
  const std::string type = field.is_collection() ? HolderTypeOf(field) : ElementTypeOf(field);
  const std::string body =
      absl::StrCat("return fields_.", field.cpp_name, field.is_collection() ? "" : ".get()");
  return Method(absl::Substitute("$0& $1()", type, field.cpp_name), body) +
         Method(absl::Substitute("const $0& $1() const", type, field.cpp_name), body);
}

std::string Setters(const Message& model, const Field& field) {
  const std::string member = "fields_." + MemberNameOf(field);
  const std::string signature =
      absl::Substitute("void $0($1 value)", SetterName(field),
                       field.is_collection() ? MemberTypeOf(model, field) : ValueTypeOf(field));
  if (field.is_collection()) return Method(signature, member + ".Assign(std::move(value))");

  std::string value = IsScalar(field) ? "value" : "std::move(value)";
  if (field.oneof != nullptr) value = absl::StrCat(CaseName(field), "{", value, "}");
  const auto set = [&](absl::string_view to) {
    return absl::Substitute("$0<$1>($2, $3)", field.oneof ? "SetOneof" : "Set",
                            EventsOf(model, field, ""), member, to);
  };
  if (field.shape != Shape::kOptional) return Method(signature, set(value));
  return Method(signature, set(value)) +
         Method(absl::Substitute("void $0()", ClearName(field)),
                absl::Substitute("if ($0()) $1", HasName(field), set("{}")));
}

std::string ModelAccessors(const Message& model) {
  std::string code;
  for (const Field& field : model.fields) {
    if (field.case_index == 1) code += EmitOneofReader(*field.oneof);
    code += Comment(field.comment, "  ");
    code += IsEdited(field) ? EditedAccessors(field) : EmitReaders(model, field, "fields_.");
    if (!field.holds_models()) code += Setters(model, field);
  }
  return code;
}

}  // namespace

std::string EmitModel(const Message& model, const Parameters& parameters) {
  const std::string tables = absl::Substitute(
      R"(  static constexpr ::eventbus::ModelTraits kTraits{
      .name = $0,
      .id = $1,
      .layout = $2};
$3  static $4const ::eventbus::ModelType kType;
)",
      StringLiteral(model.full_name), HexLiteral(IdOf(model.full_name)), LayoutOf(model),
      FieldTraits(model), parameters.ExportPrefix());
  return absl::Substitute(
      R"(
struct $0 {
$1};

$2class $3 final
    : public ::eventbus::ModelOf<$3, $4, $0, $5> {
 public:
$6
 private:
  friend ::eventbus::detail::ModelAccess;
  $3() = default;
  ~$3() = default;
};
)",
      StoredName(model), StoredMembers(model), Comment(model.comment), model.cpp_name,
      StructName(model), model.fields.size(),
      Paragraphs({EmitAliases(model) + EventAliases(model), tables, ModelAccessors(model)}));
}

std::string EmitModelRows(const Message& model) {
  const std::string scope = QualifiedName(model) + "::";
  std::string rows;
  std::string members;
  for (const Field& field : model.fields) {
    const auto row = absl::c_count_if(
        model.fields, [&](const Field& other) { return other.number < field.number; });
    absl::SubstituteAndAppend(
        &rows, "    FieldRow<$0$1>(kFields[$2]$3),\n", scope, field.event_name, row,
        field.holds_models() ? absl::StrCat(", &", ElementTypeOf(field), "::kType") : "");
    if (field.case_index > 1) continue;
    absl::SubstituteAndAppend(&members, ",\n    Member<&$0::$2, &$1::$2,\n           $3>",
                              Qualify(*model.file, StoredName(model)), QualifiedStruct(model),
                              MemberNameOf(field), EventsOf(model, field, scope));
  }
  return absl::StrCat(rows.empty()
                          ? "constexpr std::span<const ModelField> kModelFields;\n"
                          : absl::StrCat("constexpr ModelField kModelFields[] = {\n", rows, "};\n"),
                      "using Table = ModelTable<\n    ", QualifiedName(model), members, ">;\n");
}

}  // namespace eventbus::codegen
