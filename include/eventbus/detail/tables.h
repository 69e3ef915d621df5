// The functions that generated sources put in the tables of "eventbus/schema.h".
#ifndef EVENTBUS_DETAIL_TABLES_H_
#define EVENTBUS_DETAIL_TABLES_H_

#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>
#include <variant>

#include "eventbus/recursive.h"
#include "eventbus/schema.h"

// The address of a table in another DLL is not a constant; the loader fills it in.
#if defined(_WIN32)
#define EVENTBUS_CONSTINIT
#else
#define EVENTBUS_CONSTINIT constinit
#endif

namespace eventbus::detail {

template <class T>
const T& As(const void* value) {
  return *static_cast<const T*>(value);
}

template <class T>
T& As(void* value) {
  return *static_cast<T*>(value);
}

template <class T>
void Construct(void* at) {
  ::new (at) T{};
}

template <class T>
void Destroy(void* value) {
  As<T>(value).~T();
}

template <class E>
void Build(void* at, void* fields) {
  ::new (at) E(std::move(As<typename E::Fields>(fields)));
}

template <class E, class Base>
void* ToBase(void* event) {
  return static_cast<Base*>(static_cast<E*>(event));
}

// Whether a member of a `cpp_type` can be read and written as the type that its field maps to.
template <class Member, class Mapped>
concept StandsFor = std::is_same_v<Member, Mapped> ||
                    (std::is_enum_v<Member> && std::is_enum_v<Mapped> && sizeof(Member) == 4);

// A std::optional or a Box.
template <class Member>
struct OptionalAccess {
  static const void* Find(const void* member) {
    const auto& optional = As<Member>(member);
    return optional ? &*optional : nullptr;
  }
  static void* Emplace(void* member, void* /*key*/) {
    auto& optional = As<Member>(member);
    return optional ? &*optional : &optional.emplace();
  }
  static void Clear(void* member) { As<Member>(member).reset(); }
};

template <class T>
struct ValueAccess {
  static const void* Find(const void* value) { return value; }
  static void* Emplace(void* value, void* /*key*/) { return value; }
};

template <class T>
struct ValueAccess<Box<T>> : OptionalAccess<Box<T>> {};

template <class Member, std::size_t kIndex>
struct CaseAccess {
  using Value = ValueAccess<decltype(std::variant_alternative_t<kIndex, Member>::value)>;

  static const void* Find(const void* member) {
    const auto* held = std::get_if<kIndex>(&As<Member>(member));
    return held ? Value::Find(&held->value) : nullptr;
  }
  static void* Emplace(void* member, void* key) {
    auto& oneof = As<Member>(member);
    if (oneof.index() != kIndex) oneof.template emplace<kIndex>();
    return Value::Emplace(&std::get<kIndex>(oneof).value, key);
  }
  static void Clear(void* member) {
    if (As<Member>(member).index() == kIndex) As<Member>(member) = std::monostate{};
  }
};

template <class Access>
constexpr Container SingleContainer() {
  return {.size = [](const void* member) -> std::size_t { return Access::Find(member) ? 1 : 0; },
          .clear = Access::Clear,
          .for_each =
              [](const void* member, Container::Visitor visit, void* context) {
                if (const void* value = Access::Find(member)) visit(context, nullptr, value);
              },
          .data = Access::Find,
          .emplace = Access::Emplace};
}

template <class Member>
constexpr Container CollectionContainer() {
  Container container{.size = [](const void* member) { return As<Member>(member).size(); },
                      .clear = [](void* member) { As<Member>(member).clear(); }};
  if constexpr (requires { typename Member::key_type; }) {
    container.for_each = [](const void* member, Container::Visitor visit, void* context) {
      for (const auto& [key, value] : As<Member>(member)) visit(context, &key, &value);
    };
    container.emplace = [](void* member, void* key) -> void* {
      // Not operator[], which in libstdc++ uses a unique symbol that pins a plugin in memory.
      auto& map = As<Member>(member);
      auto& moved_key = As<typename Member::key_type>(key);
      map.erase(moved_key);
      return &map.emplace(std::move(moved_key), typename Member::mapped_type{}).first->second;
    };
    container.find = [](const void* member, const void* key) -> const void* {
      const auto found = As<Member>(member).find(As<typename Member::key_type>(key));
      return found != As<Member>(member).end() ? &found->second : nullptr;
    };
  } else {
    using Value = typename Member::value_type;
    container.for_each = [](const void* member, Container::Visitor visit, void* context) {
      for (const Value& value : As<Member>(member)) visit(context, nullptr, &value);
    };
    if constexpr (!std::is_same_v<Value, bool>) {
      container.data = [](const void* member) -> const void* { return As<Member>(member).data(); };
      container.emplace = [](void* member, void* /*key*/) -> void* {
        return &As<Member>(member).emplace_back();
      };
    }
  }
  return container;
}

// Static, because an exported constant of a template would stop a plugin from unloading.
template <class Member>
static constexpr Container kOptional = SingleContainer<OptionalAccess<Member>>();
template <class Member, std::size_t kIndex>
static constexpr Container kCase = SingleContainer<CaseAccess<Member, kIndex>>();
template <class Member>
static constexpr Container kCollection = CollectionContainer<Member>();

}  // namespace eventbus::detail

#endif  // EVENTBUS_DETAIL_TABLES_H_
