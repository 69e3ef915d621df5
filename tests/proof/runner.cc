#include "tests/proof/runner.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "tests/proof/cast.h"

namespace proof {
namespace {

struct Thrown {};

// A small tree of Units, with few distinct values so that an Assign often finds one unchanged.
Sheet SheetFrom(int seed, int key = 0) {
  Sheet sheet{.key = key, .values = {seed % 3, seed / 2 % 2, seed % 5 / 3 * 30, seed % 7 / 4}};
  for (int i = 0; i < seed % 11 / 4; ++i) sheet.crew.push_back(SheetFrom(seed / 12 + i));
  for (int i = 0; i < seed % 13 / 5; ++i) {
    sheet.cargo.push_back(SheetFrom(seed / 16 + i, seed % 3 + 9 * i));
  }
  return sheet;
}

class Runner final : public Client {
 public:
  Runner(const Program& program, std::size_t max_lines)
      : program_(program), max_lines_(max_lines) {}

  Trace Run(WorldMaker make_world) && {
    std::unique_ptr<World> world = make_world(*this, program_.limits);
    world_ = world.get();
    Perform(program_.steps);
    Note("the bus ends");
    world.reset();
    Note("# captures are left", captures_);
    return std::move(trace_);
  }

 private:
  struct Listener {
    const Step* step;
    int calls_running = 0;
  };

  // What a step can know of where it runs.
  struct Scene {
    std::optional<int> listener{};
    Handle current = 0;
    Reply* reply = nullptr;
    unsigned round = 0;
  };

  // The world's calls.

