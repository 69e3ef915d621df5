// The reference's components, fields and collections.

#include <algorithm>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "tests/proof/reference.h"

namespace proof {
namespace {

// What game.proto declares.

bool IsSilent(Field field) { return field == kKills || field == kCargo; }
bool HasEvents(Kind kind) { return kind == kUnit || kind == kPoint; }
Type EventOf(Field field) { return static_cast<Type>(int{kHealthChanged} + field); }
Type EventAbout(Kind kind, Type of_unit) { return static_cast<Type>(int{of_unit} + kind); }

}  // namespace

// Components.

Reference::Component* Reference::Get(Handle entity, Kind kind) const {
  const std::vector<Component*>& components = entities_[entity].components;
  const auto found = std::ranges::find(components, kind, &Component::kind);
  return found != components.end() ? *found : nullptr;
}

// M4: a second Add is an error.
void Reference::Add(Handle entity, Kind kind, const Sheet& sheet) {
  if (!IsWell(entity) || Has(entity, kind)) {
    Misuse();
    return;
  }
  Make(entity, kind, sheet);
  TakeTurns();
}

// M4: ComponentAdded, and no field event. Then come its children, field by field.
void Reference::Make(Handle entity, Kind kind, const Sheet& sheet) {
  Component& component = components_.emplace_back(Component{kind, entity});
  entities_[entity].components.push_back(&component);
  std::ranges::copy(sheet.values, component.values.begin());
  if (HasEvents(kind)) Raise({.type = EventAbout(kind, kUnitAdded), .subject = entity}, entity);
  if (kind != kUnit) return;
  MakeChild(component, kPosition, kPositionName, sheet);
  for (int i = 0; const Sheet& each : sheet.crew) MakeChild(component, kCrew, i++, each);
  for (const Sheet& each : sheet.cargo) MakeChild(component, kCargo, each.key, each);
}

// H2: it is whole before it is attached.
Handle Reference::MakeChild(Component& owner, Field field, int at, const Sheet& sheet) {
  const Handle child = NewEntity();
  const Kind kind = field == kPosition ? kPoint : kUnit;
  Make(child, kind, sheet);
  entities_[child].seat = Seat{kind};
  Put(child, owner, field, at);
  return child;
}

bool Reference::Remove(Handle entity, Kind kind) {
  Component* component = Get(entity, kind);
  if (component == nullptr) return false;
  if (std::optional<Seat>& seat = entities_[entity].seat; seat && seat->kind == kind) {
    if (seat->holder != nullptr) return Misuse();  // A field holds it.
    seat.reset();
  }
  component->removed = true;
  for (const Field field : {kPosition, kCrew, kCargo}) {
    while (!component->children[field].empty()) Dismiss(component->children[field].front());
  }
  Lose(*component);
  TakeTurns();
  return true;
}

// M4
void Reference::Lose(Component& component) {
  std::erase(entities_[component.entity].components, &component);
  if (!HasEvents(component.kind)) return;
  Raise({.type = EventAbout(component.kind, kUnitRemoved), .subject = component.entity},
        component.entity);
}

// Fields.

// M7: from Remove on, the setters of an element and of those below it send nothing.
bool Reference::IsMuted(const Component& component) const {
  const auto is_dismissed = [&](Handle entity) { return entities_[entity].dismissed; };
  return component.removed || std::ranges::any_of(Lineage(component.entity), is_dismissed);
}

void Reference::Set(Handle entity, Field field, int value) {
  Component* component = Get(entity, field == kX ? kPoint : kUnit);
  if (component != nullptr && Write(*component, field, value)) TakeTurns();
}

// M1: setting the value that it has sends nothing. These two return whether an event was built.
bool Reference::Write(Component& component, Field field, int value) {
  const int previous = std::exchange(component.values[field], value);
  return previous != value && Change(component, field, previous);
}

bool Reference::Change(Component& component, Field field, int previous) {
  if (IsMuted(component)) return false;

  // M3: silent fields too, in order of first change.
  if (component.changed_fields == 0) changed_.push_back(&component);
  component.changed_fields |= 1 << field;

  // M2: a silent field speaks while a listener with `force` is on that very entity.
  const Type type = EventOf(field);
  const auto forces = [&](const Options& options) {
    return options.force && options.type == type && options.on.entity == component.entity;
  };
  if (IsSilent(field) ? !AnyListener(forces) : !IsListenedTo(type)) return false;

  Raise({.type = type, .value = component.values[field], .previous = previous}, component.entity);
  return true;
}

// M3: once for each changed model. What its listeners change waits for the next Flush.
void Reference::RaiseChanged() {
  for (Component* component : std::exchange(changed_, {})) {
    const Event event{.type = EventAbout(component->kind, kUnitChanged),
                      .value = std::exchange(component->changed_fields, 0),
                      .subject = component->entity};
    if (!IsMuted(*component)) Raise(event, component->entity);
  }
}

// Collections.

std::vector<Handle> Reference::Elements(Handle unit, Field field) {
  return Get(unit, kUnit)->children[field];  // M7: a map is in order of insertion.
}

// M5: the map key, list index or field name.
int Reference::KeyOf(Handle unit) {
  const std::optional<Seat>& seat = entities_[unit].seat;
  if (!seat) return kNoName;
  if (seat->holder == nullptr || seat->field != kCrew) return seat->key;
  const std::vector<Handle>& crew = seat->holder->children[kCrew];
  return static_cast<int>(std::ranges::find(crew, unit) - crew.begin());
}

Handle Reference::Find(const Component& unit, Field field, int at) const {
  const std::vector<Handle>& elements = unit.children[field];
  if (field == kCrew) return at < std::ssize(elements) ? elements[at] : 0;
  const auto found =
      std::ranges::find(elements, at, [&](Handle each) { return entities_[each].seat->key; });
  return found != elements.end() ? *found : 0;
}

// M5: a replaced child is detached first. NameChanged is for a key or collection that differs.
void Reference::Put(Handle child, Component& owner, Field field, int at) {
  if (const Handle replaced = field == kCargo ? Find(owner, field, at) : 0) Dismiss(replaced);
  Detach(child);
  std::vector<Handle>& elements = owner.children[field];
  elements.insert(field == kCrew ? elements.begin() + at : elements.end(), child);

  Seat& seat = *entities_[child].seat;
  const Seat last = std::exchange(seat, {seat.kind, owner.entity, field, at, &owner});
  if (last.owner != seat.owner || last.field != field || last.key != at) {
    Raise({kNameChanged}, child);
  }
  Attach(child, owner.entity);
}

Handle Reference::Grow(Component& unit, Field field, int at, const Sheet& sheet) {
  if (!IsWell(unit.entity)) return 0;  // D8
  if (field == kCrew) at = static_cast<int>(unit.children[kCrew].size());
  const Handle child = MakeChild(unit, field, at, sheet);
  Change(unit, field);
  return child;
}

// M7: detached at once, and destroyed in its turn.
void Reference::Dismiss(Handle entity) {
  entities_[entity].dismissed = true;
  Detach(entity);
  DestroyInTurn(entity);
}

Handle Reference::AddElement(Handle unit, Field field, int at, const Sheet& sheet) {
  const Handle child = Grow(*Get(unit, kUnit), field, at, sheet);
  if (child != 0) TakeTurns();
  return child;
}

bool Reference::RemoveElement(Handle unit, Field field, int at) {
  const Handle element = Find(*Get(unit, kUnit), field, at);
  if (element == 0) return Misuse();
  Dismiss(element);
  TakeTurns();
  return true;
}

void Reference::ClearElements(Handle unit, Field field) {
  for (const Handle element : Elements(unit, field)) Dismiss(element);
  TakeTurns();
}

// M7: the handle owns the element, even if a listener throws before it is returned.
void Reference::Extract(Handle unit, Field field, int at) {
  Handle element = Find(*Get(unit, kUnit), field, at);
  if (IsWell(element)) {
    Detach(element);
  } else {
    element = 0;
    Misuse();
  }
  absl::Cleanup drop = [&] {
    if (IsWell(element)) Dismiss(element);
  };
  TakeTurns();
  std::move(drop).Cancel();
  extracted_.push_back(element);
}

bool Reference::Insert(Handle unit, Field field, int at) {
  Component& owner = *Get(unit, kUnit);
  const Handle element = extracted_.empty() ? 0 : extracted_.back();
  if (!IsWell(element) || !entities_[element].seat || !IsWell(unit) || IsMuted(owner) ||
      IsWithin(unit, element) || (field == kCrew && at > std::ssize(owner.children[kCrew]))) {
    Misuse();
    DropExtracted();
    return false;
  }
  extracted_.pop_back();
  Put(element, owner, field, at);
  Change(owner, field);
  TakeTurns();
  return true;
}

void Reference::DropExtracted() {
  if (extracted_.empty()) return;
  if (IsWell(extracted_.back())) Dismiss(extracted_.back());
  extracted_.pop_back();
  TakeTurns();
}

// M8: children included.
Sheet Reference::Snapshot(Handle unit) {
  const Component& component = *Get(unit, kUnit);
  Sheet sheet;
  std::copy_n(component.values.begin(), kX, sheet.values);
  sheet.values[kX] = Get(component.children[kPosition].front(), kPoint)->values[kX];
  for (const Handle each : component.children[kCrew]) sheet.crew.push_back(Snapshot(each));
  for (const Handle each : component.children[kCargo]) {
    sheet.cargo.emplace_back(Snapshot(each)).key = KeyOf(each);
  }
  std::ranges::sort(sheet.cargo, {}, &Sheet::key);
  return sheet;
}

// M8: inside one Hold. H2: not even an `immediate` listener sees it half done.
void Reference::Assign(Handle unit, const Sheet& sheet) {
  Hold([&] {
    Apply(*Get(unit, kUnit), sheet);
    TakeTurns();
  });
}

// M8: an element whose key or index remains is assigned, not replaced.
void Reference::Apply(Component& unit, const Sheet& sheet) {
  for (const Field field : {kHealth, kKills, kTitle}) Write(unit, field, sheet.values[field]);
  Write(*Get(unit.children[kPosition].front(), kPoint), kX, sheet.values[kX]);

  const auto apply = [&](Field field, int at, const Sheet& given) {
    if (const Handle element = Find(unit, field, at)) {
      Apply(*Get(element, kUnit), given);
    } else {
      Grow(unit, field, at, given);
    }
  };
  while (unit.children[kCrew].size() > sheet.crew.size()) Dismiss(unit.children[kCrew].back());
  for (int i = 0; const Sheet& each : sheet.crew) apply(kCrew, i++, each);

  for (const Handle element : Elements(unit.entity, kCargo)) {
    if (std::ranges::count(sheet.cargo, KeyOf(element), &Sheet::key) == 0) Dismiss(element);
  }
  for (const Sheet& each : sheet.cargo) apply(kCargo, each.key, each);
}

}  // namespace proof
