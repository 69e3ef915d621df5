// Modules that are loaded and unloaded while the bus lives: rule D14. The modules have no RTTI, and
// the opposite NDEBUG to this host's. In a static build each has its own copy of the library.

#include <dlfcn.h>

#include <memory>
#include <optional>
#include <sstream>
#include <string>

#include "eventbus/eventbus.h"
#include "eventbus/tracer.h"
#include "tests/bus_test.h"
#include "tests/core/events.eventbus.h"
#include "tests/plugins/module.h"

namespace plugins {
namespace {

using test::Ping;
using test::Say;

// Checks on the way out that the module's code has really gone, so that any later use crashes.
class Loaded {
 public:
  Loaded(const char* path, eventbus::Bus& bus, std::string& log)
      : path_(path), library_(dlopen(path, RTLD_NOW | RTLD_LOCAL)) {
    EXPECT_NE(library_, nullptr) << dlerror();
    module_.reset(reinterpret_cast<MakeModule*>(dlsym(library_, "NewModule"))(bus, log));
  }
  ~Loaded() {
    module_.reset();
    dlclose(library_);
    EXPECT_EQ(dlopen(path_, RTLD_NOW | RTLD_NOLOAD), nullptr) << "the module did not unload";
  }

  Module* operator->() const { return module_.get(); }

 private:
  const char* path_;
  void* library_;
  std::unique_ptr<Module> module_;
};

class Plugins : public eventbus::BusTest {
 protected:
  Loaded Load(const char* path = MODULE_V1) { return {path, bus, module_log_}; }
  std::string ModuleHeard() { return std::exchange(module_log_, {}); }

 private:
  std::string module_log_;
};

TEST_F(Plugins, HostAndModuleHearEachOtherOnce) {
  On<Say>({}, [&](const Say& say) { Note(static_cast<int>(say.text().size())); });
  const Loaded module = Load();
  module->Listen();
  Say::Send(bus, {.text = "hello"});
  EXPECT_EQ(ModuleHeard(), "module:say ");
  module->Send();
  EXPECT_EQ(ModuleHeard(), "module:own module:loot ");
  EXPECT_EQ(Heard(), "5 36");
}

#ifdef WITH_TRACER
TEST_F(Plugins, ATraceOutlivesTheModulesInIt) {
  const eventbus::Tracer tracer(bus);
  {
    const Loaded module = Load();
    module->Listen();
    module->Send();
  }
  std::ostringstream out;
  tracer.WriteLog(out);
  EXPECT_THAT(out.str(), testing::ContainsRegex("\\.Loot[^\n]*\n  module\\.cc:[0-9]+ in .*Listen"));
  EXPECT_EQ(tracer.Stats().size(), 2U);
}
#endif

TEST_F(Plugins, AModuleThatUsedATypeFirstLeavesNothingBehind) {
  {
    const Loaded module = Load();
    module->Listen();
    module->Send();
    module->Touch();
  }
  Listen<Say>("say");
  Listen<Ping>("ping", {.on = eventbus::GameId{7}});
  Say::Send(bus);
  for (int i = 0; i < 1000; ++i) Say::Post(bus, bus.CreateEntity());
  bus.ClearQueue();
  Ping::Post(bus, eventbus::GameId{7});
  bus.Flush();
  EXPECT_EQ(Heard(), "say ping");
}

TEST_F(Plugins, TheLastRegistrationTakesItsEventsAlongAndTheRestAreKept) {
  const auto registration = bus.Register(test::kEventsSchema);
  Listen<Say>("say");
  const auto named = eventbus::Named("farewell").Subscribe(bus, Says("named"));
  {
    const eventbus::Hold hold(bus);
    const Loaded module = Load();
    ASSERT_TRUE(module->Register());
    module->ListenForGood();
    module->Send();
    module->Post();
    EXPECT_EQ(bus.pending(), 6U);
  }
  EXPECT_EQ(Heard(), "say");
  EXPECT_EQ(bus.pending(), 4U);
  EXPECT_EQ(bus.Flush(), 4U);
  EXPECT_EQ(Heard(), "say say named say");
  EXPECT_EQ(ModuleHeard(), "");
}

TEST_F(Plugins, TheBusMayEndWithAnUnloadedModulesEventsStillQueued) {
  const auto registration = bus.Register(test::kEventsSchema);
  const Loaded module = Load();
  ASSERT_TRUE(module->Register());
  module->Post();
}

TEST_F(Plugins, AModuleMayUnloadInsideAListenerDuringAFlush) {
  const auto registration = bus.Register(test::kEventsSchema);
  std::optional<Loaded> module;
  std::string log;
  module.emplace(MODULE_V1, bus, log);
  On<Say>({.once = true}, [&] { module.reset(); });
  ASSERT_TRUE((*module)->Register());
  (*module)->Listen();
  Listen<Say>("say");
  Say::Post(bus);
  (*module)->Post();
  EXPECT_EQ(bus.Flush(), 5U);
  EXPECT_EQ(Heard(), "say say say say");
  EXPECT_EQ(log, "");
}

TEST_F(Plugins, AReloadMayChangeTheLayout) {
  for (const bool registers : {true, false}) {
    for (const char* path : {MODULE_V1, MODULE_V2, MODULE_V1}) {
      const Loaded module = Load(path);
      ASSERT_TRUE(!registers || module->Register());
      module->Listen();
      module->Send();
      EXPECT_EQ(ModuleHeard(), "module:own module:loot ");
      if (registers) module->Post();
    }
    bus.ClearQueue();
  }
}

TEST_F(Plugins, TwoLiveLayoutsAreAnErrorAndNoBytesAreReinterpreted) {
  const Loaded old_module = Load(MODULE_V1);
  ASSERT_TRUE(old_module->Register());
  old_module->ListenForGood();
  const Loaded new_module = Load(MODULE_V2);
  new_module->Send();
  ExpectOneError("mod.Loot is in use with two different layouts");
  new_module->ListenForGood();
  ExpectOneError("mod.Loot");
  EXPECT_FALSE(new_module->Register());
  ExpectOneError("mod.Loot");
  EXPECT_EQ(ModuleHeard(), "");
  old_module->Send();
  EXPECT_EQ(ModuleHeard(), "module:loot ");
}

TEST_F(Plugins, ARefusedModuleTakesItsQueuedEventsAlongToo) {
  const Loaded old_module = Load(MODULE_V1);
  ASSERT_TRUE(old_module->Register());
  {
    const Loaded new_module = Load(MODULE_V2);
    EXPECT_FALSE(new_module->Register());
    ExpectOneError("mod.Loot");
    new_module->Post();
  }
  EXPECT_EQ(bus.Flush(), 4U);
}

}  // namespace
}  // namespace plugins
