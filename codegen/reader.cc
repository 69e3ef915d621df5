#include "codegen/reader.h"

#include <cmath>
#include <cstdint>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "codegen/descriptors.h"
#include "codegen/option_reader.h"
#include "codegen/system_reader.h"
#include "google/protobuf/descriptor.pb.h"

namespace eventbus::codegen {
namespace {

namespace pb = google::protobuf;
using PbField = pb::FieldDescriptor;

bool IsOptionsFile(const pb::FileDescriptor& file) {
  return file.package() == "eventbus" && file.FindMessageTypeByName("EntityRef") != nullptr;
}

// Of the first statement that sets this field of FileDescriptorProto, or else the file's start.
Location LocateInFile(const pb::FileDescriptor& file, int field_number) {
  pb::SourceLocation source{};
  return file.GetSourceLocation({field_number}, &source) ? ToLocation(file, source)
                                                         : Location{std::string(file.name())};
}

ValueType TypeOf(const PbField& field) {
  // clang-format off
  switch (field.type()) {
    case PbField::TYPE_DOUBLE:   return ValueType::kDouble;
    case PbField::TYPE_FLOAT:    return ValueType::kFloat;
    case PbField::TYPE_INT32:    return ValueType::kInt32;
    case PbField::TYPE_SINT32:   return ValueType::kSint32;
    case PbField::TYPE_SFIXED32: return ValueType::kSfixed32;
    case PbField::TYPE_INT64:    return ValueType::kInt64;
    case PbField::TYPE_SINT64:   return ValueType::kSint64;
    case PbField::TYPE_SFIXED64: return ValueType::kSfixed64;
    case PbField::TYPE_UINT32:   return ValueType::kUint32;
    case PbField::TYPE_FIXED32:  return ValueType::kFixed32;
    case PbField::TYPE_UINT64:   return ValueType::kUint64;
    case PbField::TYPE_FIXED64:  return ValueType::kFixed64;
    case PbField::TYPE_BOOL:     return ValueType::kBool;
    case PbField::TYPE_STRING:   return ValueType::kString;
    case PbField::TYPE_BYTES:    return ValueType::kBytes;
    case PbField::TYPE_ENUM:     return ValueType::kEnum;
    case PbField::TYPE_GROUP:
    case PbField::TYPE_MESSAGE:  break;
  }
  // clang-format on
  return field.message_type()->full_name() == "eventbus.EntityRef" ? ValueType::kEntity
                                                                   : ValueType::kMessage;
}

template <class T>
Constant UnlessZero(const T& value) {
  if constexpr (std::is_floating_point_v<T>) {
    if (std::signbit(value)) return value;
  }
  return value == T{} ? Constant() : value;
}

Constant DefaultOf(const PbField& field) {
  // clang-format off
  switch (field.cpp_type()) {
    case PbField::CPPTYPE_INT32:   return UnlessZero<std::int64_t>(field.default_value_int32());
    case PbField::CPPTYPE_INT64:   return UnlessZero<std::int64_t>(field.default_value_int64());
    case PbField::CPPTYPE_UINT32:  return UnlessZero<std::uint64_t>(field.default_value_uint32());
    case PbField::CPPTYPE_UINT64:  return UnlessZero<std::uint64_t>(field.default_value_uint64());
    case PbField::CPPTYPE_BOOL:    return UnlessZero<std::uint64_t>(field.default_value_bool());
    case PbField::CPPTYPE_FLOAT:   return UnlessZero<double>(field.default_value_float());
    case PbField::CPPTYPE_DOUBLE:  return UnlessZero<double>(field.default_value_double());
    case PbField::CPPTYPE_STRING:  return UnlessZero(std::string(field.default_value_string()));
    case PbField::CPPTYPE_ENUM:
      return UnlessZero<std::int64_t>(field.default_value_enum()->number());
    case PbField::CPPTYPE_MESSAGE: break;
  }
  // clang-format on
  return {};
}

// protobuf gives every message field presence, but in proto3 only one that asks for it gets any.
Presence PresenceOf(const PbField& field, bool proto3) {
  if (field.is_required()) return Presence::kRequired;
  const bool present = proto3 ? field.containing_oneof() != nullptr : field.has_presence();
  return present ? Presence::kExplicit : Presence::kImplicit;
}

Shape ShapeOf(const PbField& descriptor, const Field& field, const Message& owner) {
  if (descriptor.is_map()) return Shape::kMap;
  if (descriptor.is_repeated()) return Shape::kList;
  if (field.oneof != nullptr) return Shape::kOptional;
  const bool always_there = field.options.modifiers || field.options.base || owner.external;
  return field.presence == Presence::kExplicit && !always_there ? Shape::kOptional : Shape::kValue;
}

class Reader {
 public:
  Reader(Files& files, Errors& errors) : files_(files), errors_(errors) {}

