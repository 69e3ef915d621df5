// The real bus as a World, through its public API alone.

#include <array>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "eventbus/eventbus.h"
#include "tests/proof/game.eventbus.h"
#include "tests/proof/real_listeners.h"
#include "tests/proof/real_values.h"
#include "tests/proof/world.h"

namespace proof {
namespace {

using eventbus::Entity;
using eventbus::Extracted;
using eventbus::Subscription;
using game::Unit;

class RealBus final : public World {
 public:
  RealBus(Client& client, Limits limits)
      : client_(client),
        bus_(std::make_unique<eventbus::Bus>(
            eventbus::BusOptions{.max_depth = static_cast<std::uint32_t>(limits.max_depth),
                                 .max_cascade = static_cast<std::size_t>(limits.max_cascade),
                                 .on_error = [&client](const eventbus::Error& e) {
                                   if (!e.message().starts_with("ShrinkToFit"))
                                     client.HearError(FaultOf(e));
                                 }})) {
    for (eventbus::Poster& poster : posters_) poster = bus_->MakePoster();
  }

  // D10: some handles and posters end before the bus, and all else after it.
  ~RealBus() noexcept override {
    handles_.resize(handles_.size() / 2);
    posters_.front() = {};
    bus_.reset();
    delete hold_;
  }

  void Subscribe(const Options& options, Capture capture) override {
    const Ear& ear = ears_.emplace_back(Ear{&client_, static_cast<int>(ears_.size())});
    const eventbus::SubscribeOptions real{
        .on = WhereOf(options.on),
        .priority = options.priority,
        .with = {filters_.try_emplace(options.with, IdsOf(options.with)).first->second},
        .owner = options.owner ? &ears_[*options.owner] : nullptr,
        .once = options.once,
        .immediate = options.immediate,
        .force = options.force};
    handles_.push_back(Listen(*bus_, options, real, ear, std::move(capture)));
  }

  bool Active(int listener) override { return handles_[listener].active(); }

  void Unsubscribe(int listener, int way) override {
    Subscription& handle = handles_[listener];
    if (way % 4 == 0) {
      handle.Unsubscribe();
    } else if (way % 4 == 1) {
      handle = Subscription();
    } else if (way % 4 == 2) {
      const Subscription last(std::move(handle));
    } else {
      eventbus::Subscriptions all;
      all.Add(std::move(handle));
      all.Clear();
    }
  }

  void DetachHandle(int listener) override { handles_[listener].Detach(); }

  void SetPaused(int listener, bool paused) override {
    paused ? handles_[listener].Pause() : handles_[listener].Resume();
  }

  int UnsubscribeAll(Type type) override {
    if (type >= kNamed) return static_cast<int>(NameOf(type).UnsubscribeAll(*bus_));
    return static_cast<int>(AllEvents::Visit(type, [&]<class E> {  //
      return bus_->UnsubscribeAll<E>();
    }));
  }

  int UnsubscribeOwner(int owner, Target on, std::optional<Type> type) override {
    const Ear* ear = &ears_[owner];
    const eventbus::Where where = WhereOf(on);
    if (!type) return static_cast<int>(bus_->UnsubscribeOwner(ear, where));
    if (type >= kNamed) return static_cast<int>(NameOf(*type).UnsubscribeOwner(*bus_, ear, where));
    return static_cast<int>(AllEvents::Visit(*type, [&]<class E> {  //
      return bus_->UnsubscribeOwner<E>(ear, where);
    }));
  }

  Outcome Send(Event event, Target target, int way) override {
    return Aim(target, way, [&](auto... to) {
      if (event.type >= kNamed) {
        const std::string text = TextOf(event.value);
        return OutcomeOf(NameOf(event.type).Send(*bus_, to..., {event.value, text}), event);
      }
      return GameEvents::Visit(event.type, [&]<class E> {
        return OutcomeOf(E::Send(*bus_, to..., FieldsOf<E>(event.value)), event);
      });
    });
  }

  bool Post(int queue, Event event, Target target, int way) override {
    return queue == 0 ? PostTo(*bus_, event, target, way)
                      : PostTo(posters_[queue - 1], event, target, way);
  }

  int Flush() override {
    removed_.clear();
    return static_cast<int>(bus_->Flush());
  }

  int Pending() override { return static_cast<int>(bus_->pending()); }
  void ClearQueue() override { bus_->ClearQueue(); }
  void ShrinkToFit() override { bus_->ShrinkToFit(); }

  void Hold(const std::function<void()>& scope) override {
    const eventbus::Hold hold(*bus_);
    scope();
  }

  void ToggleHold() override {
    delete std::exchange(hold_, hold_ == nullptr ? new eventbus::Hold(*bus_) : nullptr);
  }

  Handle CreateEntity(Handle parent) override { return bus_->CreateEntity(At(parent)).bits(); }
  Handle CreateRoot() override { return bus_->CreateRoot().bits(); }
  bool IsAlive(Handle entity) override { return bus_->IsAlive(At(entity)); }
  Handle Parent(Handle child) override { return bus_->Parent(At(child)).bits(); }
  bool SetParent(Handle child, Handle parent) override {
    return bus_->SetParent(At(child), At(parent));
  }
  bool Destroy(Handle entity) override { return bus_->Destroy(At(entity)); }
  bool DestroyLater(Handle entity) override { return bus_->DestroyLater(At(entity)); }
  Handle EntityFor(int key) override { return bus_->EntityFor(KeyFor(key)).bits(); }
  Handle FindEntity(int key) override { return bus_->FindEntity(KeyFor(key)).bits(); }
  bool SetKey(Handle entity, int key) override { return bus_->SetKey(At(entity), KeyFor(key)); }

