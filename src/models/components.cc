#include "src/models/components.h"

#include <algorithm>
#include <span>

#include "src/models/seats.h"

namespace eventbus::detail {
namespace {

std::span<Marks> MarksOf(Model& model) {
  const ModelState& state = StateOf(model);
  return {state.marks, Marks::CountFor(state.type->fields.size())};
}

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
  for (Marks& marks : MarksOf(model)) marks.settled = 0;
}

bool Components::NoteChange(const FieldOfModel& field) {
  ModelState& state = StateOf(*field.owner);
  if (state.muted) return false;
  if (!std::exchange(state.changed, true)) changed_.push_back(field.owner);
  Marks& marks = state.marks[Marks::IndexOf(field.field)];
  const std::uint64_t bit = Marks::BitOf(field.field);
  marks.changed |= bit;

  const ModelField& row = RowOf(field);
  const Channel* channel = core_.channels.Find(row.event.type->traits.id);
  const bool has_listeners = channel != nullptr && channel->listeners > 0;
  if (row.silent && has_listeners && core_.listeners.IsForced(*channel, state.entity.index())) {
    return true;
  }
  marks.settled |= bit;
  return has_listeners && !row.silent;
}

bool Components::IsObserved(const FieldOfModel& field) const {
  const ModelField& row = RowOf(field);
  return core_.observers.Watch(row.event.type->traits.id) && !row.silent && !field.owner->removed();
}

void Components::RaiseEdit(const FieldOfModel& collection) {
  if (NoteChange(collection) || IsObserved(collection))
    RowOf(collection).event.raise(*collection.owner);
}

void Components::RaiseChanged() {
  // An error handler may change a model meanwhile, which then waits for the next Flush.
  std::vector<Model*> batch;
  batch.swap(changed_);
  for (Model* model : batch) {
    ModelState& state = StateOf(*model);
    if (!state.muted) state.type->changed.raise(*model);
    state.changed = false;
    std::ranges::fill(MarksOf(*model), Marks{});
  }
  batch.clear();
  if (changed_.empty()) changed_.swap(batch);  // Keeps the capacity.
}

void Components::FreeRipe() {
  const auto end = graveyard_.begin() + static_cast<std::ptrdiff_t>(std::exchange(ripe_, 0));
  std::for_each(graveyard_.begin(), end, [](Model* model) { Free(*model); });
  graveyard_.erase(graveyard_.begin(), end);
}

void Components::FreeBuriedIf(absl::FunctionRef<bool(const Model&)> chosen) {
  std::erase_if(changed_, [&](const Model* model) { return chosen(*model); });
  const auto ripe = std::span(graveyard_).first(ripe_);
  ripe_ -= static_cast<std::size_t>(
      std::ranges::count_if(ripe, [&](const Model* model) { return chosen(*model); }));
  std::erase_if(graveyard_, [&](Model* model) {
    if (!chosen(*model)) return false;
    Free(*model);
    return true;
  });
}

}  // namespace eventbus::detail
