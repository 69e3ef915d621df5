// Which layout each type of model has on a bus, so that bytes are never reinterpreted.
#ifndef EVENTBUS_SRC_MODELS_LAYOUTS_H_
#define EVENTBUS_SRC_MODELS_LAYOUTS_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "eventbus/detail/models.h"
#include "eventbus/model_type.h"
#include "src/core/errors.h"
#include "src/core/filters.h"
#include "src/core/registry.h"

namespace eventbus::detail {

// The live models of one type. It points into no module that might unload.
struct Population {
  Filters::Components* components = nullptr;
  std::size_t count = 0;
  std::uint64_t layout = 0;
  std::string name;
  std::uint64_t admitted_in = 0;  // The era in which the types that it holds were last checked.
};

class Layouts {
 public:
  Layouts(Filters& filters, const Registry& registry, Errors& errors,
          std::span<ComponentCell> cells)
      : filters_(filters), registry_(registry), errors_(errors), cells_(cells) {}

  // Whether models of this type, and of each that it holds, may be made. A name that nobody uses
  // takes on the type's layout; otherwise a difference is reported.
  bool Admit(const ModelType& type);

  // Of a type that was admitted. Valid until another is.
  Population& operator[](const ModelType& type) { return populations_.at(type.traits.id); }

  // Through the type's cell, which it fills. Null if the name has another layout, which is an error
  // while there are models of it.
  const EntityMap<Model>* Find(const ModelType& type);

  // The row of a live registration, or null.
  const ModelType* FindRegistered(std::uint64_t id) const;

 private:
  bool Agree(const ModelType& type);
  ComponentCell& CellOf(const ModelType& type) {
    return cells_[Dispatcher::CellOf(type.traits.id)];
  }

  Filters& filters_;
  const Registry& registry_;
  Errors& errors_;
  std::span<ComponentCell> cells_;
  absl::flat_hash_map<std::uint64_t, Population> populations_;
  std::uint64_t era_ = 1;  // Ends whenever a name takes on another layout.
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_MODELS_LAYOUTS_H_
