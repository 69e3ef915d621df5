// The bus: entities, listeners and the queue of one game world.
#ifndef EVENTBUS_BUS_H_
#define EVENTBUS_BUS_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

#include "eventbus/call_site.h"
#include "eventbus/context.h"
#include "eventbus/detail/compiler.h"
#include "eventbus/detail/core.h"
#include "eventbus/detail/dispatcher.h"
#include "eventbus/detail/lane.h"
#include "eventbus/detail/post.h"
#include "eventbus/detail/subscribe.h"
#include "eventbus/entity.h"
#include "eventbus/event_type.h"
#include "eventbus/options.h"
#include "eventbus/outcome.h"
#include "eventbus/poster.h"
#include "eventbus/registration.h"
#include "eventbus/subscription.h"
#include "eventbus/target.h"

namespace eventbus {

class Bus;
template <class T>
class Wait;

namespace detail {

Dispatcher& DispatcherOf(Bus& bus);

#ifdef NDEBUG
constexpr bool kCheckThreads = false;
#else
constexpr bool kCheckThreads = true;
#endif

}  // namespace detail

template <class E>
concept Collector = AnyEvent<E> && E::kTraits.kind == Kind::kCollector;

template <class E>
concept Immutable = AnyEvent<E> && !Collector<E>;  // A trigger or a notification.

// Belongs to one thread at a time. Every method may be called from a listener, except Flush,
// ShrinkToFit and the destructor. The rules of delivery are in docs/delivery.md.
class Bus {
 public:
  Bus() : Bus(BusOptions{}) {}
  explicit Bus(BusOptions options) : lane_(options.max_queued_bytes) {
    dispatcher_.bus = this;
    // The caller's build decides about thread checks, whatever the library's was.
    core_ = detail::Core::Make(dispatcher_, lane_, std::move(options), detail::kCheckThreads);
  }
  Bus(Bus&) = delete;  // With const, `Bus({})` would be ambiguous.
  Bus& operator=(const Bus&) = delete;
  ~Bus() { core_->Close(); }  // Sends nothing.

  // Makes the calling thread the bus's own. The previous one must have finished with it.
  void AdoptThread() { core_->AdoptThread(); }

  // Gives back the memory that bursts have left, in time proportional to what the bus has had. For
  // a loading screen, not for each frame. Inside a listener it is an error, and does nothing.
  void ShrinkToFit() { core_->ShrinkToFit(); }

  // Entities.

  // Null if `parent` is dead or being destroyed.
  Entity CreateEntity(Entity parent = {}) { return core_->CreateEntity(parent); }
  // False for a cycle, or an entity that is dead or being destroyed. A null `parent` detaches.
  bool SetParent(Entity child, Entity parent) { return core_->SetParent(child, parent); }
  Entity Parent(Entity child) const {
    return dispatcher_.EntityAt(IsAlive(child) ? dispatcher_.parents[child.index()] : 0);
  }
  EVENTBUS_ALWAYS_INLINE bool IsAlive(Entity entity) const {
    dispatcher_.DebugCheckThread();
    return dispatcher_.IsAlive(entity);
  }
  // Sends BeforeDestroy to the entity and its descendants, children first, then ends their
  // listeners. False if it was dead or already being destroyed.
  bool Destroy(Entity entity) { return core_->Destroy(entity); }
  // Destroys in queue order, after what was posted before. False if refused, as a Post would be.
  bool DestroyLater(Entity entity) { return core_->DestroyLater(entity); }

  // Keys.

  // Finds or creates the key's entity, which then lasts until it is destroyed.
  Entity EntityFor(Key key) { return core_->EntityFor(key); }
  Entity FindEntity(Key key) const { return core_->FindEntity(key); }
  // Adds a key. False if the entity is dead; an error too if the key has another entity.
  bool SetKey(Entity entity, Key key) { return core_->SetKey(entity, key); }
  // The first key of kind K that the entity was given.
  template <class K>
  std::optional<K> KeyOf(Entity entity) const {
    const std::optional<Key> found = core_->KeyLike(entity, K{});
    return found ? found->As<K>() : std::nullopt;
  }

