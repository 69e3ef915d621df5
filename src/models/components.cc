#include "src/models/components.h"

#include <span>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "src/core/shrink.h"
#include "src/models/seats.h"

namespace eventbus::detail {
namespace {

void Free(Model& model) {
  delete StateOf(model).seat;
  StateOf(model).type->free(&model);
}

void Push(Model*& chain, Model& model) { StateOf(model).older = std::exchange(chain, &model); }
Model& Pop(Model*& chain) { return *std::exchange(chain, StateOf(*chain).older); }

}  // namespace

Components::~Components() { ForEach(Free); }

void Components::ForEach(absl::FunctionRef<void(Model&)> visit) const {
  nodes_.ForEachModel(visit);
  for (Model* chain : {ripe_, newly_buried_}) {
    while (chain != nullptr) visit(Pop(chain));
  }
}

Model& Components::Construct(const ModelType& type, Entity entity) {
  Model& model = *type.make();
  ModelState& state = StateOf(model);
  state.dispatcher = &core_.dispatcher;
  state.type = &type;
  state.entity = entity;
  return model;
}

Model& Components::Make(const ModelType& type, Entity entity) {
  Node& node = nodes_.Edit(entity.index());
  Population& population = layouts_[type];
  Model& model = Construct(type, entity);
  absl::Cleanup undo = [&] { Free(model); };
  core_.filters.Add(*population.components, entity.index(), model);
  std::move(undo).Cancel();

  Push(node.newest, model);
  StateOf(model).muted = node.effective.removed;
  ++population.count;
  return model;
}

Model& Components::MakeBuried(const ModelType& type, void* fields) {
  Model& model = Construct(type, {});
  Push(newly_buried_, model);
  StateOf(model).muted = StateOf(model).buried = true;
  type.fill(model, fields);
  return model;
}

void Components::Bury(Model& model) {
  BuryUnheard(model);
  core_.holds.RaiseOrLose([&] { StateOf(model).type->removed.raise(model); });
}

void Components::BuryUnheard(Model& model) {
  ModelState& state = StateOf(model);
  Node& node = nodes_.Edit(state.entity.index());
  Model** link = &node.newest;
  while (*link != &model) link = &StateOf(**link).older;
  Push(newly_buried_, Pop(*link));
  if (node.seat == state.seat) node.seat = nullptr;

  Population& population = layouts_[*state.type];
  core_.filters.Remove(*population.components, state.entity.index());
  --population.count;
  SetMuted(model, true);
  state.buried = true;
}

void Components::BuryAllOn(std::uint32_t entity) {
  Model* newest = nodes_[entity].newest;
  if (newest == nullptr) return;
  Model*& oldest = nodes_.Edit(entity).newest = nullptr;
  while (newest != nullptr) Push(oldest, Pop(newest));
  while (oldest != nullptr) Bury(*oldest);
}

void Components::SetMuted(Model& model, bool muted) {
  StateOf(model).muted = muted;
  Unsettle(model);
}

void Components::Unsettle(Model& model) {
  const ModelType& type = *StateOf(model).type;
  for (Marks& marks : std::span(type.marks(model), Marks::CountFor(type.fields.size()))) {
    marks.unforced = 0;
  }
}

bool Components::NoteChange(const FieldOfModel& field) {
  ModelState& state = StateOf(*field.owner);
  if (state.muted) return false;
  Marks& marks = state.type->marks(*field.owner)[Marks::IndexOf(field.field)];
  const std::uint32_t bit = Marks::BitOf(field.field);
  changes_.Mark(*field.owner, marks, bit);
  if ((marks.unforced & bit) != 0) return false;

  const ModelField& row = RowOf(field);
  const Channel* channel = core_.channels.FindCached(ChannelId::Of(*row.event.type));
  if (channel == nullptr) channel = core_.channels.Find(row.event.type->traits.id);
  const bool has_listeners = channel != nullptr && channel->listeners > 0;
  if (!row.silent) return has_listeners;
  if (has_listeners && core_.listeners.IsForced(*channel, state.entity.index())) return true;
  marks.unforced |= bit;
  return false;
}

bool Components::IsObserved(const FieldOfModel& field) const {
  const ModelField& row = RowOf(field);
  return core_.observers.Watch(row.event.type->traits.id) && !row.silent && !field.owner->removed();
}

void Components::RaiseEdit(const FieldOfModel& collection) {
  core_.holds.RaiseOrLose([&] {
    if (NoteEdit(collection)) RowOf(collection).event.raise(*collection.owner);
  });
}

void Components::MarkRipe() {
  while (newly_buried_ != nullptr) Push(ripe_, Pop(newly_buried_));
}

void Components::FreeRipe() {
  while (ripe_ != nullptr) Free(Pop(ripe_));
}

void Components::FreeBuriedIf(absl::FunctionRef<bool(const Model&)> chosen) {
  changes_.ForgetIf(chosen);
  for (Model** link : {&ripe_, &newly_buried_}) {
    while (*link != nullptr) {
      if (chosen(**link)) {
        Free(Pop(*link));
      } else {
        link = &StateOf(**link).older;
      }
    }
  }
}

void Components::ShrinkToFit() {
  ForEach([](Model& model) {
    for (Children* children = StateOf(model).children; children; children = children->next) {
      Shrink(children->entries);
    }
  });
  changes_.ShrinkToFit();
}

}  // namespace eventbus::detail
