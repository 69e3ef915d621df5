#include "codegen/names.h"

#include <initializer_list>
#include <map>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "codegen/containment.h"
#include "codegen/cpp_text.h"
#include "codegen/identifiers.h"

namespace eventbus::codegen {
namespace {

bool IsAnyOf(absl::string_view name, std::initializer_list<absl::string_view> names) {
  return absl::c_linear_search(names, name);
}

// The names in one C++ scope, and the declaration that each came from.
class NameTable {
 public:
  explicit NameTable(Errors& errors) : errors_(errors) {}

  void Claim(const std::string& name, const Declaration& claimant) {
    if (absl::StartsWith(name, "__")) {
      errors_.Add(claimant, "begins with two underscores, as only the compiler's names may",
                  "Rename it");
    }
    const auto [entry, is_new] = owners_.try_emplace(name, &claimant);
    if (is_new) return;
    errors_.Add(claimant,
                absl::StrCat("and ", entry->second->full_name, " (",
                             ToString(entry->second->location), ") both need the C++ name ", name),
                "Rename one of them");
  }

 private:
  Errors& errors_;
  absl::flat_hash_map<std::string, const Declaration*> owners_;
};

// A name table for each namespace, in which the namespaces below it have their names.
class Namespaces {
 public:
  explicit Namespaces(Errors& errors) : errors_(errors) {}

  NameTable& Open(const File& file) {
    std::string path;
    NameTable* names = &tables_.try_emplace(path, errors_).first->second;
    for (const absl::string_view part :
         absl::StrSplit(file.cpp_namespace, "::", absl::SkipEmpty())) {
      absl::StrAppend(&path, "::", part);
      const auto [entry, is_new] = tables_.try_emplace(path, errors_);
      if (is_new) names->Claim(std::string(part), Describe("namespace", file));
      names = &entry->second;
    }
    return *names;
  }

  // Stands in for something that the file has without declaring it.
  const Declaration& Describe(absl::string_view thing, const File& file) {
    Declaration& implied = implied_.emplace_back();
    implied.full_name = absl::StrCat("the ", thing, " of ", file.path);
    implied.location = file.package_location;
    return implied;
  }

