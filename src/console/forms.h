// What may be typed for an event, read from its dispatch table, and the same as the descriptors
// that protobuf's parser needs.
#ifndef EVENTBUS_SRC_CONSOLE_FORMS_H_
#define EVENTBUS_SRC_CONSOLE_FORMS_H_

#include <google/protobuf/descriptor.h>
#include <google/protobuf/dynamic_message.h>

#include <cstddef>
#include <deque>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "eventbus/event_type.h"
#include "eventbus/schema.h"

namespace eventbus::console {

struct Form;

struct FormField {
  bool repeated() const { return row.shape == Shape::kList || row.shape == Shape::kMap; }

  FieldType row;
  const Form* form = nullptr;  // Of a message, an entity or a map's entry.
  std::size_t level = 0;       // 0 for a message's own field, 1 for its base's, and so on.
  bool is_base = false;
};

// What may stand between two braces.
struct Form {
  const FormField* Find(std::string_view field_name) const;

  std::string name;
  // Its own, and then those of its bases, whose names all differ. The descriptor has this order.
  std::vector<FormField> fields{};
  std::size_t number = 0;
};

// The fields of an entity's form. The last is in the descriptor alone: see Outline.
enum EntityField : std::uint8_t { kNetId, kIndex, kGeneration, kOffset };

// Points into the event's table, which must be registered whenever this is used.
class Forms {
 public:
  explicit Forms(const EventType& type);

  const Form& event() const { return *event_; }
  std::unique_ptr<google::protobuf::Message> NewMessage();

 private:
  Form& Add(std::string name);
  // `event` is the one whose Fields these are, if its base's fields may be given directly.
  const Form& FormOf(const MessageType& message, const EventType* event);
  void AddFields(Form& form, const MessageType& message, const EventType* event, std::size_t level);
  const Form* FormInside(const FieldType& row);
  const google::protobuf::FileDescriptor& Describe();

  std::deque<Form> forms_;  // The first is an entity's.
  std::map<std::pair<const MessageType*, const EventType*>, const Form*> known_;
  const Form* event_ = nullptr;
  google::protobuf::DescriptorPool pool_;
  google::protobuf::DynamicMessageFactory factory_;
  const google::protobuf::Descriptor* descriptor_ = nullptr;
};

}  // namespace eventbus::console

#endif  // EVENTBUS_SRC_CONSOLE_FORMS_H_
