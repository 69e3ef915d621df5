#include "codegen/emit_source.h"

#include <algorithm>
#include <functional>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/substitute.h"
#include "codegen/containment.h"
#include "codegen/cpp_text.h"
#include "codegen/cpp_types.h"
#include "codegen/emit_model.h"
#include "codegen/names.h"

namespace eventbus::codegen {
namespace {

// The members of one aggregate, as in `.name = "x"`.
class Designators {
 public:
  void Add(absl::string_view name, absl::string_view value, bool wanted = true) {
    if (wanted) items_.push_back(absl::StrCat(".", name, " = ", value));
  }

  std::string Emit(absl::string_view separator) const { return absl::StrJoin(items_, separator); }

  std::string Define(absl::string_view type, absl::string_view name) const {
    return absl::Substitute("EVENTBUS_CONSTINIT const ::eventbus::$0 $1{\n    $2};\n", type, name,
                            Emit(",\n    "));
  }

 private:
  std::vector<std::string> items_;
};

std::string Spell(ValueType type) {
  constexpr const char* kNames[] = {"Double", "Float",   "Int32",    "Sint32", "Sfixed32",
                                    "Int64",  "Sint64",  "Sfixed64", "Uint32", "Fixed32",
                                    "Uint64", "Fixed64", "Bool",     "String", "Bytes",
                                    "Enum",   "Message", "Entity"};
  return absl::StrCat("ValueType::k", kNames[static_cast<int>(type)]);
}

std::string Spell(Shape shape) {
  constexpr const char* kNames[] = {"Value", "Optional", "List", "Map", "Modifiers", "Base"};
  return absl::StrCat("Shape::k", kNames[static_cast<int>(shape)]);
}

std::string Spell(Presence presence) {
  constexpr const char* kNames[] = {"Implicit", "Explicit", "Required"};
  return absl::StrCat("Presence::k", kNames[static_cast<int>(presence)]);
}

std::string TableOf(const Message& message) {
  const bool is_member = !message.external && !message.file->well_known;
  return is_member ? StructName(message) + "::kType" : TableName(message);
}

std::string AddressOfTable(const Message& message) {
  return "&" + Qualify(*message.file, TableOf(message));
}

// The rows of each table are in a namespace of their own, such as `in_combat::rows_of_Point`. No
// schema's name can meet them there, and nor can another source's rows in a unity build.
std::string OwnNamespace(const File& file, absl::string_view owner) {
  std::string path;
  for (const absl::string_view part : absl::StrSplit(file.cpp_namespace, "::", absl::SkipEmpty())) {
    absl::StrAppend(&path, "in_", part, "::");
  }
  return absl::StrCat(path, "rows_of_", owner);
}

std::string InOwnNamespace(const File& file, absl::string_view owner, absl::string_view code) {
  return absl::Substitute("\nnamespace $0 {\n$1}  // namespace $0\n", OwnNamespace(file, owner),
                          code);
}

std::string PrivateName(const File& file, absl::string_view owner, absl::string_view name) {
  return absl::StrCat("::eventbus::detail::", OwnNamespace(file, owner), "::", name);
}

std::string PrivateName(const Type& type, absl::string_view name) {
  return PrivateName(*type.file, type.cpp_name, name);
}

std::string DefaultName(const Field& field) { return absl::StrCat("kDefault", field.number); }

std::string ContainerOf(absl::string_view holder, const Field& field) {
  const std::string member = absl::Substitute("decltype($0::$1)", holder, MemberNameOf(field));
  if (field.oneof) return absl::Substitute("&kCase<$0, $1>", member, field.case_index);
  return absl::StrCat(field.is_collection() ? "&kCollection<" : "&kOptional<", member, ">");
}

std::string FieldRow(absl::string_view holder, const Field& field, bool live) {
  Shape shape = field.shape;
  if (live && field.options.modifiers) shape = Shape::kModifiers;
  if (live && field.options.base) shape = Shape::kBase;
  Designators row;
  row.Add("name", StringLiteral(field.name));
  row.Add("number", absl::StrCat(field.number));
  row.Add("offset", absl::Substitute("offsetof($0, $1)", holder, MemberNameOf(field)),
          shape != Shape::kBase);
  row.Add("type", Spell(field.type));
  row.Add("shape", Spell(shape), shape != Shape::kValue);
  row.Add("key_type", Spell(field.key_type), shape == Shape::kMap);
  row.Add("presence", Spell(field.presence), field.presence != Presence::kImplicit);
  row.Add("packed", "true", field.packed);
  row.Add("is_mutable", "true", field.options.is_mutable);
  if (field.oneof) row.Add("oneof", StringLiteral(field.oneof->name));
  row.Add("container", ContainerOf(holder, field), field.shape != Shape::kValue);
  if (field.message) row.Add("message", AddressOfTable(*field.message));
  if (const Enum* type = field.enumeration) {
    row.Add("enumeration", "&" + Qualify(*type->file, TableName(*type)));
  }
  row.Add("default_value", "&" + DefaultName(field), !DefaultOf(field).empty());
  return absl::StrCat("    {", row.Emit(",\n     "), "},\n");
}

std::string FieldRows(const Message& message, bool live) {
  std::vector<const Field*> fields;
  for (const Field& field : message.fields) fields.push_back(&field);
  std::ranges::sort(fields, {}, &Field::number);
  const std::string holder =
      Qualify(*message.file, live ? StoredName(message) : StructName(message));
  std::string rows;
  for (const Field* field : fields) rows += FieldRow(holder, *field, live);
  return absl::Substitute("constexpr FieldType $0[] = {\n$1};\n", live ? "kStored" : "kFields",
                          rows);
}

// The sum of what the members of `value` own. A live event's base is not among its members.
std::string HeapSum(const Message& message, bool live) {
  std::vector<std::string> terms;
  for (const Field& field : message.fields) {
    if (!OwnsMemory(field)) continue;
    if (live && field.options.base) {
      terms.push_back(absl::Substitute("$0::kType.heap_bytes(static_cast<const $0*>(&event))",
                                       QualifiedName(*field.message)));
      continue;
    }
    std::string member = (live ? "event.fields_." : "value.") + MemberNameOf(field);
    if (field.oneof) member = absl::Substitute("std::get_if<$0>(&$1)", field.case_index, member);
    const bool nested = field.message != nullptr && field.message->owns_memory;
    terms.push_back(absl::StrCat("::eventbus::detail::HeapBytes(", member,
                                 nested ? ", " + AddressOfTable(*field.message) : "", ")"));
  }
  return absl::StrJoin(terms, " +\n             ");
}

std::string HeapFunction(const Message& message, bool live) {
  return absl::Substitute(R"([](const void* at) {
      const auto& $0 = *static_cast<const $1*>(at);
      return $2;
    })",
                          live ? "event" : "value",
                          live ? QualifiedName(message) : QualifiedStruct(message),
                          HeapSum(message, live));
}

