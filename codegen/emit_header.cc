#include "codegen/emit_header.h"

#include <cmath>
#include <optional>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "absl/strings/substitute.h"
#include "codegen/cpp_text.h"
#include "codegen/cpp_types.h"
#include "codegen/emit_event.h"
#include "codegen/emit_members.h"
#include "codegen/emit_model.h"
#include "codegen/emit_system.h"
#include "codegen/identifiers.h"
#include "codegen/names.h"
#include "eventbus/version.h"

namespace eventbus::codegen {
namespace {

class Includes {
 public:
  Includes(const Output& output, const Parameters& parameters) : file_(output.file) {
    if (!parameters.export_include.empty()) others_.insert(parameters.export_include);
    AddPublicImports(file_);
    for (const Definitions* definitions : {&output.own, &output.well_known}) {
      for (const Message* message : definitions->messages) Add(*message);
    }
    for (const System& system : file_.systems) Add(system);
  }

  // <windows.h> makes macros of min and max, which a standard header may not survive. The first
  // one stands outside the guard, so that a library that removes those macros for good still does.
  std::string Emit() const {
    const std::string guarded = Lines(standard_, "<", ">") + Lines(library_, "\"", "\"");
    return absl::StrCat("\n#include <cstdint>\n\n", WithoutMacros({"max", "min"}, guarded),
                        others_.empty() ? "" : "\n", Lines(others_, "\"", "\""));
  }

 private:
  static std::string Lines(const std::set<std::string>& paths, const char* open,
                           const char* close) {
    std::string code;
    for (const std::string& path : paths)
      absl::StrAppend(&code, "#include ", open, path, close, "\n");
    return code;
  }

  void Add(const File& imported) {
    if (&imported != &file_ && !imported.well_known) others_.insert(OutputPath(imported, ".h"));
  }

  void AddPublicImports(const File& file) {
    for (const File* imported : file.public_imports) {
      if (imported->has_types()) {
        Add(*imported);
      } else {
        AddPublicImports(*imported);
      }
    }
  }

  void Add(const Message& message) {
    if (message.external) others_.insert(message.external->cpp_include);
    if (message.event && message.owns_memory) standard_.insert("utility");
    if (message.is_model) library_.insert("eventbus/model_base.h");
    for (const Field& field : message.fields) {
      Add(field);
      if (!message.is_model) continue;
      if (field.holds_models()) {
        library_.insert("eventbus/children.h");
      } else if (field.is_collection()) {
        library_.insert("eventbus/value_collections.h");
      }
    }
  }

  // With what it sends, which its implementation will need.
  void Add(const System& system) {
    library_.insert("eventbus/contract.h");
    for (const EventRef& event : system.sends) Add(event);
    for (const Listener& listener : system.listeners) {
      Add(listener.event);
      for (const Message* component : listener.with) Add(*component->file);
    }
  }

  void Add(const EventRef& event) {
    if (!event.message->built_in) {
      Add(*event.message->file);
    } else if (event.message->name != "BeforeDestroy") {
      library_.insert("eventbus/tree_events.h");
    }
  }

  void Add(const Field& field) {
    if (field.message != nullptr) Add(*field.message->file);
    if (field.enumeration != nullptr) Add(*field.enumeration->file);
    if (field.is_text() || field.key_type == ValueType::kString) standard_.insert("string");
    if (field.shape == Shape::kList) standard_.insert("vector");
    if (field.shape == Shape::kMap) standard_.insert("map");
    if (field.shape == Shape::kOptional && !field.oneof && !field.boxed) {
      standard_.insert("optional");
    }
    const double* real = std::get_if<double>(&field.default_value);
    if (real != nullptr && !std::isfinite(*real)) standard_.insert("limits");
    if (field.boxed || field.deferred) library_.insert("eventbus/recursive.h");
    if (field.oneof != nullptr) library_.insert("eventbus/oneof.h");
    if (field.options.modifiers) library_.insert("eventbus/modifiers.h");
  }

  const File& file_;
  std::set<std::string> standard_;
  std::set<std::string> library_ = {"eventbus/detail/generated.h", "eventbus/event.h"};
  std::set<std::string> others_;
};

// Protobuf's own comments differ between its versions, and are long.
std::string CommentOn(const Declaration& declaration, const Type& type, absl::string_view indent) {
  return type.file->well_known ? "" : Comment(declaration.comment, indent);
}

class TypeEmitter {
 public:
  explicit TypeEmitter(const Parameters& parameters) : parameters_(parameters) {}

  std::string Emit(const Definitions& definitions) const {
    std::string code;
    for (const Enum* type : definitions.enums) code += Once(*type, "TYPE", EmitEnum(*type));
    std::string declarations;
    for (const Message* message : definitions.messages) {
      if (message->external) {
        code += EmitExternal(*message);
        continue;
      }
      if ((message->is_class() && message->parent) || (message->is_model && message->recursive)) {
        absl::StrAppend(&declarations, "class ", message->cpp_name, ";\n");
      }
      if (message->recursive || (message->parent && !message->is_class())) {
        absl::StrAppend(&declarations, "struct ", StructName(*message), ";\n");
      }
    }
    if (!declarations.empty()) absl::StrAppend(&code, "\n", declarations);
    for (const Cluster* cluster : definitions.clusters) code += EmitCluster(*cluster);
    return code;
  }

