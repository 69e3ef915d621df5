// Models that a plugin made, when it unloads. The host has the old plugin's schema.

#include <dlfcn.h>

#include "eventbus/eventbus.h"
#include "gear.eventbus.h"
#include "tests/bus_test.h"

namespace eventbus {
namespace {

using gear::Armor;

class Plugin {
 public:
  explicit Plugin(const char* path) : path_(path), handle_(dlopen(path, RTLD_NOW)) {}
  Plugin(const Plugin&) = delete;
  Plugin& operator=(const Plugin&) = delete;

  ~Plugin() {
    reinterpret_cast<void (*)()>(dlsym(handle_, "Stop"))();
    dlclose(handle_);
    EXPECT_EQ(dlopen(path_, RTLD_NOW | RTLD_NOLOAD), nullptr) << "It is still loaded.";
  }

  bool Start(Bus& bus, Entity entity) { return Call("Start", bus, entity); }
  bool AddGem(Bus& bus, Entity entity) { return Call("AddGem", bus, entity); }

 private:
  bool Call(const char* name, Bus& bus, Entity entity) {
    return reinterpret_cast<bool (*)(Bus&, Entity)>(dlsym(handle_, name))(bus, entity);
  }

  const char* path_;
  void* handle_;
};

class ModelsOfAPlugin : public BusTest {
 protected:
  const Entity knight = bus.CreateEntity();
};

TEST_F(ModelsOfAPlugin, GoWithTheLastRegistrationAndMayComeBackChanged) {
  Listen<Removed>("gem", {.on = knight});
  for (const char* path : {OLD_PLUGIN, NEW_PLUGIN, OLD_PLUGIN}) {
    EXPECT_TRUE(Plugin(path).Start(bus, knight));
    EXPECT_FALSE(bus.Has<Armor>(knight));
    bus.Flush();
    EXPECT_EQ(Heard(), "gem gem");
  }
}

TEST_F(ModelsOfAPlugin, TakeTheirListenersAndWaitingEventsAlong) {
  const Subscription listener = bus.Subscribe<ComponentAdded<Armor>>(Says("added"));
  {
    const Hold hold(bus);
    Plugin(OLD_PLUGIN).Start(bus, knight);
  }
  EXPECT_FALSE(listener.active());
  EXPECT_EQ(Heard(), "");
}

TEST_F(ModelsOfAPlugin, StayWhileTheHostHasTheSchemaRegistered) {
  const Registration registration = bus.Register(gear::kGearSchema);
  Listen<Armor::NameChanged>("name");
  Listen<Changed<Armor>>("changed");
  Listen<ComponentRemoved<gear::Gem>>("gem");
  {
    const Hold hold(bus);
    Plugin(OLD_PLUGIN).Start(bus, knight);
  }
  bus.Get<Armor>(knight)->gems().Add();
  bus.Flush();
  EXPECT_EQ(Heard(), "name gem changed");
  EXPECT_EQ(bus.Get<Armor>(knight)->Snapshot().gems.size(), 2);
}

TEST_F(ModelsOfAPlugin, AnotherLayoutIsRefusedWhileOneIsAlive) {
  const Armor& armor = bus.Add<Armor>(knight, {.name = "host"});
  Plugin plugin(NEW_PLUGIN);
  EXPECT_FALSE(plugin.Start(bus, knight));  // It tries Register, Add and Has.
  const auto conflict = testing::HasSubstr("gear.Armor is in use with two different layouts");
  EXPECT_THAT(Errors(), testing::ElementsAre(conflict, conflict, conflict));
  EXPECT_EQ(armor.name(), "host");
}

TEST_F(ModelsOfAPlugin, GoWithARefusedRegistrationAndLeaveThoseOfTheHost) {
  Listen<ComponentAdded<gear::Gem>>("gem");
  Listen<Armor::NameChanged>("name");
  {
    const Hold hold(bus);
    bus.Add<Armor>(knight, {.gems = {{}}});
    Plugin plugin(NEW_PLUGIN);
    EXPECT_FALSE(plugin.Start(bus, knight));
    EXPECT_TRUE(plugin.AddGem(bus, knight));  // That layout is the host's too.
  }
  bus.Flush();
  EXPECT_EQ(Errors().size(), 3);
  EXPECT_FALSE(bus.Has<gear::Gem>(knight));
  EXPECT_EQ(bus.Get<Armor>(knight)->gems().size(), 1);
  bus.Get<Armor>(knight)->set_name("host");
  EXPECT_EQ(Heard(), "gem name");
}

TEST_F(ModelsOfAPlugin, OutliveARefusedRegistrationIfTheHostHasTheirLayoutRegistered) {
  const Registration registration = bus.Register(gear::kGearSchema);
  Listen<ComponentAdded<gear::Gem>>("gem");
  {
    const Hold hold(bus);
    Plugin plugin(NEW_PLUGIN);
    plugin.Start(bus, knight);
    plugin.AddGem(bus, knight);
  }
  bus.Flush();
  EXPECT_EQ(Errors().size(), 2);  // Register and Add.
  EXPECT_EQ(Heard(), "gem");
  EXPECT_TRUE(bus.Remove<gear::Gem>(knight));
}

}  // namespace
}  // namespace eventbus
