// Builds, copies, sends and hears a schema's events through their tables alone.

#include "eventbus/dynamic_event.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "src/named/describe.h"
#include "src/reflect/values.h"

namespace eventbus {
namespace detail {

class Instance {
 public:
  // The Fields of `type`, at their defaults.
  Instance(CoreRef core, const EventType& type) : inspection{std::move(core), &type} {
    const MessageType& message = *type.fields->message;
    message.construct(Allocate(message.size, message.alignment));
    destroy_ = message.destroy;
  }

  // The event itself, moved out of its Fields.
  Instance(CoreRef core, const EventType& type, void* fields) : inspection{std::move(core), &type} {
    type.fields->build(Allocate(type.storage.size, type.storage.alignment), fields);
    destroy_ = type.storage.destroy;
  }

  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance() { destroy_(at_); }

  const EventType& type() const { return *inspection.type; }
  void* at() const { return at_; }

  Inspection inspection;

 private:
  void* Allocate(std::size_t size, std::size_t alignment) {
    std::size_t space = size + alignment;
    if (space > sizeof room_) heap_ = std::make_unique<std::byte[]>(space);
    at_ = heap_ != nullptr ? heap_.get() : room_;
    return std::align(alignment, size, at_, space);
  }

  std::byte room_[128];
  std::unique_ptr<std::byte[]> heap_;
  void* at_ = nullptr;
  void (*destroy_)(void* value) = nullptr;
};

namespace {

void CopyMessage(const MessageType& type, const void* from, void* to);

void CopyValue(const FieldType& field, const void* from, void* to) {
  if (field.type == ValueType::kMessage) return CopyMessage(*field.message, from, to);
  VisitType(field.type, [&]<class T>() { Store<T>(to, Load<T>(from)); });
}

void* EmplaceCopyOfKey(const FieldType& field, void* member, const void* key) {
  if (key == nullptr) return field.container->emplace(member, nullptr);
  return VisitType(field.key_type, [&]<class K>() {
    K copy = Load<K>(key);
    return field.container->emplace(member, &copy);
  });
}

// `to` is at its defaults.
void CopyMessage(const MessageType& type, const void* from, void* to) {
  for (const FieldType& field : type.fields) {
    if (field.shape == Shape::kValue) {
      CopyValue(field, field.In(from), field.In(to));
    } else if (IsListOfBools(field)) {
      Store(field.In(to), Load<std::vector<bool>>(field.In(from)));
    } else {
      ForEachIn(field, field.In(from), [&](const void* key, const void* value) {
        CopyValue(field, value, EmplaceCopyOfKey(field, field.In(to), key));
      });
    }
  }
}

Core& CoreOf(Bus& bus) { return *DispatcherOf(bus).core; }

// Returns `allowed`.
bool Require(bool allowed, Bus& bus, const EventType& type, const char* problem) {
  if (!allowed) CoreOf(bus).ReportMisuse(absl::StrCat(std::string(type.name), " ", problem));
  return allowed;
}

Envelope Address(const Instance& event, const Where& target) {
  if (target.key()) return {event.type(), event.at(), *target.key()};
  return {event.type(), event.at(), *target.entity()};
}

}  // namespace

const EventType* RequireRegistered(Core& core, std::string_view name) {
  const EventType* type = core.FindRegistered(name);
  if (type == nullptr) {
    core.ReportMisuse(absl::StrCat("no registered schema has the event ", Quote(name),
                                   "; give its full name, and Register its schema"));
  }
  return type;
}

}  // namespace detail

using detail::CoreOf;
using detail::Instance;
using detail::Require;

void Context<DynamicEvent>::Consume() {
  if (Require(type_.traits.consumable, bus(), type_, "is not consumable")) MarkConsumed();
}

void Context<DynamicEvent>::Stop(bool at_once) {
  if (Require(type_.traits.bubbles, bus(), type_, "does not bubble, so it cannot stop")) {
    MarkStopped(at_once);
  }
}

FieldRef Answer::fields() const {
  if (event_ == nullptr) return {};
  return {event_->inspection, event_->type(), event_->at(), detail::Rights::kRead};
}

DynamicEvent::DynamicEvent(Bus& bus, std::string_view full_name) : bus_(&bus) {
  if (const EventType* type = detail::RequireRegistered(CoreOf(bus), full_name)) {
    fields_ = std::make_shared<Instance>(CoreOf(bus).Ref(), *type);
  }
}

const EventType* DynamicEvent::Find(Bus& bus, std::string_view full_name) {
  return CoreOf(bus).FindRegistered(full_name);
}

std::vector<const EventType*> DynamicEvent::List(Bus& bus) {
  std::vector<const EventType*> types;
  for (const Schema* schema : CoreOf(bus).RegisteredSchemas()) {
    types.insert(types.end(), schema->events.begin(), schema->events.end());
  }
  std::ranges::sort(types, {}, &EventType::name);
  types.erase(std::ranges::unique(types, {}, &EventType::name).begin(), types.end());
  return types;
}

bool DynamicEvent::ok() const { return fields_ != nullptr && !fields_->inspection.write_failed; }

FieldRef DynamicEvent::fields() {
  if (fields_ == nullptr) return {};
  return {fields_->inspection, *fields_->type().fields->message, fields_->at(),
          detail::Rights::kWrite};
}

// Null if the event cannot go there. The row is looked up again, because the bus can only answer
// for queued events whose row is still registered.
std::shared_ptr<Instance> DynamicEvent::BuildFor(const Where& target) const {
  if (!ok() || fields_->inspection.core.get() == nullptr) return nullptr;
  const EventType* type = CoreOf(*bus_).FindRegistered(fields_->type().traits.id);
  if (type != &fields_->type())
    type = detail::RequireRegistered(CoreOf(*bus_), fields_->type().name);
  const bool global = target.key() && target.key()->is_global();
  if (type == nullptr ||
      !Require(type->traits.layout == fields_->type().traits.layout, *bus_, *type,
               "has changed its layout since this DynamicEvent was made") ||
      !Require(global || type->traits.scope != Scope::kGlobal, *bus_, *type,
               "has the scope GLOBAL, and takes no target")) {
    return nullptr;
  }
  const Instance copy({}, *type);
  detail::CopyMessage(*type->fields->message, fields_->at(), copy.at());
  return std::make_shared<Instance>(fields_->inspection.core, *type, copy.at());
}

Answer DynamicEvent::SendTo(const Where& target) const {
  std::shared_ptr<Instance> event = BuildFor(target);
  if (event == nullptr) return {Outcome::Refused(), nullptr};
  const detail::Envelope envelope = detail::Address(*event, target);
  const bool accepted = target.key() || bus_->IsAlive(*target.entity());
  const Outcome outcome =
      accepted ? CoreOf(*bus_).Send(detail::Envelope(envelope)) : CoreOf(*bus_).Refuse(envelope);
  return {outcome, std::move(event)};
}

bool DynamicEvent::PostTo(const Where& target) const {
  const std::shared_ptr<Instance> event = BuildFor(target);
  if (event == nullptr ||
      !Require(event->type().traits.kind != Kind::kCollector, *bus_, event->type(),
               "is a collector, and cannot be posted because its sender needs the answer")) {
    return false;
  }
  if (target.key() || bus_->IsAlive(*target.entity())) {
    return CoreOf(*bus_).Post(detail::Address(*event, target));
  }
  CoreOf(*bus_).ReportDeadTarget(detail::Address(*event, target));
  return false;
}

}  // namespace eventbus
