// The Core: checks each call, and hands it to the part whose job it is.

#include <memory>
#include <string>
#include <thread>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "eventbus/detail/core.h"
#include "eventbus/detail/post.h"
#include "src/core/parts.h"
#include "src/core/records.h"
#include "src/models/layer.h"
#include "src/named/listened.h"
#include "src/named/named_type.h"

namespace eventbus::detail {
namespace {

class BusCore final : public Core, public Parts {
 public:
  BusCore(Dispatcher& hot, Lane& lane, BusOptions options, bool check_threads)
      : Parts(hot, lane, std::move(options)), check_threads_(check_threads) {
    hot.core = this;
  }

  void Close() noexcept override {
    if (IsCallingOut()) {
      Abort("a bus was destroyed inside its own listener; destroy it after the send has returned");
    }
    check_threads_ = false;
    *self_ = nullptr;
    // From now on these cannot reach the bus to leave it.
    observers.Clear();
    std::erase_if(hooks, [](const Hook* hook) { return !hook->is_owned_by_bus(); });
    listeners.EndAll();
    listeners.ReapAll();
    holds.Clear();
    queue.Close();
  }

  CoreRef Ref() const override { return CoreRef(self_); }

  void AdoptThread() override { thread_ = std::this_thread::get_id(); }

  void CheckThread() const override {
    if (check_threads_ && std::this_thread::get_id() != thread_) {
      Abort("a bus was called from the wrong thread; use a Poster there, or call AdoptThread");
    }
  }

  void ShrinkToFit() override {
    CheckThread();
    if (IsCallingOut() || listeners.reaping()) {
      return ReportMisuse("ShrinkToFit was called inside a listener, and did nothing");
    }
    queue.ShrinkToFit();
    holds.ShrinkToFit();
    router.ShrinkToFit();
    hierarchy.ShrinkToFit();
    listeners.ShrinkToFit();
    channels.ShrinkToFit();
    filters.ShrinkToFit();
    keys.ShrinkToFit();
    entities.ShrinkToFit();
    for (Hook* hook : hooks) hook->ShrinkToFit();
  }

  void ReportMisuse(std::string_view message) override {
    errors.Report(Error::Code::kMisuse, std::string(message));
  }

  Entity CreateEntity(Entity parent) override {
    CheckThread();
    return hierarchy.Create(parent);
  }

  bool SetParent(Entity child, Entity parent) override {
    CheckThread();
    return hierarchy.SetParent(child, parent);
  }

  bool Destroy(Entity entity) override {
    CheckThread();
    return hierarchy.Destroy(entity);
  }

  bool DestroyLater(Entity entity) override {
    CheckThread();
    if (!entities.IsAlive(entity)) return false;
    if (AppendDestruction(queue.lane(), entity)) return true;
    queue.ReportFull(kDestruction.name);
    return false;
  }

  Entity EntityFor(Key key) override {
    CheckThread();
    if (key.is_global()) return {};
    const Entity entity = keys.FindOrCreate(key);
    entities[entity.index()].transient = false;
    return entity;
  }

  Entity FindEntity(Key key) const override {
    CheckThread();
    return keys.Find(key);
  }

  bool SetKey(Entity entity, Key key) override {
    CheckThread();
    if (!entities.IsAlive(entity)) return false;
    const Entity holder = keys.Find(key);
    if (key.is_global() || (holder && holder != entity)) {
      errors.Report(Error::Code::kMisuse,
                    absl::StrCat("SetKey: ", Describe(key),
                                 holder ? " already has another entity, which EntityFor gives"
                                        : " is the global send, and names no entity"));
      return false;
    }
    if (!holder) keys.Add(entity, key);
    entities[entity.index()].transient = false;
    return true;
  }

  std::optional<Key> KeyLike(Entity entity, Key example) const override {
    CheckThread();
    return keys.FirstLike(entity, example);
  }

  Outcome SendGlobal(const EventType& type, const void* event) override {
    Envelope envelope(type, event);
    envelope.origin.by_listener = dispatcher.depth > 0;
    return holds.Send(envelope);
  }

  Outcome SendTo(const EventType& type, const void* event, Entity target) override {
    Envelope envelope(type, event, target);
    envelope.origin.by_listener = dispatcher.depth > 0;
    return dispatcher.IsAlive(target) ? holds.Send(envelope) : Refuse(envelope);
  }

  Outcome SendToKey(const EventType& type, const void* event, Key target) override {
    Envelope envelope(type, event, target);
    return Dispatch(envelope);
  }

  void SendPosted(const EventType& type, const void* event, Entity target,
                  bool by_listener) override {
    Envelope envelope(type, event, target);
    envelope.origin.by_listener = by_listener;
    envelope.origin.source = queue.source();
    holds.Send(envelope);
  }

  Outcome Send(Envelope envelope) override { return Dispatch(envelope); }

  Outcome Refuse(const Envelope& envelope) override {
    observers.Undelivered(envelope, Fate::kDeadTarget);
    return Outcome::Refused();
  }

  void Settle() noexcept override {
    dispatcher.settle_depth = Dispatcher::kSettled;
    runaways.OutermostSendReturned();
    listeners.Settle();
  }

