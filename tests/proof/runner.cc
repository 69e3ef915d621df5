// What each verb does with its operands.

#include "tests/proof/runner.h"

#include <cstdint>
#include <optional>

#include "absl/cleanup/cleanup.h"
#include "tests/proof/stage.h"

namespace proof {
namespace {

// A small tree of Units, with few distinct values so that an Assign often finds one unchanged.
Sheet SheetFrom(int seed, int key = 0) {
  Sheet sheet{.key = key, .values = {seed % 3, seed / 2 % 2, seed % 5 / 3 * 30, seed % 7 / 4}};
  for (int i = 0; i < seed % 11 / 4; ++i) sheet.crew.push_back(SheetFrom(seed / 12 + i));
  for (int i = 0; i < seed % 13 / 5; ++i) {
    sheet.cargo.push_back(SheetFrom(seed / 16 + i, seed % 3 + 9 * i));
  }
  return sheet;
}

class Runner final : public Stage {
 public:
  using Stage::Stage;

 private:
  void PerformStep(const Step& step) override {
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
    const int with = Draw(manner.with);
    Options options{.type = static_cast<Type>(Draw(step.type)),
                    .on = PickTarget(step.at, /*may_be_anywhere=*/true),
                    .priority = Draw(step.n),
                    .with = static_cast<unsigned>(with < kPlainWiths ? with : with << kKinds),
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
    if (step.verb == Verb::kShrinkToFit) {
      Begin("ShrinkToFit");
      return world_->ShrinkToFit();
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
};

}  // namespace

Trace Run(const Program& program, WorldMaker make_world) { return Runner(program).Run(make_world); }

}  // namespace proof