std::string MemberCheck(const Message& external, const Field& field) {
  const std::string mapped = MemberTypeOf(external, field);
  return absl::Substitute(
      "static_assert(StandsFor<decltype($0::$1), $2>,\n              $3);\n",
      QualifiedName(external), field.cpp_name, mapped,
      StringLiteral(absl::StrCat(field.full_name, " needs the member ", field.cpp_name, " of ",
                                 external.external->cpp_type, " to be ", mapped)));
}

std::string Rows(const Message& message) {
  if (message.fields.empty() && !message.is_model) return "";
  std::string code;
  for (const Field& field : message.fields) {
    if (message.external) code += MemberCheck(message, field);
    if (const std::string value = DefaultOf(field); !value.empty()) {
      absl::SubstituteAndAppend(&code, "constexpr $0 $1 = $2;\n",
                                field.is_text() ? "std::string_view" : ValueTypeOf(field),
                                DefaultName(field), value);
    }
  }
  if (!message.fields.empty()) code += FieldRows(message, /*live=*/false);
  if (HasOwnStorage(message)) code += FieldRows(message, /*live=*/true);
  if (message.is_model) code += EmitModelRows(message);
  return InOwnNamespace(*message.file, message.cpp_name, code);
}

std::string Rows(const Enum& type) {
  std::string rows;
  for (const Enumerator& value : type.values) {
    absl::SubstituteAndAppend(&rows, "    {$0, $1},\n", StringLiteral(value.name), value.number);
  }
  return InOwnNamespace(*type.file, type.cpp_name,
                        absl::Substitute("constexpr EnumValue kValues[] = {\n$0};\n", rows));
}

std::string Table(const Enum& type) {
  Designators table;
  table.Add("name", StringLiteral(type.full_name));
  table.Add("values", PrivateName(type, "kValues"));
  return "\n" + table.Define("EnumType", TableName(type));
}

std::string EventTables(const Message& event) {
  const std::string type = QualifiedName(event);
  Designators fields;
  fields.Add("message", AddressOfTable(event));
  fields.Add("build", absl::StrCat("::eventbus::detail::Build<", type, ">"));
  fields.Add("stored", PrivateName(event, HasOwnStorage(event) ? "kStored" : "kFields"),
             !event.fields.empty());
  fields.Add("stored_offset", absl::Substitute("offsetof($0, fields_)", type));

  Designators row;
  row.Add("name", StringLiteral(event.full_name));
  row.Add("traits", "kTraits");
  row.Add("storage", absl::StrCat("::eventbus::EventStorage::For<", type, ">()"));
  row.Add("heap_bytes", HeapFunction(event, /*live=*/true), event.owns_memory);
  if (const Message* base = event.base()) {
    row.Add("base", absl::StrCat("&", QualifiedName(*base), "::kType"));
    row.Add("to_base",
            absl::Substitute("::eventbus::detail::ToBase<$0, $1>", type, QualifiedName(*base)));
  }
  row.Add("fields", "&kFields");
  return fields.Define("EventFields", event.cpp_name + "::kFields") +
         row.Define("EventType", event.cpp_name + "::kType");
}

