#include "src/models/seats.h"

#include <algorithm>
#include <vector>

namespace eventbus::detail {
namespace {

auto EntryAt(Children& children, std::size_t index) {
  return children.entries.begin() + static_cast<std::ptrdiff_t>(index);
}

void Renumber(Children& children, std::size_t first, std::size_t end) {
  for (std::size_t i = first; i < end; ++i) StateOf(*children.entries[i].model).seat->entry = i;
}

// Moves a list's empty entry to the nearer end.
void CloseGap(Children& list, std::size_t gap) {
  if (gap - list.head < list.size / 2) {
    std::rotate(EntryAt(list, list.head), EntryAt(list, gap), EntryAt(list, gap + 1));
    Renumber(list, list.head + 1, gap + 1);
  } else {
    list.entries.erase(EntryAt(list, gap));
    Renumber(list, gap, list.entries.size());
  }
}

// Leaves a model at either end, and at least half of the entries in use.
void Trim(Children& children) {
  auto& entries = children.entries;
  if (entries.size() > 2 * children.size) {
    std::erase_if(entries, [](const Children::Entry& entry) { return entry.model == nullptr; });
    children.head = 0;
    Renumber(children, 0, entries.size());
  } else if (children.size > 0) {
    while (entries.back().model == nullptr) entries.pop_back();
    while (entries[children.head].model == nullptr) ++children.head;
  }
}

}  // namespace

std::string Seat::Key() const {
  return holder != nullptr && IsList(*holder) ? std::to_string(entry - holder->head) : key;
}

Model* Seats::Find(const Children& children, Position position) const {
  if (!IsMap(children)) return children.At(position.index);
  const Name name(&children, position.key);
  const auto found = in_maps_.find(Wanted{absl::Hash<Name>()(name), name});
  return found == in_maps_.end() ? nullptr : found->seat->model;
}

bool Seats::Take(Seat& seat, Children& children, Position position) {
  const ModelField& field = RowOf(children);
  seat.holder = &children;
  seat.entry = IsList(children) ? children.head + position.index : children.entries.size();
  children.entries.insert(EntryAt(children, seat.entry), {seat.model, ++turns_});
  ++children.size;
  Renumber(children, seat.entry + 1, children.entries.size());

  std::string key = IsList(children)
                        ? seat.Key()
                        : std::string(IsMap(children) ? position.key : field.type->name);
  const bool renamed = seat.key != key || seat.owner != children.owner->entity() ||
                       seat.field_id != field.event.type->traits.id;
  seat.key = std::move(key);
  seat.owner = children.owner->entity();
  seat.field_id = field.event.type->traits.id;
  if (IsMap(children)) in_maps_.insert(EntryOf(seat));
  return renamed;
}

void Seats::Leave(Seat& seat) {
  Children& children = *seat.holder;
  if (IsMap(children)) in_maps_.erase(EntryOf(seat));
  if (IsList(children)) seat.key = seat.Key();
  seat.holder = nullptr;
  if (IsSingular(children)) return;
  children.entries[seat.entry].model = nullptr;
  if (IsList(children)) CloseGap(children, seat.entry);
  --children.size;
  Trim(children);
}

}  // namespace eventbus::detail
