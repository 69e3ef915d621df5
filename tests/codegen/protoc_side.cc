#include "tests/codegen/protoc_side.h"

#include "combat.pb.h"
#include "legacy.eventbus.h"
#include "legacy.pb.h"

// No class of options.pb.h, which those include, has the name of a built-in event.
EVENTBUS_BEGIN_GENERATED
#include "eventbus/tree_events.h"
EVENTBUS_END_GENERATED

namespace eventbus::test {

std::string EncodeWithProtoc(const std::string& type) {
  combat::DoDamage theirs;
  theirs.set_type(type);
  return theirs.SerializeAsString();
}

bool DefaultsAgreeWithProtoc() {
  const game::old::OnSpawned ours;
  const legacy::OnSpawned theirs;
  return ours.health() == theirs.health() && ours.motto() == std::string(theirs.motto()) &&
         static_cast<int>(ours.size()) == theirs.size();
}

}  // namespace eventbus::test
