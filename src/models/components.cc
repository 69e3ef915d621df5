#include "src/models/components.h"

#include <algorithm>
#include <span>

#include "src/core/shrink.h"
#include "src/models/seats.h"

namespace eventbus::detail {
namespace {

void Free(Model& model) {
  delete StateOf(model).seat;
  StateOf(model).type->free(&model);
}

}  // namespace

Components::~Components() { ForEach(Free); }

void Components::ForEach(absl::FunctionRef<void(Model&)> visit) const {
  nodes_.ForEachModel(visit);
  for (Model* model : graveyard_) visit(*model);
}

Model& Components::Construct(const ModelType& type, Entity entity) {
  Model& model = *type.make();
  ModelState& state = StateOf(model);
  state.dispatcher = &core_.dispatcher;
  state.type = &type;
  state.entity = entity;
  return model;
}

Model& Components::Make(const ModelType& type, Entity entity, void* fields) {
  Model& model = Construct(type, entity);
  Node& node = nodes_.Edit(entity.index());
  StateOf(model).older = std::exchange(node.newest, &model);
  StateOf(model).muted = node.effective.removed;
  Population& population = layouts_[type];
  core_.filters.Add(*population.components, entity.index(), model);
  ++population.count;
  core_.entities[entity.index()].transient = false;
  type.added.raise(model);
  type.fill(model, fields);
  return model;
}

Model& Components::MakeBuried(const ModelType& type, void* fields) {
  Model& model = *graveyard_.emplace_back(&Construct(type, {}));
  StateOf(model).muted = StateOf(model).buried = true;
  type.fill(model, fields);
  return model;
}

void Components::Bury(Model& model) {
  ModelState& state = StateOf(model);
  Node& node = nodes_.Edit(state.entity.index());
  Model** link = &node.newest;
  while (*link != &model) link = &StateOf(**link).older;
  *link = state.older;
  if (node.seat == state.seat) node.seat = nullptr;

  Population& population = layouts_[*state.type];
  core_.filters.Remove(*population.components, state.entity.index());
  --population.count;
  SetMuted(model, true);
  state.buried = true;
  graveyard_.push_back(&model);
  state.type->removed.raise(model);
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
  if (NoteEdit(collection)) RowOf(collection).event.raise(*collection.owner);
}

void Components::FreeRipe() {
  const auto end = graveyard_.begin() + static_cast<std::ptrdiff_t>(std::exchange(ripe_, 0));
  std::for_each(graveyard_.begin(), end, [](Model* model) { Free(*model); });
  graveyard_.erase(graveyard_.begin(), end);
}

void Components::FreeBuriedIf(absl::FunctionRef<bool(const Model&)> chosen) {
  changes_.ForgetIf(chosen);
  const auto ripe = std::span(graveyard_).first(ripe_);
  ripe_ -= static_cast<std::size_t>(
      std::ranges::count_if(ripe, [&](const Model* model) { return chosen(*model); }));
  std::erase_if(graveyard_, [&](Model* model) {
    if (!chosen(*model)) return false;
    Free(*model);
    return true;
  });
}

void Components::ShrinkToFit() {
  ForEach([](Model& model) {
    for (Children* children = StateOf(model).children; children; children = children->next) {
      Shrink(children->entries);
    }
  });
  Shrink(graveyard_);
  changes_.ShrinkToFit();
}

}  // namespace eventbus::detail
