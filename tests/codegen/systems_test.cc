// What the Connect of a generated contract subscribes.
#include <string>
#include <type_traits>
#include <vector>

#include "awkward.eventbus.h"
#include "eventbus/hold.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "systems.eventbus.h"

namespace game {
namespace {

using battle::Armor;
using battle::BeforeDamage;
using battle::DoBurn;
using battle::DoDamage;
using battle::Health;
using battle::OnDamaged;
using battle::Shield;
using eventbus::Bus;
using eventbus::Entity;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

class Wounds {
 public:
  explicit Wounds(Bus& bus) : subscriptions_(HealthSystem::Connect(bus, *this)) {}

  void Hurt(const DoDamage& damage, auto& context) {
    Bus& bus = context.bus();
    const auto asked = BeforeDamage::Send(bus, context.target(), {.amount = damage.amount()});
    if (asked.consumed()) return;
    Health& health = *bus.Get<Health>(context.target());
    health.set_points(health.points() - asked.amount().result());
    OnDamaged::Send(bus, context.target(), {.amount = asked.amount().result()});
  }

 private:
  eventbus::Subscriptions subscriptions_;
};

struct Gear {
  void Absorb(BeforeDamage& damage) {
    ++absorbed;
    damage.amount().PostAdd(-2);
  }
  static void Block(BeforeDamage& /*damage*/, eventbus::Context<BeforeDamage>& context) {
    context.Consume();
  }

  int absorbed = 0;
};

struct Screen {
  void Flash(const OnDamaged& hit) { shown.push_back("flash " + std::to_string(hit.amount())); }
  void Flash(int /*times*/) { shown.emplace_back("another overload"); }
  void ShowPoints(const Health::PointsChanged& e) { shown.push_back(std::to_string(e.value())); }
  void AddBar(const auto& added) {
    shown.push_back("bar " + std::to_string(added.component().points()));
  }
  void Forget() { shown.emplace_back("forget"); }

  std::vector<std::string> shown;
};

class Contract : public testing::Test {
 protected:
  Entity Spawn() {
    const Entity entity = bus.CreateEntity();
    bus.Add<Health>(entity, {.points = 100});
    return entity;
  }

  int PointsAfterAHit(Entity entity) {
    DoDamage::Send(bus, entity, {.amount = 10});
    return bus.Get<Health>(entity)->points();
  }

  Bus bus;
  Wounds wounds{bus};
  Screen screen;
};

TEST_F(Contract, AppliesEachListenersPriorityAndComponents) {
  Gear gear;
  const eventbus::Subscriptions buffs = Buffs::Connect(bus, gear);
  const Entity knight = Spawn();
  EXPECT_EQ(PointsAfterAHit(knight), 90);
  bus.Add<Armor>(knight);
  EXPECT_EQ(PointsAfterAHit(knight), 82);
  bus.Add<Shield>(knight);
  EXPECT_EQ(PointsAfterAHit(knight), 82);
  EXPECT_EQ(gear.absorbed, 1);
}

TEST_F(Contract, HearsDerivedBuiltInAndModelEventsWithAnySignature) {
  const auto hud = Hud::Connect(bus, screen);
  const Entity knight = Spawn();
  DoBurn::Send(bus, knight, {.damage = {.amount = 3}});
  bus.Destroy(knight);
  EXPECT_THAT(screen.shown, ElementsAre("bar 100", "97", "flash 3", "forget"));
}

TEST_F(Contract, ConnectsToOneEntity) {
  const Entity player = Spawn();
  const auto hud = Hud::Connect(bus, &screen, {.on = player});
  PointsAfterAHit(Spawn());
  EXPECT_THAT(screen.shown, IsEmpty());
  PointsAfterAHit(player);
  EXPECT_THAT(screen.shown, ElementsAre("90", "flash 10"));
}

TEST_F(Contract, EndsWithItsSubscriptionsOrItsOwner) {
  auto hud = Hud::Connect(bus, screen);
  EXPECT_EQ(bus.UnsubscribeOwner(&screen), 4U);
  hud = Hud::Connect(bus, screen, {.owner = this});
  EXPECT_EQ(bus.UnsubscribeOwner(this), 4U);
  hud = Hud::Connect(bus, screen);
  hud.Clear();
  PointsAfterAHit(Spawn());
  EXPECT_THAT(screen.shown, IsEmpty());
}

TEST_F(Contract, ReportsANullObject) {
  int errors = 0;
  Bus strict({.on_error = [&](const eventbus::Error&) { ++errors; }});
  const auto hud = Hud::Connect(strict, static_cast<Screen*>(nullptr));
  EXPECT_EQ(errors, 4);
}

TEST_F(Contract, ReachesThePrivateMethodsOfAFriend) {
  class Counter {
    friend HealthSystem;
    void Hurt() const { ++*hits_; }
    int* hits_;

   public:
    explicit Counter(int& hits) : hits_(&hits) {}
  };
  int hits = 0;
  const Counter counter(hits);
  const auto counting = HealthSystem::Connect(bus, counter);
  PointsAfterAHit(Spawn());
  EXPECT_EQ(hits, 1);
}

TEST_F(Contract, PassesOnTheOtherOptionsWhateverTheNames) {
  namespace awkward = system_::namespace_;
  // NOLINTBEGIN(readability-identifier-naming)
  struct {
    void this_() { heard += "last "; }
    void Connect() { heard += "once "; }
    void T() { heard += "first "; }
    void major() { heard += "forced "; }
    void self() { heard += "changed "; }
    void OPTIONAL() { heard += "loud "; }
    void object() { heard += "added "; }
    std::string heard;
  } odd;
  // NOLINTEND(readability-identifier-naming)
  const Entity entity = bus.CreateEntity();
  auto& model = bus.Add<awkward::Object>(entity);
  const auto all = awkward::Connect_::Connect(bus, odd, {.on = entity});
  awkward::Post_::Send(bus, entity);
  awkward::Post_::Send(bus, entity);
  {
    const eventbus::Hold hold(bus);
    model.set_loud(1);
    model.set_quiet(1);
  }
  bus.CreateEntity(entity);
  bus.Flush();
  EXPECT_EQ(odd.heard, "first once last first last forced loud added changed ");
}

}  // namespace
}  // namespace game