  const File& Read(const pb::FileDescriptor& descriptor) {
    if (const auto found = read_.find(&descriptor); found != read_.end()) return *found->second;
    File& file = files_.emplace_back();
    read_[&descriptor] = &file;
    file.path = std::string(descriptor.name());
    file.package = std::string(descriptor.package());
    file.package_location = LocateInFile(descriptor, pb::FileDescriptorProto::kPackageFieldNumber);
    file.namespace_location =
        LocateInFile(descriptor, pb::FileDescriptorProto::kOptionsFieldNumber);
    file.well_known = absl::StartsWith(file.path, "google/protobuf/");
    if (IsOptionsFile(descriptor)) {
      ReadBuiltInEvents(descriptor, file);
    } else {
      ReadContents(descriptor, file);
    }
    return file;
  }

 private:
  // The file being read.
  struct Source {
    const pb::FileDescriptor& descriptor;
    File& file;
    OptionReader options;
    bool proto3 = false;
    std::vector<const pb::Descriptor*> messages{};
  };

  void ReadContents(const pb::FileDescriptor& descriptor, File& file) {
    pb::FileDescriptorProto proto;
    descriptor.CopyTo(&proto);
    Source source{descriptor, file, OptionReader(descriptor, errors_), proto.syntax() == "proto3"};
    source.options.Read(descriptor, file);
    for (int i = 0; i < descriptor.enum_type_count(); ++i) {
      DeclareEnum(*descriptor.enum_type(i), nullptr, source);
    }
    for (int i = 0; i < descriptor.message_type_count(); ++i) {
      DeclareMessage(*descriptor.message_type(i), nullptr, source);
    }
    for (const pb::Descriptor* message : source.messages) {
      ReadFields(*message, source);
      RefuseExtensionsOfClasses(*message);
    }
    RefuseExtensionsOfClasses(descriptor);
    const auto find = [this](const pb::Descriptor& type) {
      const Message* message = Find(type, messages_);
      return message != nullptr ? message : Find(type, built_in_events_);
    };
    ReadSystems(descriptor, source.options, find, file, errors_);
    for (int i = 0; i < descriptor.public_dependency_count(); ++i) {
      file.public_imports.push_back(&Read(*descriptor.public_dependency(i)));
    }
  }

  void ReadBuiltInEvents(const pb::FileDescriptor& descriptor, File& file) {
    const pb::Descriptor* holder = descriptor.FindMessageTypeByName("BuiltIn");
    OptionReader options(descriptor, errors_);
    for (int i = 0; holder != nullptr && i < holder->nested_type_count(); ++i) {
      Message& event = file.built_in_events.emplace_back();
      built_in_events_[holder->nested_type(i)] = &event;
      Declare(*holder->nested_type(i), descriptor, event);
      options.Read(*holder->nested_type(i), event);
      event.full_name = "eventbus." + event.name;
      event.file = &file;
      event.built_in = true;
    }
  }

  void DeclareEnum(const pb::EnumDescriptor& descriptor, Message* parent, Source& source) {
    Enum& declared = source.file.enums.emplace_back();
    enums_[&descriptor] = &declared;
    Declare(descriptor, source.descriptor, declared);
    declared.file = &source.file;
    declared.parent = parent;
    if (parent != nullptr) parent->nested_enums.push_back(&declared);
    for (int i = 0; i < descriptor.value_count(); ++i) {
      Enumerator& value = declared.values.emplace_back();
      Declare(*descriptor.value(i), source.descriptor, value);
      value.number = descriptor.value(i)->number();
    }
  }

