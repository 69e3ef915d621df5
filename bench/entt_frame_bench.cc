// The game of frame.h on EnTT. The systems listen on a dispatcher, and an entity's own listeners
// are kept in either of two ways.

#include <algorithm>
#include <entt/entity/registry.hpp>
#include <entt/signal/dispatcher.hpp>
#include <entt/signal/sigh.hpp>
#include <functional>
#include <tuple>
#include <vector>

#include "bench/entt_events.h"
#include "bench/frame.h"

namespace bench::frame::peer {
namespace {

struct Amount {
  float result() const { return (base + added) * factor + post_added; }

  float base;
  float added = 0;
  float factor = 1;
  float post_added = 0;
};

struct GetAttack : Amount {};
struct BeforeDamage : Amount {
  bool consumed = false;
};
struct PointsChanged {
  int previous;
  int value;
};
struct DoDamage {
  entt::entity target;
  float amount;
};
using OnDamaged = bench::peer::HitOn;
struct OnDied {
  entt::entity target;
};
using PlaySound = bench::peer::Hit;

struct Health {
  int points;
};
struct Parent {
  entt::entity entity;
};

// As signals among the entity's components.
class Signals {
 public:
  explicit Signals(entt::registry& registry) : registry_(registry) {}

  template <class E>
  auto Sink(entt::entity entity) {
    return entt::sink(registry_.get_or_emplace<entt::sigh<void(E&)>>(entity));
  }

  template <class E>
  void Publish(entt::entity entity, E& event) {
    if (const auto* signal = registry_.try_get<entt::sigh<void(E&)>>(entity))
      signal->publish(event);
  }

  void Forget(entt::entity /*entity*/) {}

 private:
  entt::registry& registry_;
};

// In a dispatcher for each type, where an entity is the id of a queue.
class Dispatchers {
 public:
  explicit Dispatchers(entt::registry& /*registry*/) {}

  template <class E>
  auto Sink(entt::entity entity) {
    return Of<E>().template sink<std::reference_wrapper<E>>(entt::to_entity(entity));
  }

  template <class E>
  void Publish(entt::entity entity, E& event) {
    Of<E>().trigger(entt::to_entity(entity), std::ref(event));
  }

  void Forget(entt::entity entity) {
    std::apply([&]<class... E>(Typed<E>&...) { (Sink<E>(entity).disconnect(), ...); }, all_);
  }

 private:
  template <class E>
  struct Typed : entt::dispatcher {};

  template <class E>
  entt::dispatcher& Of() {
    return std::get<Typed<E>>(all_);
  }

  std::tuple<Typed<GetAttack>, Typed<BeforeDamage>, Typed<PointsChanged>, Typed<OnDamaged>,
             Typed<OnDied>>
      all_;
};

template <class OwnListeners>
class RegistryGame {
 public:
  RegistryGame() {
    dispatcher_.sink<DoDamage>().connect<&RegistryGame::Hurt>(*this);
    dispatcher_.sink<OnDamaged>().connect<&Tally::Add<1, OnDamaged>>(scores.statistics);
    dispatcher_.sink<OnDamaged>().connect<&RegistryGame::Cue>(*this);
    dispatcher_.sink<PlaySound>().connect<&Tally::Add<1, PlaySound>>(scores.sounds);
    dispatcher_.sink<OnDied>().connect<&RegistryGame::CountDeath>(*this);
    for (int squad = 0; squad < kSquads; ++squad) Muster(squad);
    for (int unit = 0; unit < kUnits; ++unit) Spawn(unit, FirstHealth(unit));
  }

  void Strike(int striker, int victim) {
    GetAttack attack{{.base = kBaseAttack}};
    Bubble(units_[striker], attack);
    dispatcher_.trigger(DoDamage{units_[victim], attack.result()});
  }

  void EndFrame() {
    dispatcher_.update();
    for (const int unit : dead_) {
      own_.Forget(units_[unit]);
      registry_.destroy(units_[unit]);
      Spawn(unit, kFullHealth);
    }
    dead_.clear();
  }

  Scores scores;

 private:
  template <class E, auto kListener>
  void Listen(entt::entity entity, auto&... object) {
    own_.template Sink<E>(entity).template connect<kListener>(object...);
  }

  template <class E>
  void Bubble(entt::entity entity, E& event) {
    for (; entity != entt::null; entity = registry_.get<Parent>(entity).entity) {
      own_.Publish(entity, event);
    }
  }

  static void Wield(GetAttack& e) { e.added += kWeaponBonus; }
  static void Inspire(GetAttack& e) { e.factor *= kBannerFactor; }
  static void Absorb(BeforeDamage& e) { e.post_added -= kArmor; }
  static void Block(int& strikes, BeforeDamage& e) {
    e.consumed = ++strikes % kStrikesPerBlock == 0;
  }
  static void Show(Tally& bar, PointsChanged& e) { bar.sum = e.value; }
  void Cue(const OnDamaged& e) { dispatcher_.enqueue<PlaySound>(e.amount()); }
  void CountDeath() { ++scores.deaths; }

  struct Mourner {
    void Mourn() const { dead->push_back(unit); }

    std::vector<int>* dead;
    int unit;
  };

  void Muster(int squad) {
    const entt::entity entity = squads_.emplace_back(registry_.create());
    registry_.emplace<Parent>(entity, entt::null);
    Listen<OnDamaged, &Tally::Add<1, OnDamaged>>(entity, scores.squads[squad]);
    if (HasBanner(squad)) Listen<GetAttack, &Inspire>(entity);
  }

  void Spawn(int unit, int health) {
    const entt::entity entity = units_[unit] = registry_.create();
    registry_.emplace<Parent>(entity, squads_[unit / kSquadSize]);
    registry_.emplace<Health>(entity, health);
    Listen<PointsChanged, &Show>(entity, scores.bars[unit]);
    Listen<OnDied, &Mourner::Mourn>(entity, mourners_[unit] = {&dead_, unit});
    if (HasWeapon(unit)) Listen<GetAttack, &Wield>(entity);
    if (HasShield(unit)) Listen<BeforeDamage, &Block>(entity, scores.strikes_on_shield[unit]);
    if (HasArmor(unit)) Listen<BeforeDamage, &Absorb>(entity);
  }

  void Hurt(const DoDamage& e) {
    Health& health = registry_.get<Health>(e.target);
    if (health.points <= 0) return;
    BeforeDamage asked{{.base = e.amount}};
    own_.Publish(e.target, asked);
    if (asked.consumed) return;
    OnDamaged damaged{{static_cast<int>(std::max(asked.result(), 0.0F))}, e.target};
    PointsChanged changed{health.points, health.points - damaged.amount()};
    health.points = changed.value;
    own_.Publish(e.target, changed);
    Bubble(e.target, damaged);
    dispatcher_.trigger(damaged);
    if (health.points > 0) return;
    OnDied died{e.target};
    own_.Publish(e.target, died);
    dispatcher_.trigger(died);
  }

  entt::registry registry_;
  entt::dispatcher dispatcher_;
  OwnListeners own_{registry_};
  std::vector<entt::entity> squads_;
  std::vector<entt::entity> units_ = std::vector<entt::entity>(kUnits);
  std::vector<Mourner> mourners_ = std::vector<Mourner>(kUnits);
  std::vector<int> dead_;
};

const Cases kFrame("EnTT", {{"frame_10k/dispatchers", Play<RegistryGame<Dispatchers>>},
                            {"frame_10k/signals", Play<RegistryGame<Signals>>}});

}  // namespace
}  // namespace bench::frame::peer
