// A plugin that registers its schema, and dresses an entity in armor.

#include "eventbus/eventbus.h"
#include "gear.eventbus.h"

namespace {

eventbus::Registration registration;

}  // namespace

extern "C" __attribute__((visibility("default"))) bool Start(eventbus::Bus& bus,
                                                             eventbus::Entity entity) {
  registration = bus.Register(gear::kGearSchema);
  gear::Armor& armor = bus.Add<gear::Armor>(entity, {.gems = {{}, {}}});
  armor.set_name("a name that is too long to be stored inline");
  armor.gems().Remove(0);
  return bus.Has<gear::Armor>(entity);
}

extern "C" __attribute__((visibility("default"))) bool AddGem(eventbus::Bus& bus,
                                                              eventbus::Entity entity) {
  return !bus.Add<gear::Gem>(entity).removed();
}

// Unloading alone would do this, but only once the loader has decided to.
extern "C" __attribute__((visibility("default"))) void Stop() { registration = {}; }
