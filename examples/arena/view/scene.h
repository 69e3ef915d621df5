// Draws the field: the units as they stand, and the effects that events leave behind.
#ifndef EVENTBUS_EXAMPLES_ARENA_VIEW_SCENE_H_
#define EVENTBUS_EXAMPLES_ARENA_VIEW_SCENE_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>
#include <vector>

#include "examples/arena/schema/systems.eventbus.h"
#include "examples/arena/view/canvas.h"
#include "examples/arena/view/style.h"
#include "examples/arena/world.h"

namespace arena {

class Scene {
 public:
  explicit Scene(const Battle& battle)
      : battle_(battle), subscriptions_(FieldView::Connect(battle.bus(), *this)) {}

  void Flash(const Health::PointsChanged& /*change*/, Context<Health::PointsChanged>& context) {
    flashes_.push_back({.at = context.Get<Unit>()->at()});
  }

  void Shoot(const OnDamaged& damage, Context<OnDamaged>& context) {
    if (damage.blow() != Blow::ARROW) return;
    arrows_.push_back({.at = context.Get<Unit>()->at(), .from = damage.from()});
  }

  void Stain(const OnDied& death) { stains_.push_back({.at = death.at()}); }

  void Ignite(const OnCast& cast) {
    if (cast.spell() == Spell::FIREBALL) fires_.push_back({.at = cast.at()});
  }

  // Stretches the field over `area`. Each call moves the effects on by a frame.
  void Draw(Canvas& canvas, Area area) {
    const Stage stage{canvas, area};
    DrawGround(stage);
    Animate(stains_, kStainFrames, stage, DrawStain);
    Animate(arrows_, kArrowFrames, stage, DrawArrow);
    for (const Army& army : battle_.armies()) {
      for (const Squad& squad : army.squads()) DrawSquad(stage, squad);
    }
    Animate(flashes_, 1, stage, DrawFlash);
    Animate(fires_, 2 * kFlames.size(), stage, DrawFire);
  }

 private:
  static constexpr int kStainFrames = 240;
  static constexpr int kArrowFrames = 4;
  static constexpr std::array<Color, 7> kFlames = {229, 220, 214, 202, 160, 88, 52};

  struct Effect {
    Cell at;
    Cell from{};
    int age = 0;
  };

  // A canvas, addressed by the cells of the field.
  struct Stage {
    Cell CornerOf(Cell cell) const {
      return {area.x + cell.x * area.width / kFieldWidth,
              area.y + cell.y * area.height / kFieldHeight};
    }
    void Put(Cell cell, std::string_view glyph, Color ink) const {
      canvas.Put(CornerOf(cell), glyph, ink);
    }
    void Tint(Cell cell, Color paper) const {
      const Cell corner = CornerOf(cell);
      const Cell size = CornerOf(cell + Cell{1, 1}) - corner;
      canvas.Fill({corner.x, corner.y, std::max(size.x, 1), std::max(size.y, 1)}, paper);
    }

    Canvas& canvas;
    Area area;
  };

  static void Animate(std::vector<Effect>& effects, int frames, const Stage& stage, auto draw) {
    for (Effect& effect : effects) {
      draw(stage, effect);
      ++effect.age;
    }
    std::erase_if(effects, [frames](const Effect& effect) { return effect.age == frames; });
  }

  static void DrawGround(const Stage& stage) {
    constexpr std::array kTufts = {",", "'", ".", "\""};
    Dice dice(0);  // The same grass in every frame.
    for (int tuft = 0; tuft < stage.area.width * stage.area.height / 24; ++tuft) {
      const Cell cell{dice.Below(kFieldWidth), dice.Below(kFieldHeight)};
      stage.Put(cell, dice.Pick(kTufts), /*ink=*/22);
    }
  }

  static void DrawStain(const Stage& stage, const Effect& stain) {
    stage.Put(stain.at, "×", stain.age < kStainFrames / 4 ? 95 : 237);
  }

  static void DrawArrow(const Stage& stage, const Effect& arrow) {
    const Cell way = arrow.at - arrow.from;
    const int step = arrow.age + 1;
    const Cell flown{way.x * step / (kArrowFrames + 1), way.y * step / (kArrowFrames + 1)};
    const bool level = way.x * way.x > 4 * way.y * way.y;
    const bool upright = way.y * way.y > 4 * way.x * way.x;
    const char* glyph = level ? "-" : upright ? "|" : way.x * way.y > 0 ? "\\" : "/";
    stage.Put(arrow.from + flown, glyph, /*ink=*/223);
  }

  static void DrawFlash(const Stage& stage, const Effect& flash) {
    stage.Put(flash.at, "*", kWhite);
  }

  // Spreads from the centre, and cools from the rim.
  static void DrawFire(const Stage& stage, const Effect& fire) {
    const int radius = std::min(fire.age + 1, kFireballRadius);
    for (int y = -radius; y <= radius; ++y) {
      for (int x = -radius; x <= radius; ++x) {
        const Cell cell = fire.at + Cell{x, y};
        const std::size_t cooled = fire.age / 2 + SquaredLength({x, y}) / 3;
        if (!IsWithin(radius, {x, y}) || cell != ClampToField(cell)) continue;
        if (cooled < kFlames.size()) stage.Tint(cell, kFlames[cooled]);
      }
    }
  }

  static void DrawSquad(const Stage& stage, const Squad& squad) {
    // By side, and then from wounded to whole.
    constexpr Color kShades[2][3] = {{25, 32, 45}, {124, 167, 209}};
    const Bus& bus = squad.bus();
    const std::size_t side = IndexOf(squad.side());
    for (const Unit& unit : squad.units()) {
      const int shade = (bus.Get<Health>(unit.entity())->points() - 1) * 3 / kFullHealth;
      stage.Put(unit.at(), GlyphOf(unit.side(), unit.role()), kShades[side][shade]);
      if (bus.Has<Ward>(squad.entity())) stage.Tint(unit.at(), kWardTint);
      if (bus.Has<Fury>(squad.entity())) stage.Tint(unit.at(), kFuryTint);
    }
    if (bus.Has<Banner>(squad.entity()) && !squad.units().empty()) {
      stage.Put(squad.units()[0].at(), "⚑", kGold);
    }
  }

  const Battle& battle_;
  std::vector<Effect> stains_;
  std::vector<Effect> arrows_;
  std::vector<Effect> flashes_;
  std::vector<Effect> fires_;
  eventbus::Subscriptions subscriptions_;
};

}  // namespace arena

#endif  // EVENTBUS_EXAMPLES_ARENA_VIEW_SCENE_H_