 private:
  Errors& errors_;
  std::map<std::string, NameTable> tables_;
  std::deque<Declaration> implied_;
};

// Whether a type or a namespace of this name would hide a name that generated code mentions.
bool HidesNamespace(absl::string_view name) {
  return IsAnyOf(name, {"std", "PrintTo", kInlineNamespace});
}

// What a model's class inherits or declares, apart from its fields.
bool IsModelMember(absl::string_view name) {
  return IsAnyOf(name, {"bus", "entity", "key", "removed", "Get", "Snapshot", "Assign", "Subscribe",
                        "Fields", "kTraits", "kFieldTraits", "kFieldCount", "fields_", "Set",
                        "SetOneof", "SetInTurn", "Absorbs"});
}

bool IsReservedMember(const Message& owner, absl::string_view name) {
  if (owner.external) return false;
  if (IsAnyOf(name, {owner.cpp_name, StructName(owner), "kType"})) return true;
  if (owner.is_model) return IsModelMember(name) || name == StoredName(owner);
  if (!owner.event) return false;
  return IsAnyOf(name, {"Fields", "Stored", "Send", "Post", "Subscribe", "kTraits", "kFields",
                        "fields_", StoredName(owner)}) ||
         (owner.is_collector() && IsAnyOf(name, {"consumed", "refused", "Consumed", "Refused"}));
}

std::string MemberName(const Message& owner, absl::string_view name, bool reserved = false) {
  const std::string escaped = Escape(name, reserved || IsReservedMember(owner, name));
  // In `message class { int32 class = 1; }` the message has already taken class_.
  return IsReservedMember(owner, escaped) ? escaped + "_" : escaped;
}

std::string NamespaceOf(const File& file, Errors& errors) {
  if (file.well_known) return kWellKnownNamespace;
  const std::string written = file.namespace_option.value_or(file.package);
  if (written.empty()) return "";
  const Location& where = file.namespace_option ? file.namespace_location : file.package_location;
  std::vector<std::string> parts =
      absl::StrSplit(absl::StripPrefix(written, "::"), file.namespace_option ? "::" : ".");
  for (std::string& part : parts) {
    if (!IsIdentifier(part)) {
      errors.Add(where, absl::StrCat(StringLiteral(written), " cannot be a C++ namespace"),
                 "Set (eventbus.file).cpp_namespace to one such as \"game::events\"");
    }
    part = Escape(part, HidesNamespace(part) || (&part == parts.data() && IsGlobalName(part)));
  }
  std::string name = absl::StrJoin(parts, "::");
  if (IsAnyOf(name, {"eventbus", "eventbus::detail", kWellKnownNamespace}) && file.has_types() &&
      !absl::StartsWith(file.path, "eventbus/")) {
    errors.Add(where, absl::StrCat("The namespace ", name, " belongs to the library"),
               "Choose another package, or set (eventbus.file).cpp_namespace");
  }
  return name;
}

// The type's parent is already named.
void NameType(Type& type, bool reserved = false) {
  if (type.parent != nullptr) {
    type.alias = MemberName(*type.parent, type.name, HidesNamespace(type.name));
    type.stem = absl::StrCat(type.parent->stem, "_", type.alias);
    type.cpp_name = Escape(type.stem);
    return;
  }
  const bool is_global = type.file->cpp_namespace.empty();
  type.stem = type.name;
  type.cpp_name =
      Escape(type.name, reserved || HidesNamespace(type.name) ||
                            IsAnyOf(type.name, {"Fields", "Send", "Post", "Subscribe", "kType",
                                                "kTraits", "kFields", "fields_"}) ||
                            (is_global && (IsGlobalName(type.name) || type.name == "eventbus")));
}

void NameValues(Enum& type, Errors& errors) {
  NameTable names(errors);
  for (Enumerator& value : type.values) {
    value.cpp_name = Escape(value.name);
    names.Claim(value.cpp_name, value);
  }
  for (Enumerator& value : type.values) {
    const std::string alias = value.name + "_";
    const auto has_it = [&](const Enumerator& other) { return other.cpp_name == alias; };
    if (IsPlatformMacro(value.name) && absl::c_none_of(type.values, has_it)) value.alias = alias;
  }
}

// As in HealthChanged. A name such as _2d leaves a digit in front.
std::string DerivedName(const Field& field, absl::string_view suffix) {
  const std::string name = absl::StrCat(CamelCase(field.name), suffix);
  return IsIdentifier(name) ? name : "_" + name;
}

void NameMembers(Message& message) {
  for (Field& field : message.fields) field.cpp_name = MemberName(message, field.name);
  for (Oneof& oneof : message.oneofs) oneof.cpp_name = MemberName(message, oneof.name);
  if (!message.is_model) return;
  for (Field& field : message.fields) {
    const std::string name = field.options.event_name.value_or(DerivedName(field, "Changed"));
    field.event_name = MemberName(message, name, HidesNamespace(name));
  }
}

void ClaimAccessors(const Message& message, bool inherited, NameTable& names) {
  for (const Oneof& oneof : message.oneofs) names.Claim(oneof.cpp_name, oneof);
  for (const Field& field : message.fields) {
    // Each event of a chain may call its base `base`: the nearest one hides nothing of use.
    if (inherited && field.options.base) continue;
    names.Claim(field.cpp_name, field);
    const bool has_presence =
        field.oneof || (message.is_class() && field.shape == Shape::kOptional);
    if (has_presence) names.Claim(HasName(field), field);
    if (field.oneof) names.Claim(CaseName(field), field);
    if (field.options.is_mutable) names.Claim(WriterName(field), field);
    const bool has_setter = message.is_model && !field.holds_models();
    if (has_setter) names.Claim(SetterName(field), field);
    if ((field.options.is_mutable || has_setter) && has_presence)
      names.Claim(ClearName(field), field);
    if (message.is_model) names.Claim(field.event_name, field);
  }
}

void ClaimMembers(const Message& message, Errors& errors) {
  NameTable names(errors);
  for (const Message* base : BasesOf(message)) {
    if (base != &message) ClaimAccessors(*base, /*inherited=*/true, names);
  }
  if (!message.external) names.Claim(message.cpp_name, message);
  for (const Enum* nested : message.nested_enums) names.Claim(nested->alias, *nested);
  for (const Message* nested : message.nested_messages) names.Claim(nested->alias, *nested);
  ClaimAccessors(message, /*inherited=*/false, names);
}

void ClaimTypes(const File& file, NameTable& names, Errors& errors) {
  for (const Enum& type : file.enums) {
    names.Claim(type.cpp_name, type);
    names.Claim(TableName(type), type);
  }
  for (const Message& message : file.messages) {
    if (message.group != nullptr) continue;
    names.Claim(message.cpp_name, message);
    if (message.external) names.Claim(TableName(message), message);
    if (message.is_class()) names.Claim(StructName(message), message);
    if (message.is_model || (message.event && HasOwnStorage(message))) {
      names.Claim(StoredName(message), message);
    }
    ClaimMembers(message, errors);
  }
  for (const System& system : file.systems) {
    names.Claim(system.cpp_name, system);
    NameTable methods(errors);
    for (const Listener& listener : system.listeners) methods.Claim(listener.cpp_name, listener);
  }
}

void NameFile(File& file, Errors& errors) {
  file.cpp_namespace = NamespaceOf(file, errors);
  const std::string base_name = file.path.substr(file.path.rfind('/') + 1);
  file.schema_name = absl::StrCat("k", CamelCase(absl::StripSuffix(base_name, ".proto")), "Schema");
  for (Message& message : file.messages) {
    NameType(message, message.is_model && IsModelMember(message.name));
    NameMembers(message);
  }
  for (Enum& type : file.enums) {
    NameType(type);
    NameValues(type, errors);
  }
  for (System& system : file.systems) {
    NameType(system, system.name == "Connect");
    for (Listener& listener : system.listeners) listener.cpp_name = Escape(listener.name);
  }
}

}  // namespace

void AssignNames(Files& files, Errors& errors) {
  for (File& file : files) NameFile(file, errors);

  Namespaces namespaces(errors);
  for (const File& file : files) {
    NameTable& names = namespaces.Open(file);
    if (!file.well_known)
      names.Claim(file.schema_name, namespaces.Describe("dispatch table", file));
    ClaimTypes(file, names, errors);
  }
}

std::string StructName(const Message& message) {
  return message.is_class() ? message.stem + "_Fields" : message.cpp_name;
}

std::string StoredName(const Message& message) {
  return message.is_model || HasOwnStorage(message) ? message.stem + "_Stored"
                                                    : StructName(message);
}

std::string TableName(const Type& type) { return type.stem + "_kType"; }
std::string CaseName(const Field& field) { return DerivedName(field, "Case"); }
std::string HasName(const Field& field) { return "has_" + field.cpp_name; }
std::string ClearName(const Field& field) { return "clear_" + field.cpp_name; }

std::string SetterName(const Field& field) { return "set_" + field.cpp_name; }

std::string WriterName(const Field& field) {
  return IsWrittenInPlace(field) ? "mutable_" + field.cpp_name : SetterName(field);
}

std::string Qualify(const File& file, absl::string_view name) {
  return absl::StrCat("::", file.cpp_namespace.empty() ? kInlineNamespace : file.cpp_namespace,
                      "::", name);
}

bool IsWrittenInPlace(const Field& field) { return field.is_collection() || field.message; }

bool HasOwnStorage(const Message& event) {
  return absl::c_any_of(event.fields, [](const Field& field) {
    return field.options.base || field.options.modifiers;
  });
}

}  // namespace eventbus::codegen
