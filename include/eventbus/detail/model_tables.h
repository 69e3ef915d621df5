// The functions that generated sources put in the rows of "eventbus/model_type.h".
#ifndef EVENTBUS_DETAIL_MODEL_TABLES_H_
#define EVENTBUS_DETAIL_MODEL_TABLES_H_

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "eventbus/children.h"
#include "eventbus/model_base.h"
#include "eventbus/model_type.h"
#include "eventbus/value_collections.h"

namespace eventbus::detail {

// The inverse of KeyText.
template <class K>
K KeyFrom(std::string text) {
  if constexpr (std::is_same_v<K, std::string>) {
    return text;
  } else if constexpr (std::is_same_v<K, bool>) {
    return text == "true";
  } else {
    K key{};
    std::from_chars(text.data(), text.data() + text.size(), key);
    return key;
  }
}

// A singular child is always there, but its Fields may be in a std::optional or a Box.
template <class C, class Given>
typename C::Fields& Present(Given& given) {
  if constexpr (std::is_same_v<Given, typename C::Fields>) {
    return given;
  } else {
    return given ? *given : given.emplace();
  }
}

// Fill, Snapshot and Assign for each kind of member. `given` is its counterpart in the Fields.
struct ModelAccess {
  template <class T>
  static Model* Make() {
    return new T;
  }

  template <class T>
  static void Free(Model* model) {
    delete static_cast<T*>(model);
  }

  template <class T>
  static auto& StoredIn(T& model) {
    return model.fields_;
  }

  static Models& Bind(Children& children, const FieldOfModel& field) {
    static_cast<FieldOfModel&>(children) = field;
    children.shape = RowOf(field).type->shape;
    Children** last = &StateOf(*field.owner).children;
    while (*last != nullptr) last = &(*last)->next;
    *last = &children;
    return ModelsOf(*field.owner);
  }

  template <class V>
  static void Fill(const FieldOfModel& /*field*/, V& member, V& given) {
    member = std::move(given);
  }

  template <class V, class Given>
  static void Fill(const FieldOfModel& field, ValueList<V>& list, Given& given) {
    list.field_ = field;
    list.values_ = std::move(given);
  }

  template <class K, class V, class Given>
  static void Fill(const FieldOfModel& field, ValueMap<K, V>& map, Given& given) {
    map.field_ = field;
    map.values_ = std::move(given);
  }

  template <class C, class Given>
  static void Fill(const FieldOfModel& field, Child<C>& child, Given& given) {
    Bind(child.children_, field).FillChild(child.children_, {}, &Present<C>(given));
  }

  template <class C, class Given>
  static void Fill(const FieldOfModel& field, ModelList<C>& list, Given& given) {
    Models& models = Bind(list.children_, field);
    for (auto& fields : given) models.FillChild(list.children_, {list.size()}, &fields);
  }

  template <class K, class C, class Given>
  static void Fill(const FieldOfModel& field, ModelMap<K, C>& map, Given& given) {
    Models& models = Bind(map.children_, field);
    for (auto& [key, fields] : given) {
      models.FillChild(map.children_, {.key = KeyText(key)}, &fields);
    }
  }

  template <class V, class Given>
  static void Snapshot(const V& member, Given& given, std::vector<Sitting>& /*later*/) {
    if constexpr (std::is_same_v<V, Given>) {
      given = member;
    } else {
      given = member.Snapshot();
    }
  }

  template <class C, class Given>
  static void Snapshot(const Child<C>& child, Given& given, std::vector<Sitting>& later) {
    later.push_back({&child.get(), &Present<C>(given)});
  }

  template <class C, class Given>
  static void Snapshot(const ModelList<C>& list, Given& given, std::vector<Sitting>& later) {
    given.reserve(list.size());
    for (const C& element : list) later.push_back({&element, &given.emplace_back()});
  }

  template <class K, class C, class Given>
  static void Snapshot(const ModelMap<K, C>& map, Given& given, std::vector<Sitting>& later) {
    for (const C& element : map) later.push_back({&element, &given[KeyFrom<K>(element.key())]});
  }

  // No listener runs during these: Models::Assign delivers at the end.

  template <class E, class... OtherCases, class T, class V>
  static void AssignValue(T& model, V& member, V& given) {
    if constexpr (!std::is_same_v<V, typename E::value_type>) {
      model.template SetOneof<E, OtherCases...>(member, std::move(given));
    } else if (!model.template Absorbs<E>(member, given)) {
      model.template SetInTurn<E>(member, std::move(given));
    }
  }

  template <class Values, class Given>
  static void Assign(Values& values, Given& given) {
    values.Assign(std::move(given));
  }

