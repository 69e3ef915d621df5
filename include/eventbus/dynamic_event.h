// A registered schema's events by full name, for scripts and consoles.
#ifndef EVENTBUS_DYNAMIC_EVENT_H_
#define EVENTBUS_DYNAMIC_EVENT_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "eventbus/bus.h"
#include "eventbus/detail/compiler.h"
#include "eventbus/field_ref.h"  // IWYU pragma: export

namespace eventbus {

class DynamicEvent;

// What the compiler checks for a typed listener is checked here at run time: a call that the
// event's type does not allow is an error, and does nothing.
template <>
class Context<DynamicEvent> : public BasicContext {
 public:
  Context(detail::Delivery& delivery, const EventType& type)
      : BasicContext(delivery), type_(type) {}

  const EventType& type() const { return type_; }

  EVENTBUS_API void Consume();
  void StopPropagation() { Stop(false); }
  void StopImmediatePropagation() { Stop(true); }

 private:
  EVENTBUS_API void Stop(bool at_once);

  const EventType& type_;
};

namespace detail {

// Owns an event, or its Fields.
class Instance;

// Null, after an error, if no registered schema has the event.
EVENTBUS_API const EventType* RequireRegistered(Core& core, std::string_view name);

// A listener by name, and its own Caller (see thunk.h).
template <class F>
struct DynamicListener {
  static constexpr bool kMayHalt = Takes<F, const FieldRef, Context<DynamicEvent>>;

  static void Call(DynamicListener& self, void* event, Delivery& delivery) {
    // The row is not kept, because it may belong to a module that has since unloaded.
    Core& core = *delivery.dispatcher->core;
    const EventType& type = *core.FindRegistered(self.id);
    Inspection inspection{core.Ref(), &type};
    const FieldRef fields(
        inspection, type, event,
        type.traits.kind == Kind::kCollector ? Rights::kWriteMarked : Rights::kRead);
    if constexpr (kMayHalt) {
      Context<DynamicEvent> context(delivery, type);
      static_cast<void>(self.listener(fields, context));
    } else if constexpr (Takes<F, const FieldRef>) {
      static_cast<void>(self.listener(fields));
    } else {
      static_assert(Takes<F>,
                    "eventbus: a listener by name takes (), (const FieldRef&) or "
                    "(const FieldRef&, Context<DynamicEvent>&)");
      static_cast<void>(self.listener());
    }
  }

  bool operator==(std::nullptr_t) const { return IsNull(listener); }

  std::uint64_t id;
  F listener;
};

}  // namespace detail

// How a send by name went, and the event as its listeners left it.
class Answer : public Outcome {
 public:
  // Read-only. A null reference if the event could not be built.
  EVENTBUS_API FieldRef fields() const;
  FieldRef Get(std::string_view name) const { return fields().Get(name); }

 private:
  friend class DynamicEvent;

  Answer(Outcome outcome, std::shared_ptr<detail::Instance> event)
      : Outcome(outcome), event_(std::move(event)) {}

  std::shared_ptr<detail::Instance> event_;
};

// The fields of an event that is yet to be sent, any number of times. After an error in its name or
// in writing to it, it is refused without another, so a half-filled event is never heard. It and
// its answers may outlive the bus, but not the module that its schema is compiled into.
class DynamicEvent {
 public:
  EVENTBUS_API DynamicEvent(Bus& bus, std::string_view full_name);
  DynamicEvent(DynamicEvent&&) noexcept = default;
  DynamicEvent& operator=(DynamicEvent&&) noexcept = default;

  // Null, without an error, unless a registered schema has the event.
  EVENTBUS_API static const EventType* Find(Bus& bus, std::string_view full_name);
  // The events of every registered schema, once each, in order of name.
  EVENTBUS_API static std::vector<const EventType*> List(Bus& bus);

  EVENTBUS_API bool ok() const;

  EVENTBUS_API FieldRef fields();
  FieldRef Mutable(std::string_view name) { return fields().Mutable(name); }
  DynamicEvent& Set(std::string_view name, const Value& value) {
    fields().Set(name, value);
    return *this;
  }

  // Each sends a copy. The wrong scope, or posting a collector, is an error.
  Answer Send() const { return SendTo(kGlobalOnly); }
  Answer Send(Target auto target) const { return SendTo(target); }
  bool Post() const { return PostTo(kGlobalOnly); }
  bool Post(Target auto target) const { return PostTo(target); }

  // A listener takes (), (const FieldRef&) or (const FieldRef&, Context<DynamicEvent>&). It hears
  // typed sends too, and ends with the schema's last registration.
  template <class F>
  static Subscription Subscribe(Bus& bus, std::string_view full_name,
                                const SubscribeOptions& options, F&& listener,
                                const CallSite& site = std::source_location::current()) {
    using Listener = detail::DynamicListener<std::decay_t<F>>;
    detail::Core& core = *detail::DispatcherOf(bus).core;
    const EventType* type = detail::RequireRegistered(core, full_name);
    if (type == nullptr) return {};
    return detail::Subscribe<Listener>(core, detail::Topic::Of(*type), options,
                                       Listener{type->traits.id, std::forward<F>(listener)}, site);
  }

  template <class F>
  static Subscription Subscribe(Bus& bus, std::string_view full_name, F&& listener,
                                const CallSite& site = std::source_location::current()) {
    return Subscribe(bus, full_name, SubscribeOptions{}, std::forward<F>(listener), site);
  }

 private:
  EVENTBUS_API Answer SendTo(const Where& target) const;
  EVENTBUS_API bool PostTo(const Where& target) const;
  std::shared_ptr<detail::Instance> BuildFor(const Where& target) const;

  Bus* bus_;
  std::shared_ptr<detail::Instance> fields_;  // The only owner, but one that needs no definition.
};

// See "eventbus/print.h". Anything but a message gives no text.
EVENTBUS_API std::string ToText(const FieldRef& message);

}  // namespace eventbus

#endif  // EVENTBUS_DYNAMIC_EVENT_H_
