// Models: components with observable fields. docs/models.md has the rules.
#ifndef EVENTBUS_MODEL_H_
#define EVENTBUS_MODEL_H_

#include <cstdint>
#include <string>
#include <utility>

#include "eventbus/bus.h"
#include "eventbus/detail/compiler.h"
#include "eventbus/detail/models.h"
#include "eventbus/detail/signature.h"
#include "eventbus/detail/subscribe.h"
#include "eventbus/entity.h"
#include "eventbus/model_events.h"  // IWYU pragma: export
#include "eventbus/model_type.h"
#include "eventbus/options.h"
#include "eventbus/subscription.h"
#include "eventbus/tree_events.h"  // IWYU pragma: export

namespace eventbus {
namespace detail {

// The short forms of Subscribe, for a `Self` that has `Listen<E>(options, listener, site)`.
template <class Self>
class Observable {
 public:
  template <AnyEvent E, class F>
  Subscription Subscribe(const SubscribeOptions& options, F&& listener,
                         const CallSite& site = std::source_location::current()) const {
    return static_cast<const Self&>(*this).template Listen<E>(options, std::forward<F>(listener),
                                                              site);
  }

  template <AnyEvent E, class F>
  Subscription Subscribe(F&& listener,
                         const CallSite& site = std::source_location::current()) const {
    return Subscribe<E>(SubscribeOptions{}, std::forward<F>(listener), site);
  }

  template <AnyEvent E, auto kMethod, class Object>
  Subscription Subscribe(const SubscribeOptions& options, Object&& object,
                         const CallSite& site = std::source_location::current()) const {
    return Subscribe<E>(options, Bind<kMethod>(std::forward<Object>(object)), site);
  }

  template <AnyEvent E, auto kMethod, class Object>
  Subscription Subscribe(Object&& object,
                         const CallSite& site = std::source_location::current()) const {
    return Subscribe<E, kMethod>(SubscribeOptions{}, std::forward<Object>(object), site);
  }
};

template <class... T>
EVENTBUS_LOCAL inline constexpr std::uint64_t kComponentIds[] = {T::kTraits.id...};

}  // namespace detail

// What every model has. The bus owns it, at a stable address, until the end of the Flush after its
// removal. Its Subscribe is the bus's, with `on` set to its entity.
class Model : public detail::Observable<Model> {
 public:
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;

  Bus& bus() const { return *state_.dispatcher->bus; }
  Entity entity() const { return state_.entity; }

  // Its entity's map key, list index or field name, or the last that it had. Otherwise empty.
  std::string key() const { return detail::ModelsOf(bus()).KeyOf(*this); }

  // Whether it, or an element above it, was removed. Then its setters send nothing.
  bool removed() const { return state_.muted; }

 protected:
  Model() = default;
  ~Model() = default;

 private:
  friend Observable;
  friend detail::ModelState& StateOf(Model& model) { return model.state_; }
  friend const detail::ModelState& StateOf(const Model& model) { return model.state_; }

  template <class E, class F>
  Subscription Listen(SubscribeOptions options, F&& listener, const CallSite& site) const {
    options.on = entity();
    return bus().Subscribe<E>(options, std::forward<F>(listener), site);
  }

  detail::ModelState state_;
};

// For the option `with`: only where Context::current() has all of these components.
template <AnyModel First, AnyModel... Rest>
Filter With() {
  return {detail::kComponentIds<First, Rest...>};
}

inline Entity Bus::CreateRoot() { return core_->models().CreateRoot(); }

template <class T>
T& Bus::Add(Entity entity, typename T::Fields fields) {
  static_assert(AnyModel<T>, "eventbus: a component is a message with (eventbus.model)");
  return static_cast<T&>(core_->models().Add(T::kType, entity, &fields));
}

template <class T>
EVENTBUS_ALWAYS_INLINE T* Bus::Get(Entity entity) {
  static_assert(AnyModel<T>, "eventbus: a component is a message with (eventbus.model)");
  constexpr std::size_t kCell = detail::Dispatcher::CellOf(T::kTraits.id);
  constexpr std::uint64_t kLayout = T::kTraits.layout;
  dispatcher_.DebugCheckThread();
  detail::Models* const models = dispatcher_.models;
  if (models == nullptr) return nullptr;
  const detail::ComponentCell& cell = models->cells[kCell];
  if (cell.layout != kLayout) [[unlikely]] {
    return static_cast<T*>(models->Get(T::kType, entity));
  }
  return dispatcher_.IsAlive(entity) ? static_cast<T*>(cell.on_entity->Find(entity.index()))
                                     : nullptr;
}

template <class T>
bool Bus::Remove(Entity entity) {
  static_assert(AnyModel<T>, "eventbus: a component is a message with (eventbus.model)");
  return core_->models().Remove(T::kType, entity);
}

template <class T>
T* BasicContext::Get() const {
  return bus().Get<T>(current());
}

namespace detail {

inline Models& ModelsOf(const Model& model) {
  const Dispatcher& dispatcher = *StateOf(model).dispatcher;
  dispatcher.DebugCheckThread();
  return *dispatcher.models;
}

// Has the field named in the model's next Changed<T>. False if the list of changed models is full.
EVENTBUS_ALWAYS_INLINE bool TryMarkChanged(Model& model, Marks& marks, std::uint32_t bit) {
  ModelState& state = StateOf(model);
  if (!state.changed) {
    ChangedModels& changed = state.dispatcher->models->changed;
    if (changed.end == changed.limit) return false;
    *changed.end++ = &model;
    state.changed = true;
  }
  marks.changed |= bit;
  return true;
}

inline const ModelField& RowOf(const FieldOfModel& field) {
  return StateOf(*field.owner).type->fields[field.field];
}

struct ModelAccess;  // In "eventbus/detail/model_tables.h".

}  // namespace detail
}  // namespace eventbus

#endif  // EVENTBUS_MODEL_H_
