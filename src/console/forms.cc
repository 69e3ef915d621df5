#include "src/console/forms.h"

#include <google/protobuf/descriptor.pb.h>

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "src/reflect/values.h"

namespace eventbus::console {
namespace {

using FieldProto = google::protobuf::FieldDescriptorProto;

// Text does not tell an int32 from a sint32. An enum is its number, because the bus keeps numbers
// that have no name and protobuf does so only under proto3's rules for names.
FieldProto::Type ParsedAs(ValueType type) {
  return detail::VisitType(type, []<class T>() {
    return std::is_same_v<T, double>          ? FieldProto::TYPE_DOUBLE
           : std::is_same_v<T, float>         ? FieldProto::TYPE_FLOAT
           : std::is_same_v<T, std::int32_t>  ? FieldProto::TYPE_INT32
           : std::is_same_v<T, std::int64_t>  ? FieldProto::TYPE_INT64
           : std::is_same_v<T, std::uint32_t> ? FieldProto::TYPE_UINT32
           : std::is_same_v<T, std::uint64_t> ? FieldProto::TYPE_UINT64
           : std::is_same_v<T, bool>          ? FieldProto::TYPE_BOOL
                                              : FieldProto::TYPE_BYTES;
  });
}

void DescribeField(const FormField& field, google::protobuf::DescriptorProto& message) {
  FieldProto& proto = *message.add_field();
  proto.set_name(std::string(field.row.name));
  proto.set_number(google::protobuf::FieldDescriptor::kLastReservedNumber + message.field_size());
  proto.set_label(field.repeated() ? FieldProto::LABEL_REPEATED : FieldProto::LABEL_OPTIONAL);
  proto.set_type(field.form != nullptr ? FieldProto::TYPE_MESSAGE : ParsedAs(field.row.type));
  if (field.form != nullptr) proto.set_type_name(absl::StrCat(".Form", field.form->number));
}

}  // namespace

const FormField* Form::Find(std::string_view field_name) const {
  const auto found = std::ranges::find(fields, field_name, [](auto& f) { return f.row.name; });
  return found != fields.end() ? &*found : nullptr;
}

Forms::Forms(const EventType& type) {
  Add("an entity").fields = {{{.name = "net_id", .type = ValueType::kUint64}},
                             {{.name = "index", .type = ValueType::kUint32}},
                             {{.name = "generation", .type = ValueType::kUint32}}};
  event_ = &FormOf(*type.fields->message, &type);
  descriptor_ = Describe().message_type(static_cast<int>(event_->number));
}

std::unique_ptr<google::protobuf::Message> Forms::NewMessage() {
  return std::unique_ptr<google::protobuf::Message>(factory_.GetPrototype(descriptor_)->New());
}

Form& Forms::Add(std::string name) {
  return forms_.emplace_back(Form{.name = std::move(name), .number = forms_.size()});
}

const Form& Forms::FormOf(const MessageType& message, const EventType* event) {
  const Form*& known = known_[{&message, event}];
  if (known != nullptr) return *known;
  Form& form = Add(std::string(message.name));
  known = &form;  // Before its fields, which may hold it.
  AddFields(form, message, event, 0);
  return form;
}

void Forms::AddFields(Form& form, const MessageType& message, const EventType* event,
                      std::size_t level) {
  const EventType* base = event != nullptr ? event->base : nullptr;
  for (std::size_t i = 0; i < message.fields.size(); ++i) {
    const FieldType& row = message.fields[i];
    const bool is_base = base != nullptr && event->fields->stored[i].shape == Shape::kBase;
    form.fields.push_back(
        {row, is_base ? &FormOf(*row.message, base) : FormInside(row), level, is_base});
  }
  if (base != nullptr) AddFields(form, *base->fields->message, base, level + 1);
}

const Form* Forms::FormInside(const FieldType& row) {
  if (row.shape == Shape::kMap) {
    const FieldType value{
        .name = "value", .type = row.type, .message = row.message, .enumeration = row.enumeration};
    Form& entry = Add("an entry of " + std::string(row.name));
    entry.fields = {{{.name = "key", .type = row.key_type}}, {value, FormInside(value)}};
    return &entry;
  }
  if (row.type == ValueType::kEntity) return &forms_.front();
  return row.type == ValueType::kMessage ? &FormOf(*row.message, nullptr) : nullptr;
}

const google::protobuf::FileDescriptor& Forms::Describe() {
  google::protobuf::FileDescriptorProto file;
  file.set_name("forms.proto");
  for (const Form& form : forms_) {
    google::protobuf::DescriptorProto& message = *file.add_message_type();
    message.set_name(absl::StrCat("Form", form.number));
    for (const FormField& field : form.fields) DescribeField(field, message);
  }
  DescribeField({{.name = "offset", .type = ValueType::kUint64}}, *file.mutable_message_type(0));
  return *pool_.BuildFile(file);
}

}  // namespace eventbus::console
