// The rules of docs/delivery.md and docs/models.md as a program: slow, and meant to be obviously
// right. Nothing is cached, indexed or reused. The rules are in four files:
//
//   reference_delivery.cc   listeners, sends and the queue     D1 to D7, D9, D11, D12, M6
//   reference_turns.cc      holds, and the order of changes    H1 to H3
//   reference_entities.cc   keys, the tree and destruction     D8, M4, M5
//   reference_models.cc     components, fields, collections    M1 to M4, M7, M8
#ifndef EVENTBUS_TESTS_PROOF_REFERENCE_H_
#define EVENTBUS_TESTS_PROOF_REFERENCE_H_

#include <array>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "tests/proof/world.h"

namespace proof {

class Reference final : public World {
 public:
  Reference(Client& client, Limits limits) : client_(client), limits_(limits) {}

  void Subscribe(const Options& options, Capture capture) override;
  bool Active(int listener) override;
  void Unsubscribe(int listener, int way) override;
  void DetachHandle(int listener) override;
  void SetPaused(int listener, bool paused) override;
  int UnsubscribeAll(Type type) override;
  int UnsubscribeOwner(int owner, Target on, std::optional<Type> type) override;

  Outcome Send(Event event, Target target, int way) override;
  bool Post(int queue, Event event, Target target, int way) override;
  int Flush() override;
  int Pending() override;
  void ClearQueue() override;
  void ShrinkToFit() override {}

  void Hold(const std::function<void()>& scope) override;
  void ToggleHold() override;

  Handle CreateEntity(Handle parent) override;
  Handle CreateRoot() override;
  bool IsAlive(Handle entity) override { return entities_[entity].alive; }
  Handle Parent(Handle child) override { return entities_[child].parent; }
  bool SetParent(Handle child, Handle parent) override;
  bool Destroy(Handle entity) override;
  bool DestroyLater(Handle entity) override;
  Handle EntityFor(int key) override;
  Handle FindEntity(int key) override;
  bool SetKey(Handle entity, int key) override;

  void Add(Handle entity, Kind kind, const Sheet& sheet) override;
  bool Has(Handle entity, Kind kind) override { return Get(entity, kind) != nullptr; }
  bool Remove(Handle entity, Kind kind) override;
  void Set(Handle entity, Field field, int value) override;

  Sheet Snapshot(Handle unit) override;
  void Assign(Handle unit, const Sheet& sheet) override;
  int KeyOf(Handle unit) override;
  std::vector<Handle> Elements(Handle unit, Field field) override;
  Handle AddElement(Handle unit, Field field, int at, const Sheet& sheet) override;
  bool RemoveElement(Handle unit, Field field, int at) override;
  void ClearElements(Handle unit, Field field) override;
  void Extract(Handle unit, Field field, int at) override;
  bool Insert(Handle unit, Field field, int at) override;
  void DropExtracted() override;

 private:
  struct Listener {
    int number;
    Options options;  // `on` is never a key.
    Capture capture;
    bool ended = false;
    bool has_handle = true;
    bool paused = false;
    int calls_running = 0;
  };

  struct Component {
    Kind kind;
    Handle entity;
    std::array<int, kFields> values{};
    std::array<std::vector<Handle>, kFields> children{};
    int changed_fields = 0;
    bool removed = false;
  };

  // Where a model holds an entity, or last did.
  struct Seat {
    Kind kind;  // Of the component that the entity was made for.
    Handle owner = 0;
    std::optional<Field> field{};
    int key = kNoName;
    Component* holder = nullptr;  // Null once it has left.
  };

  struct Entity {
    bool alive = false;
    bool doomed = false;
    bool transient = false;  // It exists only because of `.on = key`.
    bool dismissed = false;  // A collection removed it, and it waits to be destroyed.
    bool is_root = false;
    bool rooted = false;  // As it was last told.
    Handle parent = 0;
    std::vector<Handle> children{};
    std::vector<int> keys{};
    std::vector<Component*> components{};
    std::optional<Seat> seat{};
  };

  enum class Pass { kEveryone, kImmediate, kHeld };

  // An event, with all that is settled at the moment when it is sent.
  struct Sent {
    Event event;
    Target target;
    std::vector<Handle> walk{};         // D7: the target, and its ancestors if the event bubbles.
    std::vector<Listener*> audience{};  // D5: who listened on its way, in the order of D2.
    std::optional<Field> field{};       // M6: the collection of an Added or a Removed.
    Pass pass = Pass::kEveryone;
  };