  bool Post(Envelope&& envelope) override {
    CheckThread();
    if (!HasTargetIfNeeded(envelope)) return false;
    // The event is meant for the key's entity, not for a later one with that key. An entity that
    // comes and goes with the key's listeners is another matter: it is looked up at the flush.
    if (envelope.origin.key) {
      const Entity entity = keys.Find(*envelope.origin.key);
      if (entity && !entities[entity.index()].transient) envelope.target = entity;
    }
    envelope.origin.by_listener = dispatcher.depth > 0;
    if (AppendEnvelope(queue.lane(), envelope)) return true;
    ReportFullQueue(envelope);
    return false;
  }

  void ReportDeadTarget(const Envelope& envelope) override {
    ShowRefusedPost(envelope, Fate::kDeadTarget);
  }

  void ReportFullQueue(const EventType& type, Entity target) override {
    ReportFullQueue({type, nullptr, target});
  }

  std::size_t Flush() override {
    CheckThread();
    if (dispatcher.depth > 0 || dispatcher.in_change || queue.flushing() || holds.open()) {
      errors.Report(Error::Code::kMisuse,
                    absl::StrCat("Flush was called inside ", holds.open() ? "a Hold" : "a listener",
                                 ", and did nothing"));
      return 0;
    }
    queue.BeginFlush();
    const absl::Cleanup end = [this] { queue.EndFlush(); };
    holds.DeliverChanges();  // What an exception left behind.
    AllHooks(hooks, [](Hook& hook) { return hook.BeforeFlush(), true; });
    const std::size_t taken = queue.DeliverBatch();
    AllHooks(hooks, [](Hook& hook) { return hook.AfterFlush(), true; });
    return taken;
  }

  std::size_t Pending() const override {
    CheckThread();
    return queue.pending();
  }

  void ClearQueue() override {
    CheckThread();
    queue.Clear();
  }

  std::shared_ptr<Lane> OpenPosterLane() override {
    CheckThread();
    std::shared_ptr<Lane> lane = queue.OpenPosterLane();
    lane->named_type = &kNamedType;
    return lane;
  }

  Listener* AddListener(const Newcomer& newcomer) override {
    const SubscribeOptions& options = newcomer.options;
    Channel* channel = channels.FindRecent(newcomer.topic.channel);
    if (channel == nullptr || newcomer.ops == nullptr || options.on.key() || options.force ||
        !options.with.component_ids.empty() || listeners.closed() || listeners.CanRelease(*channel))
        [[unlikely]] {
      return AddAnyListener(newcomer);
    }
    const std::optional<Entity>& entity = options.on.entity();
    if (entity && !dispatcher.IsAlive(*entity)) return nullptr;
    return &listeners.Add(*channel, entity ? entity->index() : kBusWidePlace, newcomer,
                          /*filter=*/0);
  }

  void EndListener(Listener& listener) noexcept override { listeners.Unsubscribe(listener); }

  void SetPaused(Listener& listener, bool paused) override {
    CheckThread();
    listeners.SetPaused(listener, paused);
  }

  std::size_t UnsubscribeAll(std::uint64_t id) override {
    CheckThread();
    Channel* channel = channels.Find(id);
    const std::size_t count = channel == nullptr ? 0 : listeners.EndOnChannel(*channel);
    listeners.Reap();
    return count;
  }

  std::size_t UnsubscribeOwner(const void* owner, const Where& on,
                               std::optional<std::uint64_t> id) override {
    CheckThread();
    const Channel* channel = id ? channels.Find(*id) : nullptr;
    const std::optional<Place> place = PlaceOf(on);
    if (!place || (id && channel == nullptr)) return 0;
    const std::size_t count =
        listeners.EndOwned(owner, place == kBusWidePlace ? std::nullopt : place, channel);
    listeners.Reap();
    return count;
  }

  bool Register(const Schema& schema) override {
    CheckThread();
    if (!schema.models.empty()) models();
    return registry.Add(schema);
  }

  void Unregister(const Schema& schema, bool accepted) noexcept override {
    if (accepted) {
      registry.Remove(schema);
    } else {
      registry.RemoveRefused(schema);
      if (models_ != nullptr) UnloadRefused(*models_, schema);
    }
    listeners.ReapAll();
  }

  const EventType* FindRegistered(std::uint64_t id) const override {
    CheckThread();
    return registry.Find(id);
  }

  const EventType* FindRegistered(std::string_view name) const override {
    CheckThread();
    return registry.Find(name);
  }

  std::span<const Schema* const> RegisteredSchemas() const override { return registry.schemas(); }

  std::uint64_t EndedRegistrations() const override { return registry.removals(); }

  const EventType& NamedType() const override { return kNamedType; }

  std::vector<std::string> ListenedNames() override { return detail::ListenedNames(*this); }

  bool AnyListenerFits(const NamedEvent& event) override {
    return detail::AnyListenerFits(*this, event);
  }

  void AddObserver(Observer& observer) override {
    observers.Add(observer);
    channels.UncacheAll();
  }

  void RemoveObserver(Observer& observer) noexcept override { observers.Remove(observer); }

