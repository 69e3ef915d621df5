// The Core: checks each call, and hands it to the part whose job it is.

#include <memory>
#include <string>
#include <thread>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "eventbus/detail/core.h"
#include "src/core/parts.h"
#include "src/core/records.h"
#include "src/models/layer.h"
#include "src/named/listened.h"
#include "src/named/named_type.h"
#include "src/sending.h"
#include "src/subscribing.h"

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

  Outcome Send(Envelope&& envelope) override { return Dispatch(envelope); }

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
    return detail::Post(*this, envelope);
  }

  void ReportDeadTarget(const Envelope& envelope) override {
    ShowRefusedPost(*this, envelope, Fate::kDeadTarget);
  }

  void ReportFullQueue(const EventType& type, Entity target) override {
    detail::ReportFullQueue(*this, {type, nullptr, target});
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
    TellHooks(&Hook::BeforeFlush);
    const std::size_t taken = queue.DeliverBatch();
    TellHooks(&Hook::AfterFlush);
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
    return detail::AddListener(*this, newcomer);
  }

  void EndListener(Listener& listener) noexcept override { listeners.Unsubscribe(listener); }

  void SetPaused(Listener& listener, bool paused) override {
    CheckThread();
    listeners.SetPaused(listener, paused);
  }

  std::size_t UnsubscribeAll(std::uint64_t id) override {
    CheckThread();
    return detail::UnsubscribeAll(*this, id);
  }

  std::size_t UnsubscribeOwner(const void* owner, const Where& on,
                               std::optional<std::uint64_t> id) override {
    CheckThread();
    return detail::UnsubscribeOwner(*this, owner, on, id);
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
    CheckThread();
    return Address(*this, envelope) ? holds.Send(envelope) : Outcome::Refused();
  }

  void TellHooks(void (Hook::*method)()) const {
    AllHooks(hooks, [method](Hook& hook) {
      (hook.*method)();
      return true;
    });
  }

  // Whether the bus is in the middle of something, and has called the game from there.
  bool IsCallingOut() const {
    return dispatcher.depth > 0 || dispatcher.in_change || queue.flushing() ||
           hierarchy.destroying() || errors.reporting();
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
