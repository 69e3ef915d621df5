// Who sends and who hears each event of a set of schemas, for the catalogue and the lint.
#ifndef EVENTBUS_CODEGEN_FLOW_H_
#define EVENTBUS_CODEGEN_FLOW_H_

#include <map>
#include <string>
#include <vector>

#include "codegen/declarations.h"

namespace eventbus::codegen {

struct Hearing {
  const System* system = nullptr;
  const Listener* listener = nullptr;  // Its event may be a base of the one that it hears.
};

struct FlowEvent {
  EventRef ref;
  EventOptions options;
  std::vector<const System*> senders{};
  // In order of delivery. Among equal priorities, where that depends on which system connects
  // first, they are in order of their systems' names.
  std::vector<Hearing> hearings{};
  std::vector<const Message*> derived{};  // The events whose nearest base it is.
};

// As in "game.DoDamage" and "game.Health.PointsChanged".
std::string FullName(const EventRef& event);

// Has what the files declare, and the events and models of other files that they name. Nothing in
// it depends on the order of the files.
class Flow {
 public:
  template <class T>
  using ByFullName = std::map<std::string, T>;

  // The files have passed every check.
  explicit Flow(const std::vector<const File*>& files);

  const ByFullName<const System*>& systems() const { return systems_; }
  const ByFullName<const Message*>& models() const { return models_; }
  const ByFullName<FlowEvent>& events() const { return events_; }

  // Without the package, unless that would leave two of one name.
  std::string ShortName(const Type& type) const;
  std::string ShortName(const EventRef& event) const;

 private:
  FlowEvent& Add(const EventRef& event);
  void AddModel(const Message& model);
  void AddSystem(const System& system);
  void InheritHearings();
  void Count(const Type& type);

  ByFullName<const System*> systems_;
  ByFullName<const Message*> models_;
  ByFullName<FlowEvent> events_;
  std::map<std::string, int> short_name_counts_;
};

}  // namespace eventbus::codegen

#endif  // EVENTBUS_CODEGEN_FLOW_H_
