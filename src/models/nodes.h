// What the models layer knows about each entity.
#ifndef EVENTBUS_SRC_MODELS_NODES_H_
#define EVENTBUS_SRC_MODELS_NODES_H_

#include <cstdint>
#include <vector>

#include "eventbus/detail/models.h"
#include "eventbus/model.h"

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
};

class Nodes {
 public:
  // Costs no memory for an entity that the layer has never touched.
  Node operator[](std::uint32_t index) const {
    return index < nodes_.size() ? nodes_[index] : Node{};
  }

  // Valid until the next call.
  Node& Edit(std::uint32_t index) {
    if (index >= nodes_.size()) nodes_.resize(std::size_t{index} + 1);
    return nodes_[index];
  }

  void Reset(std::uint32_t index) {
    if (index < nodes_.size()) nodes_[index] = {};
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
    for (std::uint32_t index = 0; index < nodes_.size(); ++index) ForEachModelOn(index, visit);
  }

 private:
  std::vector<Node> nodes_;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_MODELS_NODES_H_
