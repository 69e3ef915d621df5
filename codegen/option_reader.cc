#include "codegen/option_reader.h"

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "codegen/descriptors.h"
#include "google/protobuf/descriptor.pb.h"
#include "google/protobuf/unknown_field_set.h"

namespace eventbus::codegen {
namespace {

namespace pb = google::protobuf;

// One option's value, whose fields are read by name.
class Values {
 public:
  explicit Values(const pb::Message& message) : message_(message) {}

  bool Flag(const char* name) const { return Get(name, &pb::Reflection::GetBool).value_or(false); }
  std::optional<int> Integer(const char* name) const {
    return Get(name, &pb::Reflection::GetInt32);
  }
  std::optional<double> Real(const char* name) const {
    return Get(name, &pb::Reflection::GetDouble);
  }
  std::optional<std::string> Text(const char* name) const {
    return Get(name, &pb::Reflection::GetString);
  }
  std::vector<std::string> Texts(const char* name) const {
    const pb::Reflection& reflection = *message_.GetReflection();
    const pb::FieldDescriptor* field = message_.GetDescriptor()->FindFieldByName(name);
    std::vector<std::string> texts;
    for (int i = 0; field != nullptr && i < reflection.FieldSize(message_, field); ++i) {
      texts.push_back(reflection.GetRepeatedString(message_, field, i));
    }
    return texts;
  }

  // `choices` are the meanings of the enum's numbers, from 1.
  template <class T>
  std::optional<T> Choice(const char* name, std::initializer_list<T> choices) const {
    const int number = Get(name, &pb::Reflection::GetEnumValue).value_or(0);
    if (number < 1 || number > std::ssize(choices)) return std::nullopt;
    return choices.begin()[number - 1];
  }

 private:
  template <class T>
  using Getter = T (pb::Reflection::*)(const pb::Message&, const pb::FieldDescriptor*) const;

  template <class T>
  std::optional<T> Get(const char* name, Getter<T> get) const {
    const pb::Reflection& reflection = *message_.GetReflection();
    const pb::FieldDescriptor* field = message_.GetDescriptor()->FindFieldByName(name);
    if (field == nullptr || !reflection.HasField(message_, field)) return std::nullopt;
    return (reflection.*get)(message_, field);
  }