 private:
  std::string EmitCluster(const Cluster& cluster) const {
    std::string code;
    for (const Message* message : cluster) {
      if (!message->external) code += Once(*message, "TYPE", EmitStruct(*message));
    }
    for (const Message* message : cluster) {
      if (message->event) code += EmitEvent(*message, parameters_);
      if (message->is_model) code += EmitModel(*message, parameters_);
    }
    return code;
  }

  std::string DeclareTable(const Type& type, absl::string_view table_type) const {
    if (type.file->well_known) return "";
    return absl::Substitute("extern $0const ::eventbus::$1 $2;\n", parameters_.ExportPrefix(),
                            table_type, TableName(type));
  }

  std::string EmitEnum(const Enum& type) const {
    std::string values;
    for (const Enumerator& value : type.values) {
      absl::StrAppend(&values, CommentOn(value, type, "  "));
      for (const std::string& name : {value.cpp_name, value.alias}) {
        if (!name.empty()) absl::SubstituteAndAppend(&values, "  $0 = $1,\n", name, value.number);
      }
    }
    return absl::Substitute("\n$0enum class $1 : std::int32_t {\n$2};\n$3$4",
                            CommentOn(type, type, ""), type.cpp_name, values,
                            DeclareTable(type, "EnumType"), EmitPrinter(type));
  }

  static std::string EmitPrinter(const Enum& type) {
    if (type.file->well_known) return "";
    return absl::Substitute(R"(template <std::same_as<$0> Enum>
void PrintTo(const Enum& value, std::ostream* out) {
  ::eventbus::detail::PrintEnum($1, static_cast<std::int32_t>(value), *out);
}
)",
                            type.cpp_name, Qualify(*type.file, TableName(type)));
  }

  std::string EmitExternal(const Message& message) const {
    const std::string type =
        absl::StrCat("::", absl::StripPrefix(message.external->cpp_type, "::"));
    const bool has_the_name = type == QualifiedName(message);
    return absl::StrCat(
        "\n", Comment(message.comment),
        has_the_name ? "" : absl::Substitute("using $0 = $1;\n", message.cpp_name, type),
        DeclareTable(message, "MessageType"));
  }

  // A class, not its Fields, has the comments, aliases and accessors.
  std::string EmitStruct(const Message& message) const {
    const bool plain = !message.is_class();
    std::string members;
    std::string readers;
    for (const Field& field : message.fields) {
      if (plain && field.case_index == 1) members += CommentOn(*field.oneof, message, "  ");
      if (plain) (field.oneof ? readers : members) += CommentOn(field, message, "  ");
      if (plain && field.oneof) readers += EmitReaders(message, field, "");
      members += EmitMember(message, field);
    }
    std::string last =
        absl::Substitute("  bool operator==(const $0&) const = default;\n", StructName(message));
    if (!message.file->well_known) {
      absl::SubstituteAndAppend(&last, "  static $0const ::eventbus::MessageType kType;\n",
                                parameters_.ExportPrefix());
    }
    return absl::Substitute(
        "\n$0struct $1 {\n$2};\n", plain ? CommentOn(message, message, "") : "",
        StructName(message),
        Paragraphs({plain ? EmitAliases(message) : "", members, readers, last}));
  }

  const Parameters& parameters_;
};

std::string NotesOnLeftOut(const File& file) {
  std::string notes;
  for (const Message& message : file.messages) {
    if (message.group == nullptr) continue;
    absl::SubstituteAndAppend(&notes, "\n// $0 is left out, because it holds the group $1.\n",
                              message.full_name, message.group->full_name);
  }
  return notes;
}

}  // namespace

std::string EmitHeader(const Output& output, const Parameters& parameters) {
  const File& file = output.file;
  const TypeEmitter types(parameters);
  std::string body = types.Emit(output.well_known);
  if (!body.empty()) {
    body =
        absl::Substitute("\nnamespace $0 {\n$1\n}  // namespace $0\n", kWellKnownNamespace, body);
  }
  std::string own = absl::StrCat("\nusing ::eventbus::PrintTo;  // For GoogleTest.\n",
                                 types.Emit(output.own), NotesOnLeftOut(file));
  for (const System& system : file.systems) own += EmitSystem(system);
  body += InNamespace(file, absl::Substitute("$0\nextern $1const ::eventbus::Schema $2;\n", own,
                                             parameters.ExportPrefix(), file.schema_name));
  // The hash tells "a/b.proto" from "a_b.proto", and one package's "events.proto" from another's.
  const std::string guard = absl::AsciiStrToUpper(
      absl::StrCat("EVENTBUS_GENERATED_", absl::Hex(IdOf(file.cpp_namespace + "/" + file.path))));
  return absl::Substitute(R"($0#ifndef $1
#define $1

#include "eventbus/version.h"

#if EVENTBUS_GENERATED_CODE_VERSION != $2
#error "This header is for eventbus $3.$4. Generate it again with the matching protoc-gen-eventbus."
#endif
$5$6
#endif  // $1
)",
                          Banner(file), guard, EVENTBUS_GENERATED_CODE_VERSION,
                          EVENTBUS_VERSION_MAJOR, EVENTBUS_VERSION_MINOR,
                          Includes(output, parameters).Emit(), Shielded(output, body));
}

}  // namespace eventbus::codegen