  template <class C, class Given>
  static void Assign(Child<C>& child, Given& given) {
    child.get().Assign(std::move(Present<C>(given)));
  }

  template <class C, class Given>
  static void Assign(ModelList<C>& list, Given& given) {
    while (list.size() > given.size()) list.Remove(list.size() - 1);
    for (std::size_t i = 0; i < given.size(); ++i) {
      if (i < list.size()) {
        list[i].Assign(std::move(given[i]));
      } else {
        list.Add(std::move(given[i]));
      }
    }
  }

  template <class K, class C, class Given>
  static void Assign(ModelMap<K, C>& map, Given& given) {
    for (const C& element : map) {
      if (const K key = KeyFrom<K>(element.key()); !given.contains(key)) map.Remove(key);
    }
    for (auto& [key, fields] : given) {
      if (C* element = map.Find(key)) {
        element->Assign(std::move(fields));
      } else {
        map.Add(key, std::move(fields));
      }
    }
  }
};

// Pairs a member of a model with the one in its Fields. A oneof has an event for each case.
template <auto kStored, auto kGiven, class E, class... OtherCases>
struct Member {
  using T = typename E::Owner;
  using Fields = typename T::Fields;

  static void Fill(T& model, Fields& fields) {
    ModelAccess::Fill({&model, E::kField}, ModelAccess::StoredIn(model).*kStored, fields.*kGiven);
  }

  static void Snapshot(const T& model, Fields& fields, std::vector<Sitting>& later) {
    ModelAccess::Snapshot(ModelAccess::StoredIn(model).*kStored, fields.*kGiven, later);
  }

  static void Assign(T& model, Fields& fields) {
    auto& member = ModelAccess::StoredIn(model).*kStored;
    if constexpr (std::is_void_v<typename E::value_type>) {
      ModelAccess::Assign(member, fields.*kGiven);
    } else {
      ModelAccess::AssignValue<E, OtherCases...>(model, member, fields.*kGiven);
    }
  }
};

template <class E, class T>
constexpr ModelEvent EventAbout() {
  return {&E::kType, [](Model& model) { Raise<E>(model, static_cast<T&>(model)); }};
}

template <class E>
constexpr ModelField FieldRow(const FieldType& type, const ModelType* child = nullptr) {
  ModelField row{&type, child, {&E::kType}, E::Owner::kFieldTraits[E::kField].silent};
  if constexpr (std::is_void_v<typename E::value_type>) {
    row.event.raise = [](Model& model) { Raise<E>(model); };
    row.announce = [](Model& model) {
      Dispatcher& dispatcher = *StateOf(model).dispatcher;
      if (dispatcher.in_change || dispatcher.changes_wait) return Raise<E>(model);
      SendChange(dispatcher, model.entity(), E());
    };
  }
  return row;
}

template <class T, class... Members>
struct ModelTable {
  using Fields = typename T::Fields;

  static void Fill(Model& model, void* fields) {
    if (fields == nullptr) {
      Fields defaults{};
      return Fill(model, &defaults);
    }
    (Members::Fill(static_cast<T&>(model), *static_cast<Fields*>(fields)), ...);
  }

  static void Assign([[maybe_unused]] Model& model, [[maybe_unused]] void* fields) {
    (Members::Assign(static_cast<T&>(model), *static_cast<Fields*>(fields)), ...);
  }

  static void Snapshot([[maybe_unused]] Sitting sitting,
                       [[maybe_unused]] std::vector<Sitting>& later) {
    (Members::Snapshot(static_cast<const T&>(*sitting.model), *static_cast<Fields*>(sitting.fields),
                       later),
     ...);
  }

  static void RaiseChanged(Model& model) {
    const Changed<T> event(static_cast<T&>(model));
    StateOf(model).changed = false;
    for (Marks& marks : std::span(MarksIn(model), Marks::CountFor(T::kFieldCount)))
      marks.changed = 0;
    if (!model.removed()) Raise<Changed<T>>(model, event);
  }

  static Marks* MarksIn(Model& model) { return MarksOf(static_cast<T&>(model)); }

  static constexpr ModelType Row(std::span<const ModelField> fields = {}) {
    return {.traits = T::kTraits,
            .message = &Fields::kType,
            .fields = fields,
            .added = EventAbout<ComponentAdded<T>, T>(),
            .removed = EventAbout<ComponentRemoved<T>, T>(),
            .changed = {&Changed<T>::kType, RaiseChanged},
            .make = ModelAccess::Make<T>,
            .free = ModelAccess::Free<T>,
            .marks = MarksIn,
            .fill = Fill,
            .assign = Assign,
            .snapshot = Snapshot};
  }
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_DETAIL_MODEL_TABLES_H_
