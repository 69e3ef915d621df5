#include "codegen/emit_event.h"

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/substitute.h"
#include "codegen/containment.h"
#include "codegen/cpp_text.h"
#include "codegen/cpp_types.h"
#include "codegen/emit_members.h"
#include "codegen/names.h"

namespace eventbus::codegen {
namespace {

std::string Traits(const Message& message) {
  constexpr const char* kKinds[] = {"kTrigger", "kNotification", "kCollector"};
  constexpr const char* kScopes[] = {"kAny", "kTargeted", "kGlobal"};
  constexpr const char* kRoutes[] = {"kLocal", "kToServer", "kToOwner", "kToClients"};
  const EventOptions& event = *message.event;
  std::vector<std::string> traits = {
      ".id = " + HexLiteral(IdOf(message.full_name)), ".layout = " + LayoutOf(message),
      absl::StrCat(".kind = ::eventbus::Kind::", kKinds[static_cast<int>(*event.kind)]),
      absl::StrCat(".scope = ::eventbus::Scope::", kScopes[static_cast<int>(event.scope)])};
  if (event.route != Route::kLocal) {
    traits.push_back(
        absl::StrCat(".route = ::eventbus::Route::", kRoutes[static_cast<int>(event.route)]));
  }
  if (event.consumable) traits.emplace_back(".consumable = true");
  if (event.bubbles) traits.emplace_back(".bubbles = true");
  if (event.unreliable) traits.emplace_back(".unreliable = true");
  return absl::StrCat("  static constexpr ::eventbus::EventTraits kTraits{\n      ",
                      absl::StrJoin(traits, ",\n      "), "};\n");
}

std::string ModifiersType(const Field& field) {
  return absl::StrCat("::eventbus::Modifiers<", ValueTypeOf(field), ">");
}

// The arguments that construct a field's Modifiers.
std::string ModifiersArguments(const Field& field, const std::string& base) {
  const auto limit = [&](std::optional<double> value, const char* none) {
    if (!value) return absl::StrCat(ModifiersType(field), "::", none);
    if (field.type <= ValueType::kFloat) return Literal(*value, field.type);
    return *value < 0x1p63 ? Literal(static_cast<std::int64_t>(*value), field.type)
                           : Literal(static_cast<std::uint64_t>(*value), field.type);
  };
  const FieldOptions& options = field.options;
  if (!options.min && !options.max) return base;
  return absl::StrCat(base.empty() ? "0" : base, ", ", limit(options.min, "kLowest"),
                      options.max ? ", " + limit(options.max, "kHighest") : "");
}

// The base lives in the base class, and a number with modifiers in its Modifiers.
std::string StoredStruct(const Message& event) {
  if (!HasOwnStorage(event)) return "";
  std::string members;
  for (const Field& field : event.fields) {
    if (field.options.modifiers) {
      const std::string initial = DefaultOf(field);
      absl::SubstituteAndAppend(&members, "  $0 $1{$2};\n", ModifiersType(field), field.cpp_name,
                                ModifiersArguments(field, initial.empty() ? "0" : initial));
    } else if (!field.options.base) {
      members += EmitMember(event, field);
    }
  }
  return absl::Substitute("\nstruct $0 {\n$1};\n", StoredName(event), members);
}

std::string Initializers(const Message& event, bool moving) {
  if (!HasOwnStorage(event)) return moving ? "fields_(std::move(fields))" : "fields_(fields)";
  std::string base;
  std::vector<std::string> members;
  for (const Field& field : event.fields) {
    if (field.case_index > 1) continue;
    std::string value = "fields." + MemberNameOf(field);
    if (moving && (field.oneof || OwnsMemory(field)))
      value = absl::StrCat("std::move(", value, ")");
    if (field.options.base) {
      base = absl::Substitute("$0($1),\n        ", QualifiedName(*field.message), value);
    } else if (field.options.modifiers) {
      members.push_back(
          absl::StrCat(ModifiersType(field), "(", ModifiersArguments(field, value), ")"));
    } else {
      members.push_back(value);
    }
  }
  return absl::StrCat(base, "fields_{", absl::StrJoin(members, ",\n                "), "}");
}

std::string Constructors(const Message& event) {
  std::string code = absl::Substitute(
      "  $0() = default;\n"
      "  explicit $0(::eventbus::detail::NoFields) {}\n",
      event.cpp_name);
  const auto add = [&](absl::string_view parameter, bool moving) {
    absl::SubstituteAndAppend(&code, "  explicit $0($1 fields)$2: $3 {}\n", event.cpp_name,
                              parameter, HasOwnStorage(event) ? "\n      " : " ",
                              Initializers(event, moving));
  };
  add("const Fields&", /*moving=*/false);
  if (event.owns_memory) add("Fields&&", /*moving=*/true);
  return code;
}

// A pair of accessors, of which only a collector's listeners get the second.
std::string References(const Message& event, absl::string_view type, absl::string_view name,
                       absl::string_view value) {
  std::string code = absl::Substitute("  const $0& $1() const { return $2; }\n", type, name, value);
  if (event.is_collector()) {
    absl::SubstituteAndAppend(&code, "  $0& $1() { return $2; }\n", type, name, value);
  }
  return code;
}

std::string Accessors(const Message& event) {
  std::string code;
  for (const Field& field : event.fields) {
    if (field.case_index == 1) code += EmitOneofReader(*field.oneof);
    code += Comment(field.comment, "  ");
    if (field.options.base) {
      code += References(event, QualifiedName(*field.message), field.cpp_name, "*this");
    } else if (field.options.modifiers) {
      code += References(event, ModifiersType(field), field.cpp_name, "fields_." + field.cpp_name);
    } else {
      code += EmitReaders(event, field, "fields_.");
    }
    if (field.options.is_mutable) code += EmitWriters(event, field, "fields_.");
  }
  return code;
}

}  // namespace

std::string EmitEvent(const Message& event, const Parameters& parameters) {
  const std::string helpers =
      absl::Substitute("::eventbus::Event<$0, $1>", event.cpp_name, StructName(event));
  std::string bases = "public " + helpers;
  std::string inherited;
  if (const Message* base = event.base()) {
    bases = absl::StrCat("public ", QualifiedName(*base), ", ", bases);
    inherited = absl::Substitute(
        "  using Fields = $0;\n  using $1::Send;\n  using $1::Post;\n  using $1::Subscribe;\n",
        QualifiedStruct(event),
        absl::Substitute("::eventbus::Event<$0, Fields>", QualifiedName(event)));
  } else if (event.is_collector()) {
    bases += ", public ::eventbus::Outcome";
  }
  const std::string tables = absl::Substitute("$0  static $1const ::eventbus::EventType kType;\n",
                                              Traits(event), parameters.ExportPrefix());
  return absl::Substitute(
      R"($0
$1class $2$3 : $4 {
 public:
$5
 private:
  static const ::eventbus::EventFields kFields;
  $6 fields_{};
};
)",
      StoredStruct(event), Comment(event.comment), event.is_collector() ? "[[nodiscard]] " : "",
      event.cpp_name, bases,
      Paragraphs({inherited + EmitAliases(event), tables, Constructors(event), Accessors(event)}),
      Qualify(*event.file, StoredName(event)));
}

}  // namespace eventbus::codegen
