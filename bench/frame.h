// The rules of the whole-frame benchmark's game, which both sides follow.
//
// In a frame, every unit strikes a random one. The striker's weapon and its squad's banner decide
// the attack; the victim's armour and shield, the damage. The victim's health bar, its squad, the
// statistics and a queued sound cue hear of it. The dead are replaced when the frame ends.
#ifndef EVENTBUS_BENCH_FRAME_H_
#define EVENTBUS_BENCH_FRAME_H_

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "bench/harness.h"
#include "bench/workloads.h"

namespace bench::frame {

constexpr int kUnits = 10'000;
constexpr int kSquadSize = 20;
constexpr int kSquads = kUnits / kSquadSize;
constexpr int kFullHealth = 1000;
constexpr float kBaseAttack = 10;
constexpr float kWeaponBonus = 4;
constexpr float kBannerFactor = 1.5;
constexpr float kArmor = 3;
constexpr int kStrikesPerBlock = 4;  // A shield stops one strike in this many.

constexpr bool HasWeapon(int unit) { return unit % 3 != 0; }
constexpr bool HasArmor(int unit) { return unit % 2 == 0; }
constexpr bool HasShield(int unit) { return unit % 5 == 0; }
constexpr bool HasBanner(int squad) { return squad % 2 == 0; }
// The first units start wounded, so that deaths are spread over the frames.
constexpr int FirstHealth(int unit) { return 1 + unit * 7 % kFullHealth; }

// What the game keeps outside its event library.
struct Scores {
  std::int64_t Sum() const {
    return SumOf(squads) + 3 * SumOf(bars) + 5 * statistics.sum + 7 * sounds.sum + 11 * deaths;
  }

  std::vector<Tally> squads = std::vector<Tally>(kSquads);
  std::vector<Tally> bars = std::vector<Tally>(kUnits);
  std::vector<int> strikes_on_shield = std::vector<int>(kUnits);
  Tally statistics;
  Tally sounds;
  std::int64_t deaths = 0;
};

// The game with no events at all, which gives the sum that both sides must reach.
class DirectGame {
 public:
  DirectGame() {
    for (int unit = 0; unit < kUnits; ++unit) health_[unit] = FirstHealth(unit);
  }

  void Strike(int striker, int victim) {
    const float attack = (kBaseAttack + (HasWeapon(striker) ? kWeaponBonus : 0)) *
                         (HasBanner(striker / kSquadSize) ? kBannerFactor : 1);
    if (health_[victim] <= 0) return;
    if (HasShield(victim) && ++scores.strikes_on_shield[victim] % kStrikesPerBlock == 0) return;
    const auto damage = static_cast<int>(attack - (HasArmor(victim) ? kArmor : 0));
    scores.bars[victim].sum = health_[victim] -= damage;
    scores.squads[victim / kSquadSize].sum += damage;
    scores.statistics.sum += damage;
    scores.sounds.sum += damage;
    if (health_[victim] <= 0) ++scores.deaths;
  }

  void EndFrame() {
    std::ranges::replace_if(health_, [](int points) { return points <= 0; }, kFullHealth);
  }

  Scores scores;

 private:
  std::vector<int> health_ = std::vector<int>(kUnits);
};

void PlayFrame(auto& game, Picks& picks) {
  for (int unit = 0; unit < kUnits; ++unit) game.Strike(unit, static_cast<int>(picks.Next()));
  game.EndFrame();
}

// Gives the time of one strike, with its share of the frame's end.
template <class Game>
void Play(benchmark::State& state) {
  Game game;
  Picks picks(kUnits);
  for (auto _ : state) {
    Hide(game);
    PlayFrame(game, picks);
  }
  DirectGame direct;
  picks = Picks(kUnits);
  for (auto frames = state.iterations(); frames > 0; --frames) PlayFrame(direct, picks);
  Finish(state, game.scores.Sum(), direct.scores.Sum(), kUnits);
}

}  // namespace bench::frame

#endif  // EVENTBUS_BENCH_FRAME_H_
