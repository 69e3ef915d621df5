// The base of every generated model, with the logic of its setters.
#ifndef EVENTBUS_MODEL_BASE_H_
#define EVENTBUS_MODEL_BASE_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "eventbus/detail/compiler.h"
#include "eventbus/detail/dispatcher.h"
#include "eventbus/detail/models.h"
#include "eventbus/detail/same.h"
#include "eventbus/model.h"
#include "eventbus/outcome.h"

namespace eventbus {
namespace detail {

// Delivers a change that has no other to wait for, as a plain send. False if it was not plain.
template <class E>
EVENTBUS_ALWAYS_INLINE bool TrySendChange(Dispatcher& dispatcher, Entity entity, const E& event) {
  struct Turn {
    EVENTBUS_ALWAYS_INLINE ~Turn() { in_change = false; }
    bool& in_change;
  };
  dispatcher.in_change = true;
  const Turn turn{dispatcher.in_change};
  Outcome outcome;
  return dispatcher.TrySend(entity, event, outcome);
}

template <class E>
EVENTBUS_NOINLINE void RaiseHeard(Dispatcher& dispatcher, Entity entity, E event) {
  dispatcher.models->Raise({E::kType, &event, entity});
}

// Builds the event from `parts` only if it may be heard.
template <class E, class... Parts>
EVENTBUS_ALWAYS_INLINE void Raise(Model& model, Parts&&... parts) {
  Dispatcher& dispatcher = *StateOf(model).dispatcher;
  if (IsUnheard<E>(dispatcher, model.entity())) return;
  RaiseHeard(dispatcher, model.entity(), E(std::forward<Parts>(parts)...));
}

// The whole delivery of a change that has no other to wait for.
template <class E>
EVENTBUS_ALWAYS_INLINE void SendChange(Dispatcher& dispatcher, Entity entity, E event) {
  if (!TrySendChange(dispatcher, entity, event)) [[unlikely]] {
    RaiseHeard(dispatcher, entity, std::move(event));
  }
  if (dispatcher.changes_wait) [[unlikely]] {
    dispatcher.models->DeliverChanges();
  }
}

}  // namespace detail

// `Stored` has a member for each of the model's `kCount` fields, or for their oneof.
template <class T, class ModelFields, class Stored, std::uint32_t kCount>
class ModelOf : public Model {
 public:
  using Fields = ModelFields;
  static constexpr std::uint32_t kFieldCount = kCount;

  static T* Get(Bus& bus, Entity entity) { return bus.Get<T>(entity); }

  // Includes the children's.
  Fields Snapshot() const {
    Fields fields{};
    std::vector<detail::Sitting> later;
    for (detail::Sitting next{this, &fields};; later.pop_back()) {
      StateOf(*next.model).type->snapshot(next, later);
      if (later.empty()) return fields;
      next = later.back();
    }
  }

  // Inside one Hold, with events for what differs. An element whose key or index is in `fields`
  // too stays, and is assigned in turn.
  void Assign(Fields fields) { detail::ModelsOf(*this).Assign(*this, &fields); }

 protected:
  ModelOf() = default;
  ~ModelOf() = default;

  template <class E, class V>
  EVENTBUS_ALWAYS_INLINE void Set(V& member, std::type_identity_t<V> value) {
    constexpr bool kSilent = T::kFieldTraits[E::kField].silent;
    constexpr std::size_t kMarks = detail::Marks::IndexOf(E::kField);
    constexpr std::uint32_t kBit = detail::Marks::BitOf(E::kField);
    const detail::ModelState& state = StateOf(*this);
    detail::Dispatcher& dispatcher = *state.dispatcher;
    dispatcher.DebugCheckThread();
    if (Absorbs<E>(member, value)) return;
    detail::Marks& marks = marks_[kMarks];
    const bool plain = kSilent ? (marks.unforced & kBit) != 0
                               : !dispatcher.in_change && !state.muted && !dispatcher.changes_wait;
    if (!plain || ((marks.changed & kBit) == 0 && !detail::TryMarkChanged(*this, marks, kBit)))
        [[unlikely]] {
      return SetInTurn<E>(member, std::move(value));
    }
    if constexpr (kSilent) {
      member = std::move(value);
    } else if constexpr (std::is_trivially_copyable_v<V>) {
      detail::SendChange(dispatcher, entity(), E(std::exchange(member, value), value));
    } else {
      SetNow<E>(dispatcher, member, std::move(value));
    }
  }

  // `E` are the events of the cases. The one that is left is heard before the one that is taken.
  template <class... E, class V>
  void SetOneof(V& member, std::type_identity_t<V> value) {
    constexpr std::uint32_t kFirst = std::min({E::kField...});
    const std::size_t from = member.index();
    const std::size_t to = value.index();
    if (from == to && (to == 0 || detail::SameMember(TypeOf(kFirst + to - 1), &member, &value))) {
      member = std::move(value);
      return;
    }
    const V previous = std::exchange(member, std::move(value));
    if (from != to) (RaiseCase<E, E::kField - kFirst + 1>(from, previous, member), ...);
    (RaiseCase<E, E::kField - kFirst + 1>(to, previous, member), ...);
    detail::ModelsOf(*this).DeliverChanges();
  }

 private:
  friend detail::ModelAccess;
  friend detail::Marks* MarksOf(ModelOf& model) { return model.marks_; }

  const FieldType& TypeOf(std::size_t field) const {
    return *StateOf(*this).type->fields[field].type;
  }

  // Whether the field has the value already. A struct still takes it, because a `cpp_type` may have
  // members that no comparison sees.
  template <class E, class V>
  EVENTBUS_ALWAYS_INLINE bool Absorbs(V& member, V& value) {
    if constexpr (detail::Simple<V>) {
      return detail::Same(member, value);
    } else {
      if constexpr (!T::kFieldTraits[E::kField].may_lack_equality) {
        if (detail::PlainlyDiffer(member, value)) return false;
      }
      if (!detail::SameMember(TypeOf(E::kField), &member, &value)) return false;
      member = std::move(value);
      return true;
    }
  }

  // For a value that takes time to copy.
  template <class E, class V>
  EVENTBUS_NOINLINE void SetNow(detail::Dispatcher& dispatcher, V& member, V value) {
    V previous = std::exchange(member, std::move(value));
    if (detail::IsUnheard<E>(dispatcher, entity())) return;
    detail::SendChange(dispatcher, entity(), E(std::move(previous), member));
  }

  template <class E, class V>
  EVENTBUS_NOINLINE void SetInTurn(V& member, V value) {
    detail::Models& models = detail::ModelsOf(*this);
    V previous = std::exchange(member, std::move(value));
    if (!models.NoteChange({this, E::kField})) return;
    detail::Raise<E>(*this, std::move(previous), member);
    models.DeliverChanges();
  }

  template <class E, std::size_t kCase, class V>
  void RaiseCase(std::size_t changed_case, const V& previous, const V& value) {
    if (changed_case != kCase || !detail::ModelsOf(*this).NoteChange({this, E::kField})) return;
    const auto held_in = [](const V& oneof) {
      using Optional = typename E::value_type;
      return oneof.index() == kCase ? Optional(std::get<kCase>(oneof).value) : Optional();
    };
    detail::Raise<E>(*this, held_in(previous), held_in(value));
  }

  detail::Marks marks_[detail::Marks::CountFor(kCount)];

 protected:
  Stored fields_{};
};

}  // namespace eventbus

#endif  // EVENTBUS_MODEL_BASE_H_
