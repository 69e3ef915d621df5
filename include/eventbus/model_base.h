// The base of every generated model, with the logic of its setters.
#ifndef EVENTBUS_MODEL_BASE_H_
#define EVENTBUS_MODEL_BASE_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>
#include <variant>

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
void Raise(Model& model, E event) {
  ModelsOf(model).Raise({E::kType, &event, model.entity()});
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
    StateOf(*this).type->snapshot(*this, &fields);
    return fields;
  }

  // Inside one Hold, with events for what differs. An element whose key or index is in `fields`
  // too stays, and is assigned in turn.
  void Assign(Fields fields) { detail::ModelsOf(*this).Assign(*this, &fields); }

 protected:
  ModelOf() { StateOf(*this).marks = marks_; }
  ~ModelOf() = default;

  template <class E, class V>
  EVENTBUS_ALWAYS_INLINE void Set(V& member, std::type_identity_t<V> value) {
    constexpr bool kSilent = T::kFieldTraits[E::kField].silent;
    constexpr std::size_t kMarks = detail::Marks::IndexOf(E::kField);
    constexpr std::uint64_t kBit = detail::Marks::BitOf(E::kField);
    detail::Dispatcher& dispatcher = *StateOf(*this).dispatcher;
    dispatcher.DebugCheckThread();
    if (Absorbs<E>(member, value)) return;
    if ((marks_[kMarks].settled & kBit) != 0) [[likely]] {
      if constexpr (kSilent) {
        member = std::move(value);
        return;
      } else if constexpr (std::is_trivially_copyable_v<V>) {
        if (!dispatcher.in_change && !dispatcher.changes_wait) [[likely]] {
          return SendNow(dispatcher, E(std::exchange(member, value), value));
        }
      }
    }
    SetInTurn<E>(member, std::move(value));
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

  template <class E>
  EVENTBUS_ALWAYS_INLINE void SendNow(detail::Dispatcher& dispatcher, const E& event) {
    if (!detail::TrySendChange(dispatcher, entity(), event)) [[unlikely]] {
      detail::Raise(*this, event);
    }
    if (dispatcher.changes_wait) [[unlikely]] {
      detail::ModelsOf(*this).DeliverChanges();
    }
  }

  template <class E, class V>
  EVENTBUS_NOINLINE void SetInTurn(V& member, V value) {
    detail::Models& models = detail::ModelsOf(*this);
    V previous = std::exchange(member, std::move(value));
    if (!models.NoteChange({this, E::kField})) return;
    detail::Raise(*this, E(std::move(previous), member));
    models.DeliverChanges();
  }

  template <class E, std::size_t kCase, class V>
  void RaiseCase(std::size_t changed_case, const V& previous, const V& value) {
    if (changed_case != kCase || !detail::ModelsOf(*this).NoteChange({this, E::kField})) return;
    const auto held_in = [](const V& oneof) {
      using Optional = typename E::value_type;
      return oneof.index() == kCase ? Optional(std::get<kCase>(oneof).value) : Optional();
    };
    detail::Raise(*this, E(held_in(previous), held_in(value)));
  }

  detail::Marks marks_[detail::Marks::CountFor(kCount)];

 protected:
  Stored fields_{};
};

}  // namespace eventbus

#endif  // EVENTBUS_MODEL_BASE_H_
