// GameDevWeek's libGDX-style events: one class for each, and a sound that reaches the clients.

#include "eventbus/memory_network.h"
#include "eventbus/relay.h"
#include "tests/background/terasology.eventbus.h"
#include "tests/bus_test.h"

namespace eventbus {
namespace {

using flow::Sound;

class GameDevWeek : public BusTest {
 protected:
  Subscription Audio(Bus& on, const std::string& machine) {
    return Sound::Subscribe(on, [this, machine](const Sound& sound) {
      Note(machine + ":" + sound.name() + "@" + std::to_string(static_cast<int>(sound.volume())));
    });
  }
};

TEST_F(GameDevWeek, AnEmitReachesEachRegisteredListenerInOrderWithAllItsData) {
  Subscription first = Audio(bus, "first");
  const Subscription second = Audio(bus, "second");
  Sound::Send(bus, {.name = "boom", .volume = 3});
  EXPECT_EQ(Heard(), "first:boom@3 second:boom@3");
  first.Unsubscribe();
  Sound::Send(bus, {.name = "boom", .volume = 3});
  EXPECT_EQ(Heard(), "second:boom@3");
}

TEST_F(GameDevWeek, UnregisterAllLeavesOtherEventsAlone) {
  Listen<Sound>("sound");
  Listen<flow::OnDied>("died");
  bus.UnsubscribeAll<Sound>();
  Sound::Send(bus);
  flow::OnDied::Send(bus);
  EXPECT_EQ(Heard(), "died");
}

TEST_F(GameDevWeek, AListenerRegisteredDuringAnEmitWaitsAndOneRemovedIsNotCalled) {
  Subscription removed;
  On<Sound>({.once = true}, [&] {
    Listen<Sound>("new");
    removed.Unsubscribe();
  });
  removed = Sound::Subscribe(bus, Says("removed"));
  Sound::Send(bus);
  EXPECT_EQ(Heard(), "");
  Sound::Send(bus);
  EXPECT_EQ(Heard(), "new");
}

TEST_F(GameDevWeek, OneAudioSystemPlaysTheServersExplosionOnBothMachines) {
  MemoryNetwork network;
  Bus client;
  const Registration schema = client.Register(flow::kTerasologySchema);
  const RelayServer server(bus, network.Listen());
  const RelayClient connection(client, network.Connect());
  const Subscription on_server = Audio(bus, "server");
  const Subscription on_client = Audio(client, "client");
  const auto exchange = [&] {
    for (Bus* machine : {&client, &bus, &client}) machine->Flush();
  };
  exchange();
  Sound::Send(bus, {.name = "explosion", .volume = 2});
  exchange();
  exchange();
  EXPECT_EQ(Heard(), "server:explosion@2 client:explosion@2");
}

}  // namespace
}  // namespace eventbus
