// What the models layer knows about each entity.
#ifndef EVENTBUS_SRC_MODELS_NODES_H_
#define EVENTBUS_SRC_MODELS_NODES_H_

#include <cstdint>

#include "eventbus/detail/models.h"
#include "eventbus/model.h"
#include "src/core/paged_array.h"

namespace eventbus::detail {

// What passes from an entity to everything below it.
struct Heritage {
  bool rooted = false;
  bool removed = false;  // It waits to be destroyed.

  bool operator==(const Heritage&) const = default;
};

struct Node {
  Model* newest = nullptr;  // Starts the chain of its components.
  Seat* seat = nullptr;     // Of the component that the entity was made for.
  Heritage own{};
  Heritage effective{};  // Its own, or any ancestor's.

  bool operator==(const Node&) const = default;
};

// An entity that has a model or a parent has room here, so that no removal allocates.
class Nodes {
 public:
  // Costs no memory far from the entities that the layer has touched.
  Node operator[](std::uint32_t index) const {
    const Node* node = nodes_.Find(index);
    return node != nullptr ? *node : Node{};
  }

  Node& Edit(std::uint32_t index) { return nodes_.Claim(index); }

  void Reset(std::uint32_t index) {
    if (Node* node = nodes_.Find(index)) *node = {};
  }

  // Newest first. The visitor may free the model.
  template <class Visitor>
  void ForEachModelOn(std::uint32_t index, Visitor visit) const {
    Model* next = (*this)[index].newest;
    while (Model* model = next) {
      next = StateOf(*model).older;
      visit(*model);
    }
  }

  template <class Visitor>
  void ForEachModel(Visitor visit) const {
    for (std::uint32_t index = 0; index < nodes_.limit(); ++index) ForEachModelOn(index, visit);
  }

  template <class Predicate>
  void ShrinkToFit(Predicate has_parent) {
    nodes_.ShrinkToFit(
        [&](std::uint32_t index) { return nodes_[index] == Node{} && !has_parent(index); });
  }

 private:
  PagedArray<Node> nodes_;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_MODELS_NODES_H_
