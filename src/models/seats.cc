#include "src/models/seats.h"

#include <algorithm>
#include <vector>

#include "src/core/table_room.h"

namespace eventbus::detail {
namespace {

auto EntryAt(Children& children, std::size_t index) {
  return children.entries.begin() + static_cast<std::ptrdiff_t>(index);
}

std::string_view KeyAt(const Children& children, Position position) {
  return IsSingular(children) ? RowOf(children).type->name : position.key;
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
  if (!index) return key;
  return std::to_string(holder != nullptr ? entry - holder->head : *index);
}

Model* Seats::Find(const Children& children, Position position) const {
  if (!IsMap(children)) return children.At(position.index);
  const Wanted wanted = WantedAs({&children, position.key});
  in_maps_.prefetch(wanted);  // The table's two misses then overlap.
  const auto found = in_maps_.find(wanted);
  return found == in_maps_.end() ? nullptr : found->seat->model;
}

void Seats::Prefetch(const Children& children, Position position) const {
  if (IsMap(children)) in_maps_.prefetch(WantedAs({&children, position.key}));
}

void Seats::Reserve(Seat& seat, Children& children, Position position) {
  auto& entries = children.entries;
  if (entries.size() == entries.capacity()) entries.reserve(2 * entries.size() + 1);
  seat.key.reserve(KeyAt(children, position).size());
  if (IsMap(children)) WithRoom(in_maps_);
}

bool Seats::Take(Seat& seat, Children& children, Position position) {
  const ModelField& field = RowOf(children);
  seat.holder = &children;
  seat.entry = IsList(children) ? children.head + position.index : children.entries.size();
  children.entries.insert(EntryAt(children, seat.entry), {seat.model, ++turns_});
  ++children.size;
  Renumber(children, seat.entry + 1, children.entries.size());

  const auto index = IsList(children) ? std::optional(position.index) : std::nullopt;
  const std::string_view key = KeyAt(children, position);
  const bool renamed = seat.owner != children.owner->entity() ||
                       seat.field_id != field.event.type->traits.id || seat.index != index ||
                       seat.key != key;
  seat.owner = children.owner->entity();
  seat.field_id = field.event.type->traits.id;
  seat.index = index;
  if (seat.key != key) seat.key = key;
  if (IsMap(children)) {
    seat.hash = WantedAs(NameOf(&seat)).hash;
    in_maps_.insert(Entry{seat.hash, &seat});
  }
  return renamed;
}

void Seats::Leave(Seat& seat) {
  Children& children = *seat.holder;
  if (IsMap(children)) in_maps_.erase(Entry{seat.hash, &seat});
  if (IsList(children)) seat.index = seat.entry - children.head;
  seat.holder = nullptr;
  if (IsSingular(children)) return;
  children.entries[seat.entry].model = nullptr;
  if (IsList(children)) CloseGap(children, seat.entry);
  --children.size;
  Trim(children);
}

}  // namespace eventbus::detail