  // Components. Defined in "eventbus/model.h", which a schema with models brings.

  // An entity whose descendants hear AddedToRoot and RemovedFromRoot.
  inline Entity CreateRoot();
  // A second Add is an error, and returns the first. So is an Add to an entity that is dead or
  // being destroyed, which returns a model that is already removed.
  template <class T>
  T& Add(Entity entity, typename T::Fields fields = {});
  template <class T>
  T* Get(Entity entity);
  template <class T>
  const T* Get(Entity entity) const {
    return const_cast<Bus*>(this)->Get<T>(entity);
  }
  template <class T>
  bool Has(Entity entity) const {
    return Get<T>(entity) != nullptr;
  }
  // Destroys the model's children too. False if there was none; an error too if a field holds it.
  template <class T>
  bool Remove(Entity entity);

  // Sending. Listeners have run when Send returns, unless a Hold keeps the event back.

  template <Immutable E>
  EVENTBUS_ALWAYS_INLINE Outcome Send(const E& event) {
    static_assert(detail::CanBeGlobal<E>());
    dispatcher_.DebugCheckThread();
    return dispatcher_.Send(event);
  }

  template <Target T, Immutable E>
  EVENTBUS_ALWAYS_INLINE Outcome Send(T target, const E& event) {
    return SendTo(target, event);
  }

  template <Collector E>
  EVENTBUS_ALWAYS_INLINE E Send(E question) {
    return Ask<E>(std::move(question));
  }

  template <Target T, Collector E>
  EVENTBUS_ALWAYS_INLINE E Send(T target, E question) {
    return Ask<E>(std::move(question), target);
  }

  // The queue.

  // False if refused: the target is null or dead, or the queue is full.
  template <class Given, AnyEvent E = std::remove_cvref_t<Given>>
  EVENTBUS_ALWAYS_INLINE bool Post(Given&& event) {
    return Enqueue<E>(std::forward<Given>(event));
  }

  template <Target T, class Given, AnyEvent E = std::remove_cvref_t<Given>>
  EVENTBUS_ALWAYS_INLINE bool Post(T target, Given&& event) {
    return Enqueue<E>(std::forward<Given>(event), target);
  }

  // Delivers what was queued when it began, the bus's own posts first and then each poster's, and
  // returns how many that was. Inside a listener or a Hold it is an error, and does nothing.
  std::size_t Flush() { return core_->Flush(); }
  std::size_t pending() const { return core_->Pending(); }
  // Drops everything that is queued, posters' events and DestroyLater included.
  void ClearQueue() { core_->ClearQueue(); }
  Poster MakePoster() { return Poster(core_->OpenPosterLane()); }

  // Listening. A listener takes (), (event) or (event, Context<E>&).

  template <AnyEvent E, class F>
  Subscription Subscribe(const SubscribeOptions& options, F&& listener,
                         const CallSite& site = std::source_location::current()) {
    if constexpr (requires { E::Attach(*this); }) E::Attach(*this);  // A layer's own event.
    return detail::Subscribe<detail::TypedCaller<E, std::decay_t<F>>>(
        *core_, detail::Topic::Of(E::kType), options, std::forward<F>(listener), site);
  }

  template <AnyEvent E, class F>
  Subscription Subscribe(F&& listener, const CallSite& site = std::source_location::current()) {
    return Subscribe<E>(SubscribeOptions{}, std::forward<F>(listener), site);
  }

  // `object` is a reference or a pointer, and must outlive the subscription.
  template <AnyEvent E, auto kMethod, class Object>
  Subscription Subscribe(const SubscribeOptions& options, Object&& object,
                         const CallSite& site = std::source_location::current()) {
    return Subscribe<E>(options, detail::Bind<kMethod>(std::forward<Object>(object)), site);
  }

  template <AnyEvent E, auto kMethod, class Object>
  Subscription Subscribe(Object&& object, const CallSite& site = std::source_location::current()) {
    return Subscribe<E, kMethod>(SubscribeOptions{}, std::forward<Object>(object), site);
  }