  const pb::Message& message_;
};

EventOptions ToEventOptions(const Values& values) {
  const auto kind = values.Choice("kind", {Kind::kTrigger, Kind::kNotification, Kind::kCollector});
  return {.kind = kind,
          .scope = values.Choice("scope", {Scope::kAny, Scope::kTargeted, Scope::kGlobal})
                       .value_or(kind == Kind::kCollector ? Scope::kTargeted : Scope::kAny),
          .route = values.Choice("route", {Route::kToServer, Route::kToOwner, Route::kToClients})
                       .value_or(Route::kLocal),
          .consumable = values.Flag("consumable"),
          .bubbles = values.Flag("bubbles"),
          .unreliable = values.Flag("unreliable"),
          .no_lint = values.Flag("no_lint")};
}

template <class Scope>
void AddExtensions(const Scope& scope, std::vector<const pb::FieldDescriptor*>& extensions) {
  for (int i = 0; i < scope.extension_count(); ++i) extensions.push_back(scope.extension(i));
  if constexpr (std::is_same_v<Scope, pb::FileDescriptor>) {
    for (int i = 0; i < scope.message_type_count(); ++i) {
      AddExtensions(*scope.message_type(i), extensions);
    }
  } else {
    for (int i = 0; i < scope.nested_type_count(); ++i) {
      AddExtensions(*scope.nested_type(i), extensions);
    }
  }
}

}  // namespace

OptionReader::OptionReader(const pb::FileDescriptor& file, Errors& errors) : errors_(errors) {
  for (const pb::FileDescriptor* visible : VisibleFiles(file)) {
    AddExtensions(*visible, visible_extensions_);
  }
}

void OptionReader::Read(const pb::FileDescriptor& descriptor, File& file) {
  if (const auto found = Find(descriptor.options(), "eventbus.file", file.namespace_location)) {
    file.namespace_option = Values(*found).Text("cpp_namespace");
  }
}

void OptionReader::Read(const pb::Descriptor& descriptor, Message& message) {
  if (const auto found = Find(descriptor.options(), "eventbus.event", message.location)) {
    message.event = ToEventOptions(Values(*found));
  }
  if (const auto found = Find(descriptor.options(), "eventbus.type", message.location)) {
    const Values values(*found);
    message.external = {.cpp_type = values.Text("cpp_type").value_or(""),
                        .cpp_include = values.Text("cpp_include").value_or("")};
  }
  message.is_model = Find(descriptor.options(), "eventbus.model", message.location) != nullptr;
}

void OptionReader::Read(const pb::FieldDescriptor& descriptor, Field& field) {
  const auto found = Find(descriptor.options(), "eventbus.field", field.location);
  if (found == nullptr) return;
  const Values values(*found);
  field.options = {.is_mutable = values.Flag("mutable"),
                   .modifiers = values.Flag("modifiers"),
                   .min = values.Real("min"),
                   .max = values.Real("max"),
                   .base = values.Flag("base"),
                   .event = values.Flag("event"),
                   .bubbles = values.Flag("bubbles"),
                   .event_name = values.Text("event_name")};
}

std::optional<std::vector<std::string>> OptionReader::ReadSends(
    const pb::ServiceDescriptor& descriptor, const Location& where) {
  const auto found = Find(descriptor.options(), "eventbus.system", where);
  if (found == nullptr) return std::nullopt;
  return Values(*found).Texts("sends");
}

std::optional<ListenerOptions> OptionReader::ReadListener(const pb::MethodDescriptor& descriptor,
                                                          const Location& where) {
  const auto found = Find(descriptor.options(), "eventbus.listener", where);
  if (found == nullptr) return std::nullopt;
  const Values values(*found);
  return ListenerOptions{
      .event = values.Text("event").value_or(""),
      .priority = values.Choice("priority", {kCritical, kHigh, kNormal, kLow, kTrivial}),
      .custom_priority = values.Integer("custom_priority"),
      .with = values.Texts("with"),
      .once = values.Flag("once"),
      .immediate = values.Flag("immediate"),
      .force = values.Flag("force")};
}

std::unique_ptr<pb::Message> OptionReader::Find(const pb::Message& options, const std::string& name,
                                                const Location& where) {
  const auto found = std::ranges::find_if(
      visible_extensions_, [&](const auto* extension) { return extension->full_name() == name; });
  if (found == visible_extensions_.end() || (*found)->message_type() == nullptr) return nullptr;
  const pb::FieldDescriptor& ours = **found;

  // An option that is set in several statements comes in several pieces, which merge.
  std::optional<std::string> bytes;
  const pb::UnknownFieldSet& unknown = options.GetReflection()->GetUnknownFields(options);
  for (int i = 0; i < unknown.field_count(); ++i) {
    const pb::UnknownField& piece = unknown.field(i);
    if (piece.number() == ours.number() && piece.type() == piece.TYPE_LENGTH_DELIMITED) {
      bytes = bytes.value_or("").append(piece.length_delimited());
    }
  }
  if (!bytes) return nullptr;

  for (const pb::FieldDescriptor* other : visible_extensions_) {
    if (other != &ours && other->number() == ours.number() &&
        other->containing_type() == ours.containing_type()) {
      errors_.Add(where,
                  absl::StrCat("The options (", name, ") and (", other->full_name(),
                               ") both have the number ", ours.number(), ", so this may be either"),
                  "Import only one of them in this file");
      return nullptr;
    }
  }
  std::unique_ptr<pb::Message> value(factory_.GetPrototype(ours.message_type())->New());
  return value->ParseFromString(*bytes) ? std::move(value) : nullptr;
}

}  // namespace eventbus::codegen
