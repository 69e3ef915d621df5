// The fields of a model that hold other models, each on a child entity.
#ifndef EVENTBUS_CHILDREN_H_
#define EVENTBUS_CHILDREN_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "eventbus/detail/child_iterators.h"
#include "eventbus/detail/models.h"
#include "eventbus/detail/signature.h"
#include "eventbus/detail/subscribe.h"
#include "eventbus/extracted.h"  // IWYU pragma: export
#include "eventbus/model.h"

namespace eventbus {
namespace detail {

// A listener of Added or Removed that is only for one collection's elements, and its Caller.
template <class E, class F>
struct OwnElements {
  static constexpr bool kMayHalt = TypedCaller<E, F>::kMayHalt;

  static bool Accepts(const OwnElements& self, const void* event) {
    return static_cast<const E*>(event)->IsIn(self.owner, self.field_id);
  }

  static void Call(OwnElements& self, void* event, Delivery& delivery) {
    if (Accepts(self, event)) TypedCaller<E, F>::Call(self.listener, event, delivery);
  }

  bool operator==(std::nullptr_t) const { return IsNull(listener); }

  F listener;
  Entity owner;
  std::uint64_t field_id;
};

// A map's key as key() gives it.
inline std::string_view KeyText(std::string_view key) { return key; }
template <std::integral K>
std::string KeyText(K key) {
  if constexpr (std::is_same_v<K, bool>) {
    return key ? "true" : "false";
  } else {
    return std::to_string(key);
  }
}

// A singular child.
template <class T>
class Child {
 public:
  T& get() const { return static_cast<T&>(*children_.entries.front().model); }

 private:
  friend ModelAccess;

  Children children_;
};

// What lists and maps share. Subscribe takes Added or Removed, and hears its own elements only.
template <class T, class Cursor>
class ModelCollection : public Observable<ModelCollection<T, Cursor>> {
 public:
  using value_type = T;
  using iterator = ChildIterator<T, Cursor>;
  using const_iterator = ChildIterator<const T, Cursor>;

  ModelCollection() = default;
  ModelCollection(const ModelCollection&) = delete;
  ModelCollection& operator=(const ModelCollection&) = delete;

  std::size_t size() const { return children_.size; }
  bool empty() const { return size() == 0; }

  iterator begin() { return iterator(children_); }
  iterator end() { return {}; }
  const_iterator begin() const { return const_iterator(children_); }
  const_iterator end() const { return {}; }

  // Removes every element, from the first on, before any listener runs.
  void Clear() { models().ClearChildren(children_); }

 protected:
  Models& models() const { return ModelsOf(*children_.owner); }

  Extracted<T> ExtractAt(Position position) {
    // The handle is made first, so that a listener's exception leaves no element without an owner.
    Extracted<T> handle(core().Ref(), models().ExtractChild(children_, position));
    models().DeliverChanges();
    return handle;
  }

  T* InsertAt(Position position, Extracted<T>& handle) {
    Model* model = models().InsertChild(children_, position, handle.core_.get(), handle.entity_);
    if (model == nullptr) return nullptr;
    handle.core_ = {};
    models().DeliverChanges();
    return static_cast<T*>(model);
  }

  Children children_;

 private:
  friend ModelAccess;
  friend Observable<ModelCollection>;

  Core& core() const { return *StateOf(*children_.owner).dispatcher->core; }

  template <class E, class F>
  Subscription Listen(SubscribeOptions options, F&& listener, const CallSite& site) const {
    static_assert(std::is_base_of_v<Placement, E>,
                  "eventbus: a collection has Added and Removed; its owner has the other events");
    using Own = OwnElements<E, std::decay_t<F>>;
    const Entity owner = children_.owner->entity();
    options.on = owner;
    options.owner = OwnerOf(options, listener);
    return detail::Subscribe<Own>(
        core(), Topic::Of(E::kType), options,
        Own{std::forward<F>(listener), owner, RowOf(children_).event.type->traits.id}, site);
  }
};

}  // namespace detail

// A bad index is an error, and changes nothing. A loop may remove the element that it is at.
template <class T>
class ModelList : public detail::ModelCollection<T, detail::ListCursor> {
 public:
  T& operator[](std::size_t index) { return At(index); }
  const T& operator[](std::size_t index) const { return At(index); }

  template <class Element = T>  // T may not be complete yet.
  T& Add(typename Element::Fields fields = {}) {
    return static_cast<T&>(this->models().AddChild(this->children_, {this->size()}, &fields));
  }

  // Detaches the element, and destroys it once the events raised so far have been heard. Takes time
  // in proportion to its distance from the nearer end.
  bool Remove(std::size_t index) { return this->models().RemoveChild(this->children_, {index}); }

  Extracted<T> Extract(std::size_t index) { return this->ExtractAt({index}); }

  // Goes before `index`, or last if that is size(). After an error: null, and `element` is kept.
  T* Insert(std::size_t index, Extracted<T>&& element) { return this->InsertAt({index}, element); }

 private:
  T& At(std::size_t index) const {
    if (Model* model = this->children_.At(index)) return static_cast<T&>(*model);
    this->models().ReportMissing(this->children_, {index}, this->size());
    return static_cast<T&>(this->models().Placeholder(T::kType));
  }
};

// Iterates over its models in order of insertion. A loop may add and remove any of them, and does
// not visit those that it adds.
template <class K, class T>
class ModelMap : public detail::ModelCollection<T, detail::MapCursor> {
 public:
  using KeyView = std::conditional_t<std::is_same_v<K, std::string>, std::string_view, K>;

  T* Find(KeyView key) { return Look(key); }
  const T* Find(KeyView key) const { return Look(key); }

  // Removes any element that has the key first, as Insert does.
  template <class Element = T>  // T may not be complete yet.
  T& Add(KeyView key, typename Element::Fields fields = {}) {
    return static_cast<T&>(
        this->models().AddChild(this->children_, {.key = detail::KeyText(key)}, &fields));
  }

  // Detaches the element, and destroys it once the events raised so far have been heard. A missing
  // key is an error, as it is for Extract.
  bool Remove(KeyView key) {
    return this->models().RemoveChild(this->children_, {.key = detail::KeyText(key)});
  }

  Extracted<T> Extract(KeyView key) { return this->ExtractAt({.key = detail::KeyText(key)}); }

  // After an error: null, and `element` is kept.
  T* Insert(KeyView key, Extracted<T>&& element) {
    return this->InsertAt({.key = detail::KeyText(key)}, element);
  }

 private:
  T* Look(KeyView key) const {
    return static_cast<T*>(this->models().FindChild(this->children_, detail::KeyText(key)));
  }
};

}  // namespace eventbus

#endif  // EVENTBUS_CHILDREN_H_
