// Everything a bus does out of line.
//
// It is an interface so that the work is always done by the copy of the library that made the bus.
// A plugin may then link its own static copy, and unload, without the bus ever pointing into it.
#ifndef EVENTBUS_DETAIL_CORE_H_
#define EVENTBUS_DETAIL_CORE_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "eventbus/call_site.h"
#include "eventbus/detail/compiler.h"
#include "eventbus/detail/envelope.h"
#include "eventbus/entity.h"
#include "eventbus/event_type.h"
#include "eventbus/options.h"
#include "eventbus/outcome.h"
#include "eventbus/target.h"

namespace eventbus {
struct Schema;
}

namespace eventbus::detail {

class Core;
struct Dispatcher;
class Lane;
struct Listener;
struct ListenerOps;
class Models;
struct NamedEvent;
class Observer;

// For handles that may outlive their bus.
class CoreRef {
 public:
  CoreRef() = default;
  explicit CoreRef(std::shared_ptr<Core* const> cell) : cell_(std::move(cell)) {}

  Core* get() const { return cell_ == nullptr ? nullptr : *cell_; }  // Null once the bus has ended.

 private:
  std::shared_ptr<Core* const> cell_;
};

// A listener that is about to subscribe.
struct Newcomer {
  Topic topic;
  const SubscribeOptions& options;
  const ListenerOps* ops;  // Null for a null callable, which is reported.
  const CallSite& site;
  // These override `options`, which are slow to copy.
  const void* owner;
  bool once;
};

// What a Subscription needs of whatever keeps its listener: a bus or a promise.
class ListenerHost {
 public:
  ListenerHost() = default;
  ListenerHost(const ListenerHost&) = delete;
  ListenerHost& operator=(const ListenerHost&) = delete;
  virtual ~ListenerHost() = default;

  virtual void EndListener(Listener& listener) noexcept = 0;
  virtual void SetPaused(Listener& listener, bool paused) = 0;
  virtual void CheckThread() const = 0;  // Aborts with a message on the wrong one.
};

// The methods of Bus that have the same names say what these do.
class Core : public ListenerHost {
 public:
  EVENTBUS_API static std::unique_ptr<Core> Make(Dispatcher& dispatcher, Lane& lane,
                                                 BusOptions options, bool check_threads);

  // Ends everything whose destructor might still call the bus.
  virtual void Close() noexcept = 0;
  virtual CoreRef Ref() const = 0;
  virtual void AdoptThread() = 0;
  virtual void ShrinkToFit() = 0;
  virtual void ReportMisuse(std::string_view message) = 0;

  virtual Entity CreateEntity(Entity parent) = 0;
  virtual bool SetParent(Entity child, Entity parent) = 0;
  virtual bool Destroy(Entity entity) = 0;
  virtual bool DestroyLater(Entity entity) = 0;

  virtual Entity EntityFor(Key key) = 0;
  virtual Entity FindEntity(Key key) const = 0;
  virtual bool SetKey(Entity entity, Key key) = 0;
  // The entity's first key of the same kind as `example`.
  virtual std::optional<Key> KeyLike(Entity entity, Key example) const = 0;

  // The slow way.
  virtual Outcome SendGlobal(const EventType& type, const void* event) = 0;
  // Refuses a null or dead target.
  virtual Outcome SendTo(const EventType& type, const void* event, Entity target) = 0;
  virtual Outcome SendToKey(const EventType& type, const void* event, Key target) = 0;
  // For these two a target is past refusing: if it is dead, bus-wide listeners hear the event.
  virtual void SendPosted(const EventType& type, const void* event, Entity target,
                          bool by_listener) = 0;
  virtual Outcome Send(Envelope&& envelope) = 0;
  // Answers a send whose target is null or dead.
  virtual Outcome Refuse(const Envelope& envelope) = 0;
  // Does what had to wait for the outermost delivery to end.
  virtual void Settle() noexcept = 0;

  virtual bool Post(Envelope&& envelope) = 0;  // Moves the event.
  // For a post whose target is null or dead. The envelope need not have its event.
  virtual void ReportDeadTarget(const Envelope& envelope) = 0;
  virtual void ReportFullQueue(const EventType& type, Entity target) = 0;
  virtual std::size_t Flush() = 0;
  virtual std::size_t Pending() const = 0;
  virtual void ClearQueue() = 0;
  virtual std::shared_ptr<Lane> OpenPosterLane() = 0;

  // Null for an inactive subscription.
  virtual Listener* AddListener(const Newcomer& newcomer) = 0;
  virtual std::size_t UnsubscribeAll(std::uint64_t id) = 0;
  virtual std::size_t UnsubscribeOwner(const void* owner, const Where& on,
                                       std::optional<std::uint64_t> id) = 0;

  virtual bool Register(const Schema& schema) = 0;
  virtual void Unregister(const Schema& schema, bool accepted) noexcept = 0;
  // These are valid until a registration begins or ends.
  virtual const EventType* FindRegistered(std::uint64_t id) const = 0;
  virtual const EventType* FindRegistered(std::string_view name) const = 0;
  virtual std::span<const Schema* const> RegisteredSchemas() const = 0;
  // Whatever keeps pointers into registered schemas forgets them when this count changes.
  virtual std::uint64_t EndedRegistrations() const = 0;

  // The row that all named events share.
  virtual const EventType& NamedType() const = 0;
  virtual std::vector<std::string> ListenedNames() = 0;  // Sorted.
  // Whether a listener of the name, wherever it is, takes these arguments.
  virtual bool AnyListenerFits(const NamedEvent& event) = 0;

  virtual void AddObserver(Observer& observer) = 0;
  virtual void RemoveObserver(Observer& observer) noexcept = 0;

  // The models layer, which the first call switches on.
  virtual Models& models() = 0;

  virtual void OpenHold() = 0;
  virtual void CloseHold(bool deliver) = 0;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_DETAIL_CORE_H_
