// Terasology's triggers, notifications and collectors. What each kind forbids is tested in
// tests/must_not_compile.

#include <type_traits>

#include "tests/background/terasology.eventbus.h"
#include "tests/bus_test.h"

namespace eventbus {
namespace {

using namespace ::flow;  // NOLINT(google-build-using-namespace)

// The leading system: it owns the logic of damage, and offers one point of extension.
class Terasology : public BusTest {
 protected:
  Terasology() {
    bus.Add<Health>(player, {.points = 20});
    On<DoDamage>({.with = With<Health>()}, [this](const DoDamage& e, auto& context) {
      const Entity target = context.target();
      const auto asked = BeforeDamage::Send(bus, target, {.amount = e.amount(), .type = e.type()});
      if (asked.consumed()) return;
      Health& health = *Health::Get(bus, target);
      health.set_points(health.points() - asked.amount().result());
      OnDamaged::Send(bus, target, {.amount = asked.amount().result()});
    });
  }

  float points() { return Health::Get(bus, player)->points(); }

  Entity player = bus.CreateEntity();
};

TEST_F(Terasology, ATriggerIsActedOnBeforeTheSendReturns) {
  DoDamage::Send(bus, player, {.amount = 5});
  EXPECT_EQ(points(), 15);
}

TEST_F(Terasology, ATriggerDoesNothingWhereTheReceiversRequirementIsNotMet) {
  Listen<OnDamaged>("damaged");
  EXPECT_FALSE(DoDamage::Send(bus, bus.CreateEntity(), {.amount = 5}).consumed());
  EXPECT_EQ(Heard(), "");
}

TEST_F(Terasology, EverySystemSeesATriggerOrNotificationAsItWasSent) {
  const auto note = [&](auto& event) {
    static_assert(std::is_const_v<std::remove_reference_t<decltype(event)>>);
    Note(static_cast<int>(event.amount()));
  };
  for (const int priority : {kCritical, kTrivial}) {
    On<DoDamage>({.priority = priority}, note);
    On<OnDamaged>({.priority = priority}, note);
  }
  On<BeforeDamage>({}, [](BeforeDamage& e) { e.amount().Add(1); });
  DoDamage::Send(bus, player, {.amount = 5});
  EXPECT_EQ(Heard(), "5 6 6 5");
}

TEST_F(Terasology, AConsumableTriggerCanBeCancelledBeforeItsSystem) {
  Listen<CloseDoor>("closed");
  auto wedge = CloseDoor::Subscribe(bus, {.on = player, .priority = kHigh},
                                    [](const CloseDoor&, auto& context) { context.Consume(); });
  EXPECT_TRUE(CloseDoor::Send(bus, player).consumed());
  wedge.Unsubscribe();
  EXPECT_FALSE(CloseDoor::Send(bus, player).consumed());
  EXPECT_EQ(Heard(), "closed");
}

TEST_F(Terasology, ANotificationIsAnImplicitTriggerAndAFilteredViewOfAChange) {
  On<Health::PointsChanged>({}, [&](const Health::PointsChanged& e, auto& context) {
    if (e.previous() > 0 && e.value() <= 0) OnDied::Send(bus, context.target());
  });
  On<OnDamaged>({}, [&](const OnDamaged& e) { Note(e.amount() > 10 ? "scream" : "grunt"); });
  Listen<OnDied>("died");
  DoDamage::Send(bus, player, {.amount = 5});
  DoDamage::Send(bus, player, {.amount = 15});
  EXPECT_EQ(Heard(), "grunt died scream");
}

TEST_F(Terasology, ComponentsAnnounceBeingAddedChangedAndRemoved) {
  Listen<ComponentAdded<Biome>>("added");
  Listen<Changed<Biome>>("changed");
  Listen<ComponentRemoved<Biome>>("removed");
  bus.Add<Biome>(player).set_name("desert");
  bus.Flush();
  bus.Remove<Biome>(player);
  EXPECT_EQ(Heard(), "added changed removed");
}

TEST_F(Terasology, ACollectorsContextGuidesAContributionThatEndsWithItsListener) {
  auto armor = BeforeDamage::Subscribe(bus, {.on = player}, [](BeforeDamage& e) {
    if (e.type() == "pierceDamage") e.amount().PostAdd(-2);
  });
  DoDamage::Send(bus, player, {.amount = 5, .type = "pierceDamage"});
  EXPECT_EQ(points(), 17);
  DoDamage::Send(bus, player, {.amount = 5, .type = "fire"});
  EXPECT_EQ(points(), 12);
  armor.Unsubscribe();
  DoDamage::Send(bus, player, {.amount = 5, .type = "pierceDamage"});
  EXPECT_EQ(points(), 7);
}

TEST_F(Terasology, ACollectedValueIsNotClampedUnlessTheSchemaSaysSo) {
  On<BeforeDamage>({}, [](BeforeDamage& e) { e.amount().Add(-8); });
  DoDamage::Send(bus, player, {.amount = 5});
  EXPECT_EQ(points(), 23);
}

TEST_F(Terasology, ConsumingACollectorCancelsTheActionWithoutEffect) {
  Listen<OnDamaged>("damaged");
  On<BeforeDamage>({}, [](BeforeDamage&, auto& context) { context.Consume(); });
  On<BeforeJump>({}, [](BeforeJump&, auto& context) { context.Consume(); });
  DoDamage::Send(bus, player, {.amount = 5});
  EXPECT_EQ(points(), 20);
  EXPECT_EQ(Heard(), "");
  EXPECT_TRUE(BeforeJump::Send(bus, player).consumed());
}

TEST_F(Terasology, ACollectorMayTakeAVoteInOrderOfPriority) {
  for (const int priority : {kLow, kCritical, kNormal}) {
    On<GetVotes>({.priority = priority}, [priority](GetVotes& votes) {
      if (priority != kNormal) votes.set_against(votes.against() + 1);
      votes.set_last_word(std::to_string(priority));
    });
  }
  const GetVotes votes = GetVotes::Send(bus, player);
  EXPECT_EQ(votes.against(), 2);
  EXPECT_EQ(votes.last_word(), "50");
}

TEST_F(Terasology, AContributorMayRunAFlowOfItsOwn) {
  On<GetVotes>({}, [](GetVotes& votes) { votes.set_against(3); });
  On<BeforeDamage>({}, [&](BeforeDamage& e, auto& context) {
    e.amount().Add(static_cast<float>(-GetVotes::Send(bus, context.target()).against()));
  });
  DoDamage::Send(bus, player, {.amount = 5});
  EXPECT_EQ(points(), 18);
}

}  // namespace
}  // namespace eventbus