  Models& models() override {
    CheckThread();
    if (models_ == nullptr) models_ = AttachModels(*this);
    return *models_;
  }

  void OpenHold() override {
    CheckThread();
    holds.Open();
  }

  void CloseHold(bool deliver) override {
    if (holds.Close() && deliver) holds.Release();
  }

  // Differs between copies of the library in one process.
  static constexpr char kCopy = 0;
  const char* const copy = &kCopy;

 private:
  EVENTBUS_ALWAYS_INLINE Outcome Dispatch(Envelope& envelope) {
    return Address(envelope) ? holds.Send(envelope) : Outcome::Refused();
  }

  // Completes the envelope. False, after an error, if it cannot be sent.
  EVENTBUS_INLINE_IF_OPTIMISED bool Address(Envelope& envelope) {
    CheckThread();
    if (!HasTargetIfNeeded(envelope)) [[unlikely]] {
      observers.Undelivered(envelope, Fate::kRefused);
      return false;
    }
    if (envelope.origin.key && !envelope.target) envelope.target = keys.Find(*envelope.origin.key);
    envelope.origin.by_listener |= dispatcher.depth > 0;
    return true;
  }

  // Whether the bus is in the middle of something, and has called the game from there.
  bool IsCallingOut() const {
    return dispatcher.depth > 0 || dispatcher.in_change || queue.flushing() ||
           hierarchy.destroying() || errors.reporting();
  }

  // Nothing for a dead entity, or a key that has none.
  std::optional<Place> PlaceOf(const Where& on) const {
    if (!on.entity() && !on.key()) return kBusWidePlace;
    if (on.key() && on.key()->is_global()) return kGlobalPlace;
    const Entity entity = on.key() ? keys.Find(*on.key()) : on.entity().value_or(Entity{});
    return entities.IsAlive(entity) ? std::optional(entity.index()) : std::nullopt;
  }

  // The compiler sees to this, except for `Mask{-1}`.
  bool HasTargetIfNeeded(const Envelope& envelope) {
    if (!envelope.global() || envelope.type->traits.scope != Scope::kTargeted) return true;
    ReportNoTarget(*envelope.type);
    return false;
  }

  EVENTBUS_NOINLINE void ReportFullQueue(const Envelope& envelope) {
    ShowRefusedPost(envelope, Fate::kQueueFull);
    queue.ReportFull(envelope.name());
  }

  void ShowRefusedPost(Envelope envelope, Fate fate) {
    envelope.origin.source = Source::kQueue;
    envelope.origin.by_listener = dispatcher.depth > 0;
    observers.Undelivered(envelope, fate);
  }

  EVENTBUS_NOINLINE void ReportNoTarget(const EventType& type) {
    errors.Report(Error::Code::kMisuse,
                  absl::StrCat(std::string(type.name),
                               " has the scope TARGETED, and cannot be sent globally"));
  }

  // AddListener, with all that is rare.
  EVENTBUS_NOINLINE Listener* AddAnyListener(const Newcomer& newcomer) {
    const SubscribeOptions& options = newcomer.options;
    const std::optional<std::uint16_t> filter = filters.Intern(options.with);
    if (newcomer.ops == nullptr || !filter) {
      errors.Report(Error::Code::kMisuse,
                    absl::StrCat("a listener of ", std::string(newcomer.topic.name),
                                 filter ? " is null" : " has the 65,536th distinct `with`"));
      return nullptr;
    }
    Channel* channel = channels.Open(newcomer.topic);
    if (channel != nullptr && listeners.CanRelease(*channel)) {
      listeners.Release(*channel);
      channel = channels.Open(newcomer.topic);  // The captures' destructors may have done anything.
    }
    if (channel == nullptr || listeners.closed()) return nullptr;

    const std::optional<Key>& key = options.on.key();
    if (key && !key->is_global()) keys.FindOrCreate(*key);
    const std::optional<Place> place = PlaceOf(options.on);
    if (!place) return nullptr;
    absl::Cleanup undo = [&] {
      if (IsEntity(*place)) keys.FreeIfUnused(*place);
    };
    Listener& listener = listeners.Add(*channel, *place, newcomer, *filter);
    std::move(undo).Cancel();
    if (options.force && IsEntity(*place)) {
      for (Hook* hook : hooks) hook->AfterForce(*place);
    }
    return &listener;
  }

  std::unique_ptr<Models> models_;
  std::shared_ptr<Core*> self_ = std::make_shared<Core*>(this);
  std::thread::id thread_ = std::this_thread::get_id();
  bool check_threads_;
};

}  // namespace

Parts& PartsOf(Core& core) {
  auto& bus = static_cast<BusCore&>(core);
  if (bus.copy != &BusCore::kCopy) {
    Abort(
        "this layer was given a bus that another module's copy of libeventbus made; use it in "
        "that module, or link the shared library");
  }
  return bus;
}

std::unique_ptr<Core> Core::Make(Dispatcher& dispatcher, Lane& lane, BusOptions options,
                                 bool check_threads) {
  return std::make_unique<BusCore>(dispatcher, lane, std::move(options), check_threads);
}

}  // namespace eventbus::detail
