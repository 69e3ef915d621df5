// Unity-style events, which are global or relative to one object.

#include <functional>
#include <string>
#include <string_view>

#include "eventbus/named.h"
#include "tests/bus_test.h"

namespace eventbus {
namespace {

constexpr Named kStop("Stop");

struct Agent {
  void StopAi() { note(name + ".ai"); }
  void StopAnimator() { note(name + ".animator"); }
  void StopAudio() { note(name + ".audio"); }
  void Heal() { health = 100; }
  void Heal(int amount) { health += amount; }

  std::string name;
  std::function<void(const std::string&)> note;
  int health = 0;
};

class Unity : public BusTest {
 protected:
  Unity() {
    for (Agent* agent : {&alice, &bob}) {
      kStop.Subscribe<&Agent::StopAi>(bus, {.on = agent}, agent).Detach();
      kStop.Subscribe<&Agent::StopAnimator>(bus, {.on = agent}, agent).Detach();
    }
    bobs_audio = kStop.Subscribe<&Agent::StopAudio>(bus, {.on = &bob}, bob);
  }

  Agent alice{"alice", [this](const std::string& word) { Note(word); }};
  Agent bob{"bob", alice.note};
  Subscription bobs_audio;
};

TEST_F(Unity, ARelativeEventCallsOnlyThatObjectsMethods) {
  kStop.Send(bus, &alice);
  EXPECT_EQ(Heard(), "alice.ai alice.animator");
  kStop.Send(bus, &bob);
  EXPECT_EQ(Heard(), "bob.ai bob.animator bob.audio");
}

TEST_F(Unity, AnUnknownObjectOrNameCallsNothing) {
  kStop.Send(bus, this);
  Named("Go").Send(bus, &alice);
  EXPECT_EQ(Heard(), "");
}

TEST_F(Unity, AGlobalEventReachesEveryObject) {
  kStop.Send(bus);
  EXPECT_EQ(Heard(), "alice.ai alice.animator bob.ai bob.animator bob.audio");
}

TEST_F(Unity, AnObjectUnsubscribesWhenDisabledAndSubscribesAgain) {
  bobs_audio.Unsubscribe();
  kStop.Send(bus, &bob);
  EXPECT_EQ(Heard(), "bob.ai bob.animator");
  bus.UnsubscribeOwner(&bob);
  kStop.Send(bus);
  EXPECT_EQ(Heard(), "alice.ai alice.animator");
  bobs_audio = kStop.Subscribe<&Agent::StopAudio>(bus, {.on = &bob}, bob);
  kStop.Send(bus, &bob);
  EXPECT_EQ(Heard(), "bob.audio");
}

TEST_F(Unity, ALambdaSubscribesBesideMethods) {
  auto mute = kStop.Subscribe(bus, {.on = &alice}, Says("mute"));
  kStop.Send(bus, &alice);
  EXPECT_EQ(Heard(), "alice.ai alice.animator mute");
}

TEST_F(Unity, ADelegateTakesUpToFourArguments) {
  const auto call = [&]<class... T>(T... given) {
    const std::function<void(T...)> action = [&](T... heard) {
      Note(((heard == given) && ...) ? static_cast<int>(sizeof...(T)) : 0);
    };
    auto hit = Named("Hit").Subscribe(bus, {.on = &alice}, action);
    Named("Hit").Send(bus, &alice, {given...});
  };
  call(1);
  call(1, 2.5F);
  call(1, 2.5F, true);
  call(1, 2.5F, true, std::string_view("axe"));
  EXPECT_EQ(Heard(), "1 2 3 4");
}

TEST_F(Unity, AnOverloadedMethodIsChosenExplicitly) {
  constexpr void (Agent::*kByAmount)(int) = &Agent::Heal;
  constexpr void (Agent::*kFully)() = &Agent::Heal;
  auto some = Named("Heal").Subscribe<kByAmount>(bus, alice);
  auto all = Named("Heal").Subscribe<kFully>(bus, bob);
  Named("Heal").Send(bus, {25});
  EXPECT_EQ(alice.health, 25);
  EXPECT_EQ(bob.health, 100);
}

}  // namespace
}  // namespace eventbus
