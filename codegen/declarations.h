// What the schemas declare, as plain data. The reader fills it in, the passes after it add what is
// marked with their name, and emitters only read it.
#ifndef EVENTBUS_CODEGEN_DECLARATIONS_H_
#define EVENTBUS_CODEGEN_DECLARATIONS_H_

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "eventbus/event_type.h"
#include "eventbus/options.h"
#include "eventbus/schema.h"

namespace eventbus::codegen {

struct File;
struct Message;

struct Location {
  std::string file;
  int line = 1;
  int column = 1;

  friend auto operator<=>(const Location&, const Location&) = default;
};

struct Declaration {
  std::string name;
  std::string full_name;
  Location location;
  std::string comment;
  std::string cpp_name;  // Names: unqualified. A nested type's is flat, as in Outer_Inner.
};

struct Type : Declaration {
  const File* file = nullptr;
  const Message* parent = nullptr;
  std::string stem;   // Names: cpp_name before escaping, from which its companions' names derive.
  std::string alias;  // Names: what the parent calls it.
};

struct Enumerator : Declaration {
  std::int32_t number = 0;
  std::string alias;  // Names: a second spelling, where a platform has a macro of the first.
};

struct Enum : Type {
  std::vector<Enumerator> values;
};

// Empty stands for zero.
using Constant = std::variant<std::monostate, std::int64_t, std::uint64_t, double, std::string>;

// (eventbus.field), as written.
struct FieldOptions {
  bool is_mutable = false;
  bool modifiers = false;
  std::optional<double> min;
  std::optional<double> max;
  bool base = false;
  bool event = false;
  bool bubbles = false;
  std::optional<std::string> event_name;
};

struct Oneof : Declaration {};

struct Field : Declaration {
  int number = 0;
  ValueType type = ValueType::kInt32;
  ValueType key_type = ValueType::kInt32;
  Shape shape = Shape::kValue;  // In a struct. Only a live event has kModifiers and kBase.
  Presence presence = Presence::kImplicit;
  bool packed = false;
  bool is_group = false;
  Message* message = nullptr;
  const Enum* enumeration = nullptr;
  const Oneof* oneof = nullptr;
  int case_index = 0;  // In the oneof's variant, so from 1.
  Constant default_value;
  FieldOptions options;
  // Containment: the field's type can contain its own message, and so is held in
  bool boxed = false;      // a Box,
  bool deferred = false;   // or a Recursive collection.
  std::string event_name;  // Names: in a model, what its FieldChanged is called.

  bool holds_models() const;  // In a model, as children. Elsewhere it holds their Fields.
  bool is_silent() const { return !options.event && !options.event_name; }
  bool is_text() const { return type == ValueType::kString || type == ValueType::kBytes; }
  bool is_collection() const { return shape == Shape::kList || shape == Shape::kMap; }
};

// (eventbus.event), with the scope's default applied.
struct EventOptions {
  std::optional<Kind> kind;
  Scope scope = Scope::kAny;
  Route route = Route::kLocal;
  bool consumable = false;
  bool bubbles = false;
  bool unreliable = false;
  bool no_lint = false;
};

// (eventbus.type), as written.
struct TypeOptions {
  std::string cpp_type;
  std::string cpp_include;
};

struct Message : Type {
  std::optional<EventOptions> event;
  std::optional<TypeOptions> external;
  bool is_model = false;
  bool built_in = false;  // One of the library's own events, whose class is not generated.
  std::vector<Field> fields;
  std::deque<Oneof> oneofs;
  std::vector<const Message*> nested_messages;
  std::vector<const Enum*> nested_enums;

  // Containment:
  bool recursive = false;
  bool owns_memory = false;
  const Field* group = nullptr;  // One that it holds at any depth. Such a message is left out.
  std::vector<const Message*> externals;  // Each `cpp_type` that it holds at any depth.
  std::uint64_t layout = 0;

  // Whether it has a class of its own, beside the struct of its Fields.
  bool is_class() const { return event || is_model; }
  bool is_collector() const { return event && event->kind == Kind::kCollector; }

  const Message* base() const {
    for (const Field& field : fields) {
      if (field.options.base) return field.message;
    }
    return nullptr;
  }
};

inline bool Field::holds_models() const { return message != nullptr && message->is_model; }

// The events that every model has, beside those of its fields.
inline constexpr const char* kEventsOfEveryModel[] = {"Changed", "ComponentAdded",
                                                      "ComponentRemoved"};

// An event that a contract names.
struct EventRef {
  const Message* message = nullptr;  // The event, or its model. Null after an error.
  std::string member{};              // Which of a model's events it is.
  const Field* field = nullptr;      // Systems: the field, where it is a field's.

  friend bool operator==(const EventRef&, const EventRef&) = default;
};

// (eventbus.listener), as written.
struct ListenerOptions {
  std::string event;
  std::optional<int> priority;
  std::optional<int> custom_priority;
  std::vector<std::string> with;
  bool once = false;
  bool immediate = false;
  bool force = false;
};

// An rpc of a contract. Its cpp_name is the method's.
struct Listener : Declaration {
  ListenerOptions options;
  EventRef event;
  std::vector<const Message*> with;

  int priority() const {
    return options.custom_priority.value_or(options.priority.value_or(kNormal));
  }
};

// A service that is a contract.
struct System : Type {
  std::vector<Listener> listeners;
  std::vector<EventRef> sends;
};

// Messages that all contain each other, or one that is in no such cycle. Bases come first.
using Cluster = std::vector<const Message*>;

struct File {
  std::string path;  // As it is imported.
  std::string package;
  Location package_location;
  std::optional<std::string> namespace_option;
  Location namespace_location;
  // One of protobuf's own files. Nobody generates those, so each header that uses one of their
  // types defines it, under a guard.
  bool well_known = false;
  std::deque<Enum> enums;        // Nested ones too, as declared.
  std::deque<Message> messages;  // Likewise.
  std::vector<System> systems;
  std::deque<Message> built_in_events;  // Only the options file has any.
  std::vector<const File*> public_imports;

  std::vector<Cluster> clusters;  // Containment: each after those that it holds.
  std::string cpp_namespace;      // Names: as in "a::b", or empty.
  std::string schema_name;        // Names: as in "kCombatSchema".

  bool has_types() const { return !enums.empty() || !messages.empty() || !systems.empty(); }
};

// The files to generate and every file that they need.
using Files = std::deque<File>;

}  // namespace eventbus::codegen

#endif  // EVENTBUS_CODEGEN_DECLARATIONS_H_
