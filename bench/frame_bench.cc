// The game of frame.h on eventbus. entt_frame_bench.cc has it on EnTT.

#include <vector>

#include "bench/frame.eventbus.h"
#include "bench/frame.h"

namespace bench::frame {
namespace {

using eventbus::Context;
using eventbus::Entity;

class BusGame {
 public:
  BusGame() {
    DoDamage::Subscribe<&BusGame::Hurt>(bus_, *this).Detach();
    OnDamaged::Subscribe<&Tally::Add<1, OnDamaged>>(bus_, scores.statistics).Detach();
    OnDamaged::Subscribe(bus_, [this](const OnDamaged& e) {
      PlaySound::Post(bus_, {.amount = e.amount()});
    }).Detach();
    PlaySound::Subscribe<&Tally::Add<1, PlaySound>>(bus_, scores.sounds).Detach();
    OnDied::Subscribe(bus_, [this] { ++scores.deaths; }).Detach();
    for (int squad = 0; squad < kSquads; ++squad) Muster(squad);
    for (int unit = 0; unit < kUnits; ++unit) Spawn(unit, FirstHealth(unit));
  }

  void Strike(int striker, int victim) {
    const GetAttack attack = GetAttack::Send(bus_, units_[striker], {.amount = kBaseAttack});
    DoDamage::Send(bus_, units_[victim], {.amount = attack.amount().result()});
  }

  void EndFrame() {
    bus_.Flush();
    for (const int unit : dead_) {
      bus_.Destroy(units_[unit]);
      Spawn(unit, kFullHealth);
    }
    dead_.clear();
  }

  Scores scores;

 private:
  void Muster(int squad) {
    const Entity entity = squads_.emplace_back(bus_.CreateEntity());
    OnDamaged::Subscribe<&Tally::Add<1, OnDamaged>>(bus_, {.on = entity}, scores.squads[squad])
        .Detach();
    if (!HasBanner(squad)) return;
    GetAttack::Subscribe(bus_, {.on = entity}, [](GetAttack& e) {
      e.amount().Multiply(kBannerFactor);
    }).Detach();
  }

  void Spawn(int unit, int health) {
    const Entity entity = units_[unit] = bus_.CreateEntity(squads_[unit / kSquadSize]);
    const eventbus::SubscribeOptions here{.on = entity};
    bus_.Add<Health>(entity, {.points = health});
    Health::PointsChanged::Subscribe(bus_, here, [&bar = scores.bars[unit]](const auto& e) {
      bar.sum = e.value();
    }).Detach();
    OnDied::Subscribe(bus_, here, [this, unit] { dead_.push_back(unit); }).Detach();
    if (HasWeapon(unit)) {
      GetAttack::Subscribe(bus_, here, [](GetAttack& e) { e.amount().Add(kWeaponBonus); }).Detach();
    }
    if (HasShield(unit)) {
      BeforeDamage::Subscribe(bus_, here,
                              [&strikes = scores.strikes_on_shield[unit]](BeforeDamage&, auto& c) {
                                if (++strikes % kStrikesPerBlock == 0) c.Consume();
                              })
          .Detach();
    }
    if (HasArmor(unit)) {
      BeforeDamage::Subscribe(bus_, here, [](BeforeDamage& e) {
        e.amount().PostAdd(-kArmor);
      }).Detach();
    }
  }

  void Hurt(const DoDamage& e, Context<DoDamage>& context) {
    const Entity victim = context.target();
    Health& health = *bus_.Get<Health>(victim);
    if (health.points() <= 0) return;
    const BeforeDamage asked = BeforeDamage::Send(bus_, victim, {.amount = e.amount()});
    if (asked.consumed()) return;
    const auto damage = static_cast<int>(asked.amount().result());
    health.set_points(health.points() - damage);
    OnDamaged::Send(bus_, victim, {.amount = damage});
    if (health.points() <= 0) OnDied::Send(bus_, victim);
  }

  eventbus::Bus bus_;
  std::vector<Entity> squads_;
  std::vector<Entity> units_ = std::vector<Entity>(kUnits);
  std::vector<int> dead_;
};

// One game, beside each of the peer's two.
const Cases kFrame(kOurs, {{"frame_10k/dispatchers", Play<BusGame>},
                           {"frame_10k/signals", Play<BusGame>}});

}  // namespace
}  // namespace bench::frame