  struct Delivery {
    Sent& sent;
    bool consumed = false;
    bool stopped = false;
  };

  // In both of these, a BeforeDestroy stands for the destruction of its target.
  struct Posted {
    Event event;
    Target target;
    int serial;
  };
  using Line = std::deque<Sent>;

  // reference_delivery.cc
  void End(Listener& listener);
  int EndEach(const std::function<bool(const Options&)>& chosen);
  bool AnyListener(const std::function<bool(const Options&)>& chosen) const;
  bool IsListenedTo(Type type) const;
  Sent Address(Event event, Target target);
  Outcome SendAccepted(Event event, Target target);
  bool Admit(const Sent& sent);
  std::set<Type> Cycle(Type next) const;
  Outcome Deliver(Sent sent);
  void Step(Delivery& delivery, std::optional<Handle> entity, bool takes_everyone);
  bool Hears(const Listener& listener, const Sent& sent, Handle current);
  Reply CallListener(Listener& listener, const Delivery& delivery, Handle current);
  std::optional<int> GameIdOf(Target target) const;
  bool Misuse();

  // reference_turns.cc
  Outcome HoldBack(Sent sent);
  void EndHold();
  void Raise(Event event, Handle target, std::optional<Field> field = {});
  void DestroyInTurn(Handle entity);
  bool CountTowardsCascade(bool heard);
  void TakeTurns();
  void ReleaseHeld();
  void TakeTurn(Line& line);

  // reference_entities.cc
  Handle NewEntity();
  bool IsWell(Handle entity) const { return entities_[entity].alive && !entities_[entity].doomed; }
  Handle Lookup(int key) const;
  Handle LookupOrCreate(int key);
  void EndIfUnused(Handle entity);
  std::vector<Handle> Lineage(Handle entity) const;
  std::vector<Handle> ParentsFirst(Handle top) const;
  bool IsWithin(Handle entity, Handle top) const;
  bool IsSingularChild(Handle entity) const;
  void Attach(Handle child, Handle parent);
  void Detach(Handle child);
  void RaisePlacement(Type type, Handle child);
  void TellOfRoots(Handle top);
  void Doom(Handle entity, std::vector<Handle>& doomed);
  void Bury(const std::vector<Handle>& doomed);
  void Forget(Handle entity);

  // reference_models.cc
  Component* Get(Handle entity, Kind kind) const;
  void Make(Handle entity, Kind kind, const Sheet& sheet);
  Handle MakeChild(Component& owner, Field field, int at, const Sheet& sheet);
  void Lose(Component& component);
  bool IsMuted(const Component& component) const;
  bool Change(Component& component, Field field, int previous = 0);
  bool Write(Component& component, Field field, int value);
  void RaiseChanged();
  Handle Find(const Component& unit, Field field, int at) const;
  void Put(Handle child, Component& owner, Field field, int at);
  Handle Grow(Component& unit, Field field, int at, const Sheet& sheet);
  void Dismiss(Handle entity);
  void Apply(Component& unit, const Sheet& sheet);

  Client& client_;
  Limits limits_;

  std::deque<Listener> listeners_;
  std::vector<Listener*> live_;     // In order of subscription.
  std::vector<Capture> lingering_;  // Of listeners that ended during their own call.
  std::vector<Type> running_;       // The deliveries, outermost first.
  std::set<Type> refused_;
  bool runaway_reported_ = false;
  std::array<std::deque<Posted>, kQueues> queues_;
  int posts_ = 0;

  int holds_ = 0;
  bool unscoped_hold_ = false;
  Line waiting_;  // For their turn.
  Line held_;     // Have had their turn, and wait for the end of the Hold.
  std::optional<std::size_t> turns_depth_;  // While turns are taken: the deliveries around them.
  bool releasing_ = false;
  int cascade_ = 0;
  bool unheard_ = false;

  std::deque<Entity> entities_{1};  // By handle.
  std::map<int, Handle> keys_;
  std::set<int> fading_keys_;

  std::deque<Component> components_;
  std::vector<Component*> changed_;
  std::vector<Handle> extracted_;
};

}  // namespace proof

#endif  // EVENTBUS_TESTS_PROOF_REFERENCE_H_