  Reply Hear(const Call& call) override {
    const Event& event = call.event;
    if (IsBuiltIn(event.type)) {
      for (const Handle each : {call.target, call.current, event.subject, event.parent}) {
        cast_.Meet(each);
      }
    }
    if (!trace_.left_open) ++trace_.calls;
    Note("listener # hears %(#, was #, of $, in $) target=$ current=$ id=# stopped=#",
         call.listener, event.type, event.value, event.previous, cast_.NumberOf(event.subject),
         cast_.NumberOf(event.parent), cast_.NumberOf(call.target), cast_.NumberOf(call.current),
         call.game_id.value_or(-1), call.stopped);
    Reply reply{.answer = (event.value * 31 + call.listener) % 100'003};
    RunListener({.listener = call.listener,
                 .current = cast_.NumberOf(call.current) != kNull ? call.current : 0,
                 .reply = &reply,
                 .round = static_cast<unsigned>(call.listener + event.value)});
    return reply;
  }

  void HearError(Fault fault) override {
    Note(fault == Fault::kRunaway  ? "error: a runaway"
         : fault == Fault::kMisuse ? "error: misuse"
                                   : "error: another");
  }

  // The order in which captures end is not promised, so only those that one Unsubscribe ends act.
  void CaptureEnded(int number) override {
    Listener& listener = listeners_[number];
    --captures_;
    if (listener.calls_running > 0) Note("listener # loses its captures while it runs", number);
    if (unsubscribing_ != number) return;
    unsubscribing_.reset();
    Note("listener # loses its captures", number);
    if (listener.step->manner.dying_runs_body) Try([&] { RunListener({.listener = number}); });
  }

  void LeftOpen() override { trace_.left_open = true; }

  // Control.

  template <class... Values>
  void Note(const char* text, Values... values) {
    if (!trace_.left_open) trace_.lines.push_back({text, depth_, {static_cast<int>(values)...}});
  }

  // Notes a call of the world that is about to be made.
  template <class... Values>
  void Begin(const char* text, Values... values) {
    ++trace_.operations;
    Note(text, values...);
  }

  void Gives(int result) { Note("gives #", result); }
  void GivesEntity(Handle entity) { Note("gives $", cast_.Meet(entity)); }

  void RunListener(Scene scene) {
    Listener& listener = listeners_[*scene.listener];
    ++listener.calls_running;
    ++depth_;
    std::swap(scene_, scene);
    const absl::Cleanup leave = [&] {
      scene_ = scene;
      --depth_;
      --listener.calls_running;
    };
    Perform(listener.step->body);
  }

  void Try(auto attempt) {
    try {
      attempt();
    } catch (const Thrown&) {
      Note("caught");
    }
  }

  bool MayGoOn() const {
    return !trace_.left_open && trace_.lines.size() <= max_lines_ && (depth_ == 0 || fuel_ > 0);
  }

  void Perform(const std::vector<Step>& steps) {
    for (const Step& step : steps) {
      if (!MayGoOn()) return;
      fuel_ = depth_ == 0 ? program_.fuel : fuel_ - 1;
      if (depth_ > 0 || scopes_ > 0) {
        Perform(step);
      } else {
        Try([&] { Perform(step); });
      }
      if (depth_ > 0) continue;
      // D6: by now every listener that has ended has lost its captures.
      if (std::exchange(noted_captures_, captures_) != captures_) Note("# captures", captures_);
    }
  }

  void Perform(const Step& step) {
    if (step.verb < Verb::kSubscribe) return PerformBlock(step);
    if (step.verb < Verb::kSend) return PerformOnListeners(step);
    if (step.verb < Verb::kConsume) return PerformOnEvents(step);
    if (step.verb < Verb::kCreate) return PerformReply(step.verb);
    if (step.verb < Verb::kAdd) return PerformOnEntities(step);
    if (step.verb < Verb::kAssign) return PerformOnComponents(step);
    if (const Handle unit = PickUnit(step.at)) PerformOnUnit(step, unit);
  }

  // Operands.

  int Draw(Number number) const {
    const std::uint64_t mixed = (scene_.round + 1) * 0x9e3779b97f4a7c15 * (2U * number.spread + 1);
    return number.least + static_cast<int>((mixed >> 33) % (number.spread + 1U));
  }

  Handle PickEntity(Pick pick) {
    if (pick.from == Pick::kNone) return 0;
    if (pick.from == Pick::kOwn && scene_.current != 0) return scene_.current;
    const auto is_alive = [&](Handle entity) { return world_->IsAlive(entity); };
    return cast_.entities.Pick(pick.from != Pick::kOldest, Draw(pick.n), is_alive).value_or(0);
  }

  Handle PickUnit(Pick pick) {
    for (int i = 0; i < 8; ++i, ++pick.n.least) {
      if (const Handle entity = PickEntity(pick); world_->Has(entity, kUnit)) return entity;
    }
    return 0;
  }

  Target PickTarget(Pick pick, bool may_be_anywhere) {
    if (pick.from == Pick::kAnywhere && may_be_anywhere) return {Target::kAnywhere};
    if (pick.from <= Pick::kAnywhere) return {Target::kGlobal};
    if (pick.from == Pick::kKey) return {.is = Target::kKey, .key = Draw(pick.n)};
    return {Target::kEntity, PickEntity(pick)};
  }

  std::optional<int> PickListener(Pick pick) {
    if (pick.from == Pick::kOwn && scene_.listener) return scene_.listener;
    const auto is_alive = [&](int listener) { return world_->Active(listener); };
    return cast_.listeners.Pick(pick.from != Pick::kOldest, Draw(pick.n), is_alive);
  }

  // An owner is the object of a listener, which need not be alive.
  std::optional<int> PickOwner(Pick pick) {
    if (pick.from == Pick::kNone || listeners_.empty()) return std::nullopt;
    if (pick.from != Pick::kOldest) return PickListener(pick);
    return Draw(pick.n) % static_cast<int>(listeners_.size());
  }

  // The verbs.

  void PerformBlock(const Step& step) {
    if (step.verb == Verb::kTry) return Try([&] { Perform(step.body); });
    if (step.verb == Verb::kHold) {
      Begin("Hold {");
      ++scopes_;
      const absl::Cleanup leave = [&] { --scopes_; };
      world_->Hold([&] {
        Perform(step.body);
        Note("}");
      });
      return Note("the Hold has ended");
    }
    const absl::Cleanup restore = [&, round = scene_.round] { scene_.round = round; };
    for (int left = Draw(step.n); left > 0 && MayGoOn(); --left, ++scene_.round) Perform(step.body);
  }

  void Subscribe(const Step& step) {
    const Manner& manner = step.manner;
    Options options{.type = static_cast<Type>(Draw(step.type)),
                    .on = PickTarget(step.at, /*may_be_anywhere=*/true),
                    .priority = Draw(step.n),
                    .with = static_cast<unsigned>(Draw(manner.with)),
                    .owner = PickOwner(step.other),
                    .once = manner.once,
                    .immediate = manner.immediate,
                    .force = manner.force,
                    .shape = static_cast<Shape>(Draw(manner.shape))};
    if (manner.collection && (options.type == kAdded || options.type == kRemoved) &&
        world_->Has(options.on.entity, kUnit)) {
      options.collection = Draw(step.which) % 2 == 0 ? kCrew : kCargo;
    }
    if (options.collection || (options.shape != Shape::kMethod && !HasEveryShape(options.type))) {
      options.shape = Shape::kOwning;
    }
    const int number = static_cast<int>(listeners_.size());
    const bool has_capture = options.shape >= Shape::kOwning;
    listeners_.push_back({&step});
    cast_.listeners.Add(number);
    captures_ += has_capture ? 1 : 0;
    Begin("listener # = Subscribe % on $ priority=# with=# owner=# shape=#", number, options.type,
          cast_.NumberOf(options.on), options.priority, options.with, options.owner.value_or(-1),
          options.shape);
    world_->Subscribe(options, Capture(has_capture ? this : nullptr, {number}));
  }

  void Unsubscribe(int listener, int way) {
    const bool active = world_->Active(listener);
    Begin("Unsubscribe # (active=#)", listener, active);
    // D6: unless it is running, its captures go at once.
    if (active && listeners_[listener].calls_running == 0) unsubscribing_ = listener;
    world_->Unsubscribe(listener, way);
    unsubscribing_.reset();
  }

  void PerformOnListeners(const Step& step) {
    const auto type = static_cast<Type>(Draw(step.type));
    if (step.verb == Verb::kSubscribe) return Subscribe(step);
    if (step.verb == Verb::kUnsubscribeAll) {
      Begin("UnsubscribeAll %", type);
      return Gives(world_->UnsubscribeAll(type));
    }
    const bool by_owner = step.verb == Verb::kUnsubscribeOwner;
    const std::optional<int> listener = by_owner ? PickOwner(step.other) : PickListener(step.other);
    if (!listener) return;
    if (by_owner) {
      const Target on = PickTarget(step.at, /*may_be_anywhere=*/true);
      const bool narrow = Draw(step.which) % 2 == 1;
      Begin(narrow ? "UnsubscribeOwner # on $ of %" : "UnsubscribeOwner # on $", *listener,
            cast_.NumberOf(on), type);
      Gives(world_->UnsubscribeOwner(*listener, on, narrow ? std::optional(type) : std::nullopt));
    } else if (step.verb == Verb::kSubscribeAgain) {
      Subscribe(*listeners_[*listener].step);
    } else if (step.verb == Verb::kUnsubscribe) {
      Unsubscribe(*listener, Draw(step.which));
    } else if (step.verb == Verb::kDetach) {
      Begin("Detach #", *listener);
      world_->DetachHandle(*listener);
    } else {
      Begin(step.verb == Verb::kPause ? "Pause #" : "Resume #", *listener);
      world_->SetPaused(*listener, step.verb == Verb::kPause);
    }
  }

  void PerformOnEvents(const Step& step) {
    if (step.verb == Verb::kToggleHold) {
      Begin("ToggleHold");
      return world_->ToggleHold();
    }
    if (step.verb == Verb::kClearQueue) {
      Begin("ClearQueue (# pending)", world_->Pending());
      return world_->ClearQueue();
    }
    if (step.verb == Verb::kFlush) {
      Begin("Flush (# pending)", world_->Pending());
      return Gives(world_->Flush());
    }
    const Event event{static_cast<Type>(Draw(step.type)), ++events_};
    const Target target = PickTarget(step.at, /*may_be_anywhere=*/false);
    if (step.verb == Verb::kPost && event.type != kPrice) {
      const int queue = Draw(step.which) % World::kQueues;
      Begin("Post %(#) to $ in queue #", event.type, event.value, cast_.NumberOf(target), queue);
      return Gives(world_->Post(queue, event, target, Draw(step.n)));
    }
    Begin("Send %(#) to $", event.type, event.value, cast_.NumberOf(target));
    const Outcome outcome = world_->Send(event, target, Draw(step.n));
    Note("gives # consumed=# refused=#", outcome.value, outcome.consumed, outcome.refused);
  }

  void PerformReply(Verb verb) {
    if (verb == Verb::kThrow) {
      Note("throw");
      throw Thrown();
    }
    if (scene_.reply == nullptr) return;
    scene_.reply->consume |= verb == Verb::kConsume;
    scene_.reply->stop |= verb == Verb::kStop;
    scene_.reply->stop_immediately |= verb == Verb::kStopImmediately;
  }

  void PerformOnEntities(const Step& step) {
    const Handle entity = PickEntity(step.at);
    const int number = cast_.NumberOf(entity);
    const int key = Draw(step.n);
    switch (step.verb) {
      case Verb::kCreate:
        Begin("CreateEntity under $", number);
        return GivesEntity(world_->CreateEntity(entity));
      case Verb::kCreateRoot:
        Begin("CreateRoot");
        return GivesEntity(world_->CreateRoot());
      case Verb::kSetParent: {
        const Handle parent = PickEntity(step.other);
        Begin("SetParent of $ from $ to $", number, cast_.Meet(world_->Parent(entity)),
              cast_.NumberOf(parent));
        return Gives(world_->SetParent(entity, parent));
      }
      case Verb::kDestroy:
        Begin("Destroy $", number);
        return Gives(world_->Destroy(entity));
      case Verb::kDestroyLater:
        Begin("DestroyLater $", number);
        return Gives(world_->DestroyLater(entity));
      case Verb::kEntityFor:
        Begin("EntityFor key #", key);
        return GivesEntity(world_->EntityFor(key));
      case Verb::kSetKey:
        Begin("SetKey of $ to #", number, key);
        return Gives(world_->SetKey(entity, key));
      default: {
        Begin("FindEntity key #", key);
        const Handle found = world_->FindEntity(key);
        return Note("gives $ (found=#)", cast_.NumberOf(found), found != 0);
      }
    }
  }

  void PerformOnComponents(const Step& step) {
    const Handle entity = PickEntity(step.at);
    const int number = cast_.NumberOf(entity);
    const int n = Draw(step.n);
    if (step.verb == Verb::kSet) {
      const auto field = static_cast<Field>(Draw(step.which) % kCrew);
      Begin("Set field # of $ to #", field, number, n);
      return world_->Set(entity, field, n);
    }
    const auto kind = static_cast<Kind>(Draw(step.which) % kKinds);
    if (step.verb == Verb::kRemove) {
      Begin("Remove component # from $", kind, number);
      return Gives(world_->Remove(entity, kind));
    }
    Begin("Add component # to $ from sheet #", kind, number, n);
    world_->Add(entity, kind, SheetFrom(n));
    Gives(world_->Has(entity, kind));
  }

  void PerformOnUnit(const Step& step, Handle unit) {
    const int number = cast_.NumberOf(unit);
    const Field field = Draw(step.which) % 2 == 0 ? kCrew : kCargo;
    const int n = Draw(step.n);
    const Sheet sheet = SheetFrom(Draw(step.other.n));
    switch (step.verb) {
      case Verb::kAssign:
        Begin("Assign $ sheet #", number, Draw(step.other.n));
        return world_->Assign(unit, sheet);
      case Verb::kInspect:
        return Inspect(unit);
      case Verb::kAddElement:
        Begin("Add to field # of $ at # sheet #", field, number, n, Draw(step.other.n));
        return GivesEntity(world_->AddElement(unit, field, n, sheet));
      case Verb::kRemoveElement:
        Begin("Remove from field # of $ at #", field, number, n);
        return Gives(world_->RemoveElement(unit, field, n));
      case Verb::kClearElements:
        Begin("Clear field # of $", field, number);
        return world_->ClearElements(unit, field);
      case Verb::kExtract:
        Begin("Extract from field # of $ at #", field, number, n);
        return world_->Extract(unit, field, n);
      case Verb::kInsert:
        Begin("Insert into field # of $ at #", field, number, n);
        return Gives(world_->Insert(unit, field, n));
      default:
        Begin("drop the last extracted");
        return world_->DropExtracted();
    }
  }

  void Inspect(Handle unit) {
    Begin("Inspect $: key #", cast_.NumberOf(unit), world_->KeyOf(unit));
    for (const Field field : {kPosition, kCrew, kCargo}) {
      for (const Handle each : world_->Elements(unit, field)) {
        Note("field # holds $", field, cast_.Meet(each));
      }
    }
    NoteSheet(world_->Snapshot(unit));
  }

  void NoteSheet(const Sheet& sheet) {
    const auto& [health, kills, title, x] = sheet.values;
    Note("sheet key=# health=# kills=# title=# x=# crew=# cargo=#", sheet.key, health, kills, title,
         x, sheet.crew.size(), sheet.cargo.size());
    for (const Sheet& each : sheet.crew) NoteSheet(each);
    for (const Sheet& each : sheet.cargo) NoteSheet(each);
  }

  const Program& program_;
  std::size_t max_lines_;
  World* world_ = nullptr;
  Trace trace_;
  Cast cast_;
  std::deque<Listener> listeners_;
  Scene scene_;
  int depth_ = 0;   // Of listeners, and of their captures' destructors.
  int scopes_ = 0;  // Of Holds, which an exception is to unwind.
  int fuel_ = 0;
  int events_ = 0;
  int captures_ = 0;
  int noted_captures_ = 0;
  std::optional<int> unsubscribing_;
};

}  // namespace

Trace Run(const Program& program, WorldMaker make_world, std::size_t max_lines) {
  return Runner(program, max_lines).Run(make_world);
}

}  // namespace proof
