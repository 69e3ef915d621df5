#include "src/models/layouts.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "src/core/table_room.h"

namespace eventbus::detail {

bool Layouts::Admit(const ModelType& type) {
  const auto known = populations_.find(type.traits.id);
  if (known != populations_.end() && known->second.layout == type.traits.layout &&
      known->second.admitted_in == era_) {
    return true;
  }
  std::vector<const ModelType*> held = {&type};
  for (std::size_t i = 0; i < held.size(); ++i) {
    if (!Agree(*held[i])) return false;
    for (const ModelField& field : held[i]->fields) {
      if (field.child != nullptr && std::ranges::find(held, field.child) == held.end()) {
        held.push_back(field.child);
      }
    }
  }
  (*this)[type].admitted_in = era_;
  return true;
}

bool Layouts::Agree(const ModelType& type) {
  if (const auto known = populations_.find(type.traits.id); known != populations_.end()) {
    const Population& population = known->second;
    if (population.layout == type.traits.layout) return true;
    if (population.count > 0 || FindRegistered(type.traits.id) != nullptr) {
      errors_.ReportConflict(population.name, type.traits.name);
      return false;
    }
    ++era_;
    CellOf(type) = {};
  }
  Population population{.components = &filters_.ComponentsOf(type.traits.id),
                        .layout = type.traits.layout,
                        .name = std::string(type.traits.name)};
  WithRoom(populations_)[type.traits.id] = std::move(population);
  return true;
}

const EntityMap<Model>* Layouts::Find(const ModelType& type) {
  ComponentCell& cell = CellOf(type);
  if (cell.layout == type.traits.layout) return cell.on_entity;
  if (!populations_.contains(type.traits.id)) Agree(type);  // So that absence is as quick to find.
  const Population& population = (*this)[type];
  if (population.layout != type.traits.layout) {
    if (population.count > 0) errors_.ReportConflict(population.name, type.traits.name);
    return nullptr;
  }
  cell = {type.traits.layout, &population.components->on_entity()};
  return cell.on_entity;
}

const ModelType* Layouts::FindRegistered(std::uint64_t id) const {
  for (const Schema* schema : registry_.schemas()) {
    for (const ModelType* type : schema->models) {
      if (type->traits.id == id) return type;
    }
  }
  return nullptr;
}

}  // namespace eventbus::detail