  // For `co_await` in a Task: the next E from now on. Defined in "eventbus/task.h".
  template <AnyEvent E>
  Wait<E> Next(const SubscribeOptions& options = {},
               const CallSite& site = std::source_location::current());

  // These return how many listeners they ended.

  template <AnyEvent E>
  std::size_t UnsubscribeAll() {
    return core_->UnsubscribeAll(E::kType.traits.id);
  }

  // With a target, only the owner's listeners on that entity; with E, only those of that event.
  std::size_t UnsubscribeOwner(const void* owner, Where on = kAnywhere) {
    return core_->UnsubscribeOwner(owner, on, std::nullopt);
  }

  template <AnyEvent E>
  std::size_t UnsubscribeOwner(const void* owner, Where on = kAnywhere) {
    return core_->UnsubscribeOwner(owner, on, E::kType.traits.id);
  }

  // Needed only to use the schema's events by name or on the wire, and by a module that will
  // unload.
  Registration Register(const Schema& schema) {
    return Registration(core_->Ref(), schema, core_->Register(schema));
  }

 private:
  friend detail::Dispatcher& detail::DispatcherOf(Bus& bus);
  template <class E, class Fields>
  friend class Event;

  template <class T, class E>
  EVENTBUS_ALWAYS_INLINE Outcome SendTo(T target, const E& event) {
    static_assert(detail::CanBeTargeted<E>());
    dispatcher_.DebugCheckThread();
    return dispatcher_.Send(target, event);
  }

  // Builds a collector from `source` where the caller will receive it, and sends it.
  template <class E, class Source, class... T>
  EVENTBUS_ALWAYS_INLINE E Ask(Source&& source, T... target) {
    E question(std::forward<Source>(source));
    Outcome& outcome = question;
    outcome = {};
    if constexpr (sizeof...(T) == 0) {
      static_assert(detail::CanBeGlobal<E>());
      dispatcher_.DebugCheckThread();
      outcome = dispatcher_.Send(question);
    } else {
      outcome = SendTo(target..., question);
    }
    return question;
  }

  // These build the event from `source` where it will wait.

  template <class E, class Source>
  EVENTBUS_ALWAYS_INLINE bool Enqueue(Source&& source) {
    static_assert(detail::CanBePosted<E>() && detail::CanBeGlobal<E>());
    dispatcher_.DebugCheckThread();
    return detail::Append<E, false>(lane_, {}, std::forward<Source>(source),
                                    dispatcher_.depth > 0) ||
           RefuseForRoom(E::kType, {});
  }

  template <class E, class Source, class T>
  EVENTBUS_ALWAYS_INLINE bool Enqueue(Source&& source, T target) {
    static_assert(detail::CanBePosted<E>() && detail::CanBeTargeted<E>());
    if constexpr (std::is_same_v<T, Entity>) {
      if (!IsAlive(target)) [[unlikely]] {
        ReportDeadTarget(E::kType, target);
        return false;
      }
      return detail::Append<E, true>(lane_, target, std::forward<Source>(source),
                                     dispatcher_.depth > 0) ||
             RefuseForRoom(E::kType, target);
    } else {
      E event(std::forward<Source>(source));
      return core_->Post({E::kType, &event, Key(target)});
    }
  }

  // Neither of these takes the event, which would then have to be in memory for every post.

  EVENTBUS_COLD void ReportDeadTarget(const EventType& type, Entity target) {
    core_->ReportDeadTarget({type, nullptr, target});
  }

  bool RefuseForRoom(const EventType& type, Entity target) {
    core_->ReportFullQueue(type, target);
    return false;
  }

  detail::Dispatcher dispatcher_;
  detail::Lane lane_;
  std::unique_ptr<detail::Core> core_;
};

inline detail::Dispatcher& detail::DispatcherOf(Bus& bus) { return bus.dispatcher_; }

}  // namespace eventbus

#endif  // EVENTBUS_BUS_H_
