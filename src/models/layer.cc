// The Models of a bus: checks each call, hands it to the part whose job it is, and delivers.

#include "src/models/layer.h"

#include <algorithm>
#include <limits>
#include <string>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "eventbus/hold.h"
#include "src/core/scoped_value.h"
#include "src/models/components.h"
#include "src/models/layouts.h"
#include "src/models/nodes.h"
#include "src/models/seats.h"
#include "src/models/tree.h"
#include "src/models/unload.h"

namespace eventbus::detail {
namespace {

std::string NameOf(const ModelType& type) { return std::string(type.traits.name); }

std::string NameOf(const FieldOfModel& field) {
  return absl::StrCat(NameOf(*StateOf(*field.owner).type), ".",
                      std::string(RowOf(field).type->name));
}

class ModelLayer final : public Models, public Hook {
 public:
  explicit ModelLayer(Parts& core)
      : core_(core),
        layouts_(core.filters, core.registry, core.errors, cells),
        components_(core, layouts_, nodes_, changed),
        tree_(core, nodes_, components_) {}

  // Components.

  Entity CreateRoot() override { return tree_.CreateRoot(); }

  Model& Add(const ModelType& type, Entity entity, void* fields) override {
    if (!core_.entities.IsAliveAndWell(entity)) {
      Report("Add<", NameOf(type), ">: the entity is null, dead or being destroyed");
      return components_.MakeBuried(type, fields);
    }
    if (!layouts_.Admit(type)) return components_.MakeBuried(type, fields);
    if (Model* first = Get(type, entity)) {
      Report("Add<", NameOf(type), ">: the entity already has one; use Get, or Remove it first");
      return *first;
    }
    Model& model = tree_.AddComponent(type, entity, fields);
    DeliverChanges();
    return model;
  }

  Model* Get(const ModelType& type, Entity entity) override {
    const EntityMap<Model>* on_entity = layouts_.Find(type);
    if (on_entity == nullptr || !core_.entities.IsAlive(entity)) return nullptr;
    return on_entity->Find(entity.index());
  }

  bool Remove(const ModelType& type, Entity entity) override {
    Model* model = Get(type, entity);
    if (model == nullptr) return false;
    if (const Seat* seat = StateOf(*model).seat; seat != nullptr && seat->holder != nullptr) {
      Report("Remove<", NameOf(type), ">: ", NameOf(*seat->holder),
             " holds that model, so it cannot leave its entity");
      return false;
    }
    tree_.RemoveComponent(*model);
    DeliverChanges();
    return true;
  }

  Model& Placeholder(const ModelType& type) override {
    return components_.MakeBuried(type, nullptr);
  }

  // Fields.

  bool NoteChange(const FieldOfModel& field) override {
    // A setter that raises goes on to deliver what is overdue, which no observer may be the cause
    // of.
    return components_.NoteChange(field) ||
           (components_.IsObserved(field) && (assigning_ || !core_.holds.has_overdue()));
  }

  void Raise(const Envelope& envelope) override { core_.holds.Raise(envelope); }

  void DeliverChanges() override {
    if (!assigning_) core_.holds.DeliverChanges();
  }

  void AfterEdit(const FieldOfModel& collection) override {
    if (components_.NoteEdit(collection)) RowOf(collection).announce(*collection.owner);
    DeliverChanges();
  }

  void Assign(Model& model, void* fields) override {
    const auto assign = StateOf(model).type->assign;
    if (assigning_) return assign(model, fields);
    const Hold hold(model.bus());
    {
      const ScopedValue assigning(assigning_, true);
      assign(model, fields);
    }
    DeliverChanges();  // To the `immediate` listeners.
  }

  // Children.

  void FillChild(Children& children, Position position, void* fields) override {
    if (!StateOf(*children.owner).buried) {
      tree_.AddChild(children, position, fields);
    } else if (IsSingular(children)) {
      children.entries.push_back({&components_.MakeBuried(*RowOf(children).child, fields), 0});
    }
  }

  Model& AddChild(Children& children, Position position, void* fields) override {
    const ModelType& type = *RowOf(children).child;
    if (!MayGrow(children) || !layouts_.Admit(type)) return components_.MakeBuried(type, fields);
    tree_.seats().Prefetch(children, position);
    Model& child = tree_.AddChild(children, position, fields);
    AfterEdit(children);
    return child;
  }

  Model* InsertChild(Children& children, Position position, const Core* from,
                     Entity extracted) override {
    const auto refuse = [&](const char* cause) {
      Report("Insert into ", NameOf(children), ": ", cause);
      return nullptr;
    };
    if (from != nullptr && from != core_.dispatcher.core) {
      return refuse("the element is on another bus; Add its Snapshot instead");
    }
    Model* child = from != nullptr ? Get(*RowOf(children).child, extracted) : nullptr;
    if (child == nullptr || StateOf(*child).seat == nullptr ||
        !core_.entities.IsAliveAndWell(extracted)) {
      return refuse("the handle is empty, or its element was destroyed");
    }
    if (children.owner->removed() || !MayGrow(children)) {
      return refuse("its owner was removed, or is being destroyed");
    }
    if (core_.entities.Contains(extracted.index(), children.owner->entity().index())) {
      return refuse("the element would be inside itself");
    }
    if (IsList(children) && position.index > children.size) {
      ReportMissing(children, position, children.size);
      return nullptr;
    }
    tree_.Put(*child, children, position);
    components_.RaiseEdit(children);
    return child;
  }