  void Add(Handle entity, Kind kind, const Sheet& sheet) override {
    if (kind == kUnit) bus_->Add<Unit>(At(entity), FieldsOf(sheet));
    if (kind == kPoint) bus_->Add<game::Point>(At(entity), {.x = sheet.values[kX]});
    if (kind == kRed) bus_->Add<game::Red>(At(entity));
    if (kind == kGreen) bus_->Add<game::Green>(At(entity));
  }

  bool Has(Handle entity, Kind kind) override {
    return Components::Visit(kind, [&]<class T> { return bus_->Has<T>(At(entity)); });
  }

  bool Remove(Handle entity, Kind kind) override {
    if (kind == kUnit) Remember(entity);
    return Components::Visit(kind, [&]<class T> { return bus_->Remove<T>(At(entity)); });
  }

  void Set(Handle entity, Field field, int value) override {
    if (field == kX) {
      if (auto* point = bus_->Get<game::Point>(At(entity))) point->set_x(value);
      return;
    }
    Unit* unit = bus_->Get<Unit>(At(entity));
    // M7: a removed model lasts until the next Flush, and setting it sends nothing.
    if (unit == nullptr && removed_.contains(entity)) unit = removed_[entity];
    if (unit == nullptr) return;
    if (field == kHealth) unit->set_health(value);
    if (field == kKills) unit->set_kills(value);
    if (field == kTitle) unit->set_title(std::string(value, 'x'));
  }

  Sheet Snapshot(Handle unit) override { return SheetOf(UnitOn(unit).Snapshot()); }
  void Assign(Handle unit, const Sheet& sheet) override { UnitOn(unit).Assign(FieldsOf(sheet)); }
  int KeyOf(Handle unit) override { return NumberOf(UnitOn(unit).key()); }

  std::vector<Handle> Elements(Handle unit, Field field) override {
    if (field == kPosition) return {UnitOn(unit).position().entity().bits()};
    std::vector<Handle> all;
    InCollection(UnitOn(unit), field, [&](auto& elements) {
      for (const Unit& element : elements) all.push_back(element.entity().bits());
    });
    return all;
  }

  Handle AddElement(Handle unit, Field field, int at, const Sheet& sheet) override {
    Unit& owner = UnitOn(unit);
    const Unit& element =
        field == kCrew ? owner.crew().Add(FieldsOf(sheet)) : owner.cargo().Add(at, FieldsOf(sheet));
    return element.entity().bits();
  }

  bool RemoveElement(Handle unit, Field field, int at) override {
    for (const Handle element : Elements(unit, field)) Remember(element);
    return InCollection(UnitOn(unit), field, [&](auto& elements) { return elements.Remove(at); });
  }

  void ClearElements(Handle unit, Field field) override {
    InCollection(UnitOn(unit), field, [](auto& elements) { elements.Clear(); });
  }

  void Extract(Handle unit, Field field, int at) override {
    extracted_.push_back(
        InCollection(UnitOn(unit), field, [&](auto& elements) { return elements.Extract(at); }));
  }

  bool Insert(Handle unit, Field field, int at) override {
    Extracted<Unit> element = TakeExtracted();
    return InCollection(UnitOn(unit), field, [&](auto& elements) {
      return elements.Insert(at, std::move(element)) != nullptr;
    });
  }

  void DropExtracted() override { const Extracted<Unit> dropped = TakeExtracted(); }

 private:
  // Calls `send` with no target, an entity or a key.
  template <class F>
  static std::invoke_result_t<F> Aim(Target target, int way, F send) {
    if (target.is == Target::kEntity) return send(At(target.entity));
    if (target.is == Target::kKey) return send(KeyFor(target.key));
    return way % 8 == 7 ? send(eventbus::Key(eventbus::Mask{-1})) : send();
  }

  template <class Queue>
  static bool PostTo(Queue& queue, Event event, Target target, int way) {
    return Aim(target, way, [&](auto... to) {
      if (event.type >= kNamed) {
        const std::string text = TextOf(event.value);
        return NameOf(event.type).Post(queue, to..., {event.value, text});
      }
      return GameEvents::Visit(event.type, [&]<class E> {
        using Posted = std::conditional_t<eventbus::Collector<E>, game::Ping, E>;  // Never asked.
        return Posted::Post(queue, to..., FieldsOf<Posted>(event.value));
      });
    });
  }

  Unit& UnitOn(Handle entity) { return *bus_->Get<Unit>(At(entity)); }

  void Remember(Handle entity) {
    if (Unit* unit = bus_->Get<Unit>(At(entity))) removed_[entity] = unit;
  }

  Extracted<Unit> TakeExtracted() {
    if (extracted_.empty()) return {};
    Extracted<Unit> last = std::move(extracted_.back());
    extracted_.pop_back();
    return last;
  }

  Client& client_;
  std::deque<Ear> ears_;
  std::map<unsigned, std::vector<std::uint64_t>> filters_;
  std::unique_ptr<eventbus::Bus> bus_;
  std::deque<Subscription> handles_;
  std::array<eventbus::Poster, kQueues - 1> posters_;
  eventbus::Hold* hold_ = nullptr;  // No smart pointer lets a destructor throw.
  std::deque<Extracted<Unit>> extracted_;
  std::map<Handle, Unit*> removed_;  // Units that may have been, since the last Flush began.
};

}  // namespace

std::unique_ptr<World> MakeRealBus(Client& client, Limits limits) {
  return std::make_unique<RealBus>(client, limits);
}

}  // namespace proof