  void DeclareMessage(const pb::Descriptor& descriptor, Message* parent, Source& source) {
    if (descriptor.options().map_entry()) return;
    Message& message = source.file.messages.emplace_back();
    messages_[&descriptor] = &message;
    source.messages.push_back(&descriptor);
    Declare(descriptor, source.descriptor, message);
    message.file = &source.file;
    message.parent = parent;
    if (parent != nullptr) parent->nested_messages.push_back(&message);
    source.options.Read(descriptor, message);
    for (int i = 0; i < descriptor.enum_type_count(); ++i) {
      DeclareEnum(*descriptor.enum_type(i), &message, source);
    }
    for (int i = 0; i < descriptor.nested_type_count(); ++i) {
      DeclareMessage(*descriptor.nested_type(i), &message, source);
    }
  }

  void ReadFields(const pb::Descriptor& descriptor, Source& source) {
    Message& message = *messages_.at(&descriptor);
    for (int i = 0; i < descriptor.real_oneof_decl_count(); ++i) {
      Declare(*descriptor.oneof_decl(i), source.descriptor, message.oneofs.emplace_back());
    }
    for (int i = 0; i < descriptor.field_count(); ++i) {
      message.fields.push_back(ReadField(*descriptor.field(i), message, source));
    }
  }

  Field ReadField(const PbField& descriptor, const Message& owner, Source& source) {
    Field field;
    Declare(descriptor, source.descriptor, field);
    source.options.Read(descriptor, field);
    field.number = descriptor.number();
    field.packed = descriptor.is_packed();
    field.is_group = descriptor.type() == PbField::TYPE_GROUP;
    field.presence = PresenceOf(descriptor, source.proto3);
    if (const pb::OneofDescriptor* oneof = descriptor.real_containing_oneof()) {
      field.oneof = &owner.oneofs[oneof->index()];
      field.case_index = descriptor.index_in_oneof() + 1;
    }
    field.shape = ShapeOf(descriptor, field, owner);
    if (!descriptor.is_repeated()) field.default_value = DefaultOf(descriptor);
    if (descriptor.is_map()) field.key_type = TypeOf(*descriptor.message_type()->map_key());
    ReadType(descriptor.is_map() ? *descriptor.message_type()->map_value() : descriptor, field);
    return field;
  }

  void ReadType(const PbField& value, Field& field) {
    field.type = TypeOf(value);
    if (field.type == ValueType::kMessage) field.message = Find(*value.message_type(), messages_);
    if (field.type == ValueType::kEnum) field.enumeration = Find(*value.enum_type(), enums_);
    const bool is_declared = field.type == ValueType::kMessage || field.type == ValueType::kEnum;
    if (is_declared && field.message == nullptr && field.enumeration == nullptr) {
      errors_.Add(field, "has the type of an eventbus option, which has no C++ form",
                  "Declare a type of your own");
    }
  }

  template <class Scope>
  void RefuseExtensionsOfClasses(const Scope& scope) {
    for (int i = 0; i < scope.extension_count(); ++i) {
      const PbField& extension = *scope.extension(i);
      const pb::Descriptor& target = *extension.containing_type();
      Message extended;
      Errors reported_with_its_own_file;
      OptionReader(*target.file(), reported_with_its_own_file).Read(target, extended);
      if (!extended.is_class()) continue;
      Declaration declaration;
      Declare(extension, *extension.file(), declaration);
      errors_.Add(declaration,
                  absl::StrCat("extends the ", extended.event ? "event " : "model ",
                               target.full_name(), ", whose class is fixed"),
                  extended.event
                      ? "Move the field into the event, or derive a new event with `base`"
                      : "Move the field into the model");
    }
  }

  // Null for the types of the options file.
  template <class Descriptor, class T>
  T* Find(const Descriptor& type, const absl::flat_hash_map<const Descriptor*, T*>& declared) {
    Read(*type.file());
    const auto found = declared.find(&type);
    return found == declared.end() ? nullptr : found->second;
  }

  Files& files_;
  Errors& errors_;
  absl::flat_hash_map<const pb::FileDescriptor*, const File*> read_;
  absl::flat_hash_map<const pb::Descriptor*, Message*> messages_;
  absl::flat_hash_map<const pb::Descriptor*, Message*> built_in_events_;
  absl::flat_hash_map<const pb::EnumDescriptor*, Enum*> enums_;
};

}  // namespace

std::vector<const File*> ReadFiles(const std::vector<const pb::FileDescriptor*>& requested,
                                   Files& files, Errors& errors) {
  Reader reader(files, errors);
  std::vector<const File*> read;
  read.reserve(requested.size());
  for (const pb::FileDescriptor* descriptor : requested) read.push_back(&reader.Read(*descriptor));
  return read;
}

}  // namespace eventbus::codegen