std::string ModelRow(const Message& model) {
  return absl::Substitute(
      "EVENTBUS_CONSTINIT const ::eventbus::ModelType $0::kType =\n    $1::Row(\n        $2);\n",
      model.cpp_name, PrivateName(model, "Table"), PrivateName(model, "kModelFields"));
}

std::string Table(const Message& message) {
  const std::string type = QualifiedStruct(message);
  Designators table;
  table.Add("name", StringLiteral(message.full_name));
  table.Add("fields", PrivateName(message, "kFields"), !message.fields.empty());
  table.Add("size", absl::StrCat("sizeof(", type, ")"));
  table.Add("alignment", absl::StrCat("alignof(", type, ")"));
  table.Add("has_game_defaults", "true", !message.externals.empty());
  table.Add("construct", absl::StrCat("::eventbus::detail::Construct<", type, ">"));
  table.Add("destroy", absl::StrCat("::eventbus::detail::Destroy<", type, ">"));
  table.Add("heap_bytes", HeapFunction(message, /*live=*/false), message.owns_memory);
  return absl::StrCat("\n", table.Define("MessageType", TableOf(message)),
                      message.event ? EventTables(message) : "",
                      message.is_model ? ModelRow(message) : "");
}

template <class Emit>
std::string ForEachType(const Definitions& definitions, Emit emit) {
  std::string code;
  for (const Enum* type : definitions.enums) code += emit(*type);
  for (const Message* message : definitions.messages) code += emit(*message);
  return code;
}

std::string Unexported(absl::string_view name, absl::string_view code) {
  if (code.empty()) return "";
  return absl::Substitute(
      "\nnamespace $0 {\nnamespace {\n$1\n}  // namespace\n}  // namespace $0\n", name, code);
}

// The array that the schema's table points at, or nothing if it would be empty.
std::string ListOfTypes(const File& file, const char* row_type, const char* name, bool events) {
  std::string items;
  for (const Message& message : file.messages) {
    if (message.is_class() && message.event.has_value() == events) {
      absl::StrAppend(&items, "    &", QualifiedName(message), "::kType,\n");
    }
  }
  if (items.empty()) return "";
  return absl::Substitute("constexpr const $0* $1[] = {\n$2};\n", row_type, name, items);
}

}  // namespace

std::string EmitSource(const Output& output) {
  const File& file = output.file;
  const auto rows_of = [](const auto& type) { return Once(type, "ROWS", Rows(type)); };
  const auto table_of = [](const auto& type) { return Once(type, "TABLE", Table(type)); };
  const auto declaration_of = []<class T>(const T& type) {
    return absl::Substitute("\nextern const $0 $1;",
                            std::is_same_v<T, Enum> ? "EnumType" : "MessageType", TableName(type));
  };

  std::string rows = ForEachType(output.well_known, rows_of) + ForEachType(output.own, rows_of);
  Designators schema;
  schema.Add("file", StringLiteral(file.path));
  const std::string events = ListOfTypes(file, "EventType", "kEvents", /*events=*/true);
  const std::string models = ListOfTypes(file, "ModelType", "kModels", /*events=*/false);
  if (!events.empty()) schema.Add("events", PrivateName(file, file.schema_name, "kEvents"));
  if (!models.empty()) schema.Add("models", PrivateName(file, file.schema_name, "kModels"));
  if (!events.empty() || !models.empty()) {
    rows += InOwnNamespace(file, file.schema_name, events + models);
  }

  // Each translation unit has its own tables of the well-known types, which may refer to each
  // other.
  const std::string body =
      absl::StrCat(Unexported(kWellKnownNamespace, ForEachType(output.well_known, declaration_of)),
                   Unexported("eventbus::detail", rows),
                   Unexported(kWellKnownNamespace, ForEachType(output.well_known, table_of)),
                   InNamespace(file, absl::StrCat(ForEachType(output.own, table_of), "\n",
                                                  schema.Define("Schema", file.schema_name))));
  const bool owns_memory = absl::c_any_of(output.own.messages, std::mem_fn(&Message::owns_memory));
  const std::string includes =
      absl::StrCat(owns_memory ? "#include \"eventbus/detail/heap_bytes.h\"\n" : "",
                   models.empty() ? "" : "#include \"eventbus/detail/model_tables.h\"\n",
                   "#include \"eventbus/detail/tables.h\"\n");
  return absl::Substitute("$0#include \"$1\"\n\n$2$3", Banner(file), OutputPath(file, ".h"),
                          WithoutMacros({"max", "min"}, includes), Shielded(output, body));
}

}  // namespace eventbus::codegen