  bool RemoveChild(Children& children, Position position) override {
    const Model* child = Require(children, position);
    if (child == nullptr) return false;
    tree_.Dismiss(child->entity());
    DeliverChanges();
    return true;
  }

  void ClearChildren(Children& children) override {
    while (const Model* child = children.At(0)) tree_.Dismiss(child->entity());
    DeliverChanges();
  }

  Entity ExtractChild(Children& children, Position position) override {
    const Model* child = Require(children, position);
    if (child == nullptr) return {};
    if (!core_.entities.IsAliveAndWell(child->entity())) {
      Report("Extract from ", NameOf(children), ": the element is being destroyed");
      return {};
    }
    core_.hierarchy.Detach(child->entity());
    return child->entity();
  }

  void Discard(Entity extracted) override {
    if (core_.entities.IsAliveAndWell(extracted)) tree_.Dismiss(extracted);
  }

  Model* FindChild(const Children& map, std::string_view key) const override {
    return tree_.seats().Find(map, {.key = key});
  }

  std::string KeyOf(const Model& model) const override {
    const ModelState& state = StateOf(model);
    const Seat* seat = state.buried ? state.seat : nodes_[state.entity.index()].seat;
    return seat != nullptr ? seat->Key() : "";
  }

  void ReportMissing(const FieldOfModel& collection, Position position, std::size_t size) override {
    if (StateOf(*collection.owner).buried) return;  // Its elements left with it.
    if (RowOf(collection).type->shape == Shape::kList) {
      Report(NameOf(collection), " has no index ", position.index, "; its size is ", size);
    } else {
      Report(NameOf(collection), " has no key \"", absl::Utf8SafeCEscape(std::string(position.key)),
             "\"");
    }
  }

  // The hook.

  // First, so that what a listener of Changed<T> sends leaves a relay in the same Flush.
  int priority() const override { return std::numeric_limits<int>::max(); }
  bool is_owned_by_bus() const override { return true; }

  bool MayLeaveParent(Entity child) override {
    const Seat* seat = nodes_[child.index()].seat;
    if (seat == nullptr || seat->holder == nullptr || !IsSingular(*seat->holder)) return true;
    Report(NameOf(*seat->holder),
           " is a singular child, and cannot be moved or destroyed apart from its owner");
    return false;
  }

  void BeforeAttach(Entity child) override { tree_.BeforeAttach(child); }
  void AfterAttach(Entity child) override { tree_.AfterAttach(child); }
  void BeforeDetach(Entity child) override { tree_.BeforeDetach(child); }
  void BeforeFree(std::span<const Entity> doomed) override { tree_.BeforeFree(doomed); }

  void AfterForce(std::uint32_t entity) override {
    nodes_.ForEachModelOn(entity, Components::Unsettle);
  }

  bool MayRegister(const Schema& schema) override {
    return std::ranges::all_of(schema.models,
                               [this](const ModelType* type) { return layouts_.Admit(*type); });
  }

  void AfterUnregister(const Schema& schema) noexcept override { Withdraw(schema, Copies::kAll); }

  void Withdraw(const Schema& schema, Copies copies) noexcept {
    if (!schema.models.empty()) Unload(schema, copies, core_, layouts_, components_, tree_);
  }

  void ShrinkToFit() override {
    components_.ShrinkToFit();
    tree_.ShrinkToFit();
  }

  void BeforeFlush() override { components_.MarkRipe(); }

  void AfterFlush() override {
    components_.RaiseChanged();
    DeliverChanges();
    if (core_.holds.empty()) tree_.DestroyStrays();
    if (core_.holds.empty()) components_.FreeRipe();  // An event that waits may point at one.
  }

 private:
  template <class... Pieces>
  void Report(const Pieces&... pieces) {
    core_.errors.Report(Error::Code::kMisuse, absl::StrCat(pieces...));
  }

  bool MayGrow(const Children& children) const {
    const ModelState& owner = StateOf(*children.owner);
    return !owner.buried && core_.entities.IsAliveAndWell(owner.entity);
  }

  const Model* Require(const Children& children, Position position) {
    const Model* child = tree_.seats().Find(children, position);
    if (child == nullptr) ReportMissing(children, position, children.size);
    return child;
  }

  Parts& core_;
  Layouts layouts_;
  Nodes nodes_;
  Components components_;
  Tree tree_;
  bool assigning_ = false;
};

}  // namespace

std::unique_ptr<Models> AttachModels(Parts& core) {
  auto layer = std::make_unique<ModelLayer>(core);
  AddHook(core.hooks, *layer);
  core.dispatcher.models = layer.get();
  return layer;
}

void UnloadRefused(Models& models, const Schema& schema) noexcept {
  static_cast<ModelLayer&>(models).Withdraw(schema, Copies::kOwn);
}

}  // namespace eventbus::detail
