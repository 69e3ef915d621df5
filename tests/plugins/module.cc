// A game module with hidden symbols. It is built once for each version of mod.proto.

#include "tests/plugins/module.h"

#include "eventbus/eventbus.h"
#include "mod.eventbus.h"
#include "tests/core/events.eventbus.h"

namespace plugins {
namespace {

using eventbus::Bus;

// Too long for a string to hold inline, so that ASan sees it leak or end twice.
constexpr char kText[] = "something-that-the-module-has-to-say";

class GameModule final : public Module {
 public:
  GameModule(Bus& bus, std::string& log) : bus_(bus), log_(log) {}

  bool Register() override {
    own_ = bus_.Register(mod::kModSchema);
    shared_ = bus_.Register(test::kEventsSchema);
    return own_.active() && shared_.active();
  }

  void Listen() override {
    handles_.Add(test::Say::Subscribe<&GameModule::OnSay>(bus_, *this));
    handles_.Add(mod::Loot::Subscribe(bus_, LootListener()));
  }

  void ListenForGood() override { mod::Loot::Subscribe(bus_, LootListener()).Detach(); }

  void Send() override {
    test::Say::Send(bus_, {.text = kText});
    mod::Loot::Send(bus_, {.item = kText});
  }

  void Post() override {
    eventbus::Poster poster = bus_.MakePoster();
    test::Say::Post(bus_, {.text = kText});
    test::Say::Post(bus_, eventbus::GameId{1}, {.text = kText});
    test::Say::Post(poster, {.text = kText});
    mod::Loot::Post(bus_, {.item = kText});
    mod::Loot::Post(poster, {.item = kText});
    eventbus::Named(std::string("farewell")).Post(bus_, {kText});
  }

  void Touch() override {
    const eventbus::Entity entity = bus_.EntityFor(eventbus::GameId{7});
    const auto once = test::Ping::Subscribe(bus_, {.on = entity, .once = true}, [] {});
    auto paused = test::Ping::Subscribe(bus_, {.owner = this}, [text = std::string(kText)] {});
    paused.Pause();
    {
      const eventbus::Hold hold(bus_);
      test::Ping::Send(bus_);
    }
    for (int i = 0; i < 1000; ++i) test::Ping::Post(bus_, entity);
    bus_.Flush();
    bus_.UnsubscribeOwner(this);
  }

 private:
  void OnSay(const test::Say& say) { log_ += say.text() == kText ? "module:own " : "module:say "; }

  std::function<void(const mod::Loot&)> LootListener() {
    return [&log = log_](const mod::Loot& loot) {
      log += loot.item() == kText ? "module:loot " : "?";
    };
  }

  Bus& bus_;
  std::string& log_;
  eventbus::Registration own_;
  eventbus::Registration shared_;
  eventbus::Subscriptions handles_;
};

}  // namespace

extern "C" __attribute__((visibility("default"))) Module* NewModule(Bus& bus, std::string& log) {
  return new GameModule(bus, log);
}

}  // namespace plugins
