#include "src/console/fields.h"

#include <google/protobuf/message.h>
#include <google/protobuf/text_format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "src/console/first_error.h"
#include "src/console/outline.h"
#include "src/console/words.h"

namespace eventbus::console {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// The parser's complaint, quoting what was typed rather than what it was given.
void Complain(std::string complaint, const Token* token, Line& line) {
  const std::size_t quote = std::min(complaint.find(", got:"), complaint.find(", found "));
  if (quote != std::string::npos) {
    complaint.resize(quote);
    complaint += token != nullptr ? ", not " + token->Cited() : " before the end of the line";
  } else {
    complaint = Abridged(complaint);
  }
  line.Fail(token != nullptr ? token->offset : line.end(), complaint);
}

void Parse(std::span<const Token> tokens, const Outline& outline, Line& line, Message& message) {
  std::string text;
  std::vector<int> ends;
  for (const std::string& spelling : outline.spellings()) {
    (text += spelling) += ' ';
    ends.push_back(static_cast<int>(text.size()));
  }
  FirstError error;
  google::protobuf::TextFormat::Parser parser;
  parser.RecordErrorsTo(&error);
  parser.SetRecursionLimit(Console::kMaxNesting + 1);  // The last level is for an `@42`.
  if (parser.ParseFromString(text, &message)) return;
  const std::size_t at = std::ranges::upper_bound(ends, error.column()) - ends.begin();
  Complain(error.Take(), at < tokens.size() ? &tokens[at] : nullptr, line);
}

// One value in a parsed message.
class Parsed {
 public:
  Parsed(const Message& message, std::size_t field, int element = 0)
      : message_(message),
        reflection_(*message.GetReflection()),
        field_(message.GetDescriptor()->field(static_cast<int>(field))),
        element_(element) {}

  // How many values its field has.
  int count() const {
    if (field_->is_repeated()) return reflection_.FieldSize(message_, field_);
    return reflection_.HasField(message_, field_) ? 1 : 0;
  }

  const Message& message() const {
    return field_->is_repeated() ? reflection_.GetRepeatedMessage(message_, field_, element_)
                                 : reflection_.GetMessage(message_, field_);
  }

  // Text is kept in this object.
  Value value() {
    switch (field_->cpp_type()) {
      case FieldDescriptor::CPPTYPE_DOUBLE:
        return Get(&Reflection::GetDouble, &Reflection::GetRepeatedDouble);
      case FieldDescriptor::CPPTYPE_FLOAT:
        return Get(&Reflection::GetFloat, &Reflection::GetRepeatedFloat);
      case FieldDescriptor::CPPTYPE_INT32:
        return Get(&Reflection::GetInt32, &Reflection::GetRepeatedInt32);
      case FieldDescriptor::CPPTYPE_INT64:
        return Get(&Reflection::GetInt64, &Reflection::GetRepeatedInt64);
      case FieldDescriptor::CPPTYPE_UINT32:
        return Get(&Reflection::GetUInt32, &Reflection::GetRepeatedUInt32);
      case FieldDescriptor::CPPTYPE_UINT64:
        return Get(&Reflection::GetUInt64, &Reflection::GetRepeatedUInt64);
      case FieldDescriptor::CPPTYPE_BOOL:
        return Get(&Reflection::GetBool, &Reflection::GetRepeatedBool);
      default:
        return text_ = Get(&Reflection::GetString, &Reflection::GetRepeatedString);
    }
  }

 private:
  using Reflection = google::protobuf::Reflection;

  template <class T>
  T Get(T (Reflection::*single)(const Message&, const FieldDescriptor*) const,
        T (Reflection::*repeated)(const Message&, const FieldDescriptor*, int) const) const {
    return field_->is_repeated() ? (reflection_.*repeated)(message_, field_, element_)
                                 : (reflection_.*single)(message_, field_);
  }

  const Message& message_;
  const Reflection& reflection_;
  const FieldDescriptor* field_;
  int element_;
  std::string text_;
};

// Undoes the constructors of the game's own types, so that text means what the same bytes on the
// wire would, and an event that was printed can be typed again.
FieldRef WithSchemaDefaults(const FieldRef& message) {
  for (const FieldType& row : message.fields()) {
    if (row.type != ValueType::kMessage || row.shape != Shape::kValue) {
      message.Mutable(row.name).Clear();
    } else if (row.message->has_game_defaults) {
      WithSchemaDefaults(message.Mutable(row.name));
    }
  }
  return message;
}

// Copies a parsed message into an event.
class Copier {
 public:
  Copier(Bus& bus, Line& line) : bus_(bus), line_(line) {}

  void Copy(const Form& form, const Message& from, const FieldRef& to) {
    for (std::size_t i = 0; i < form.fields.size(); ++i) {
      const FormField& field = form.fields[i];
      const int count = Parsed(from, i).count();
      if (count == 0) continue;
      const FieldRef member = to.Mutable(field.row.name);
      for (int element = 0; element < count; ++element) Add(field, {from, i, element}, member);
    }
  }

 private:
  void Add(const FormField& field, Parsed from, const FieldRef& member) {
    const Shape shape = field.row.shape;
    if (shape == Shape::kMap) {
      AddEntry(field.form->fields.back(), from.message(), member);
    } else if (field.row.type == ValueType::kMessage) {
      Copy(*field.form, from.message(),
           shape == Shape::kValue ? member : WithSchemaDefaults(member.Emplace()));
    } else if (shape == Shape::kList) {
      member.Append(Single(field, from));
    } else {
      member.Set(Single(field, from));
    }
  }

  void AddEntry(const FormField& field, const Message& entry, const FieldRef& map) {
    Parsed key(entry, 0);
    Parsed value(entry, 1);
    if (field.row.type == ValueType::kMessage) {
      Copy(*field.form, value.message(), WithSchemaDefaults(map.Emplace(key.value())));
    } else {
      map.Put(key.value(), Single(field, value));
    }
  }

  Value Single(const FormField& field, Parsed& from) {
    return field.row.type == ValueType::kEntity ? EntityIn(from.message()) : from.value();
  }

  Entity EntityIn(const Message& message) {
    const auto number = [&](EntityField field) {
      return *Parsed(message, field).value().As<std::uint64_t>();
    };
    const Entity handle = Entity::FromBits(number(kGeneration) << 32 | number(kIndex));
    const bool by_net_id = Parsed(message, kNetId).count() > 0;
    const Entity entity = by_net_id ? bus_.FindEntity(NetId{number(kNetId)}) : handle;
    if (by_net_id && handle) {
      line_.Fail(number(kOffset), "give an entity's net_id or its index, not both");
    } else if ((by_net_id || handle) && !bus_.IsAlive(entity)) {
      line_.Fail(number(kOffset), by_net_id ? "no live entity has this net_id"
                                            : "no live entity has this index and generation");
    }
    return entity;
  }

  Bus& bus_;
  Line& line_;
};

}  // namespace

void ReadFields(Bus& bus, Forms& forms, std::span<const Token> tokens, Line& line,
                DynamicEvent& event) {
  Outline outline(bus, forms.event(), tokens, line);
  outline.Finish();
  const std::unique_ptr<Message> message = forms.NewMessage();
  Parse(tokens, outline, line, *message);  // Even after a mistake, for it may find an earlier one.
  if (line.mistake()) return;
  Copier(bus, line).Copy(forms.event(), *message, WithSchemaDefaults(event.fields()));
}

}  // namespace eventbus::console
