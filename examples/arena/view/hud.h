// The clock, the gauges and the news. The HUD is bound to the models: it keeps what they last told
// it, and draws from that alone.
#ifndef EVENTBUS_EXAMPLES_ARENA_VIEW_HUD_H_
#define EVENTBUS_EXAMPLES_ARENA_VIEW_HUD_H_

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/str_format.h"
#include "examples/arena/schema/systems.eventbus.h"
#include "examples/arena/view/canvas.h"
#include "examples/arena/view/style.h"
#include "examples/arena/world.h"

namespace arena {

class Hud {
 public:
  static constexpr int kPanelHeight = 4;

  Hud(const Battle& battle, const Setup& setup)
      : setup_(setup), subscriptions_(HudView::Connect(battle.bus(), *this)) {
    for (const Army& army : battle.armies()) {
      Read(army);
      for (const Squad& squad : army.squads()) Read(squad);
    }
  }

  void ShowTick(const Battle::TickChanged& tick) { tick_ = tick.value(); }

  // These two come once a tick at most, however many blows have landed.
  void ShowArmy(const eventbus::Changed<Army>& change) { Read(change.component()); }
  void ShowSquad(const eventbus::Changed<Squad>& change) { Read(change.component()); }

  void ReportSpell(const OnCast& cast, Context<OnCast>& context) {
    Report(*context.Get<Squad>(), cast.spell() == Spell::FIREBALL ? "hurl a fireball"
                                  : cast.spell() == Spell::FURY   ? "fly into a fury"
                                                                  : "raise a ward");
  }

  void ReportArrivals(const OnReinforced& arrivals, Context<OnReinforced>& context) {
    Report(*context.Get<Squad>(), absl::StrFormat("gain %d recruits", arrivals.units()));
  }

  void DrawTitle(Canvas& canvas) const {
    canvas.Fill({0, 0, canvas.width(), 1}, kPanel);
    Cell at = canvas.Write({1, 0}, "ARENA", kGold);
    at = canvas.Write(
        at, absl::StrFormat("  seed %d  tick %d/%d", setup_.seed, tick_, setup_.ticks), kGrey);
    const int legend = canvas.width() - kLegendWidth;
    if (legend > at.x) DrawLegend(canvas, {legend, 0});
  }

  // One for each army, side by side from row `y` down.
  void DrawPanels(Canvas& canvas, int y) const {
    canvas.Fill({0, y, canvas.width(), canvas.height() - y}, kPanel);
    const int half = canvas.width() / 2;
    DrawPanel(canvas, Side::BLUE, {1, y, half - 1, kPanelHeight});
    DrawPanel(canvas, Side::RED, {half + 1, y, half - 1, kPanelHeight});
  }

 private:
  static constexpr int kLegendWidth = 47;

  struct Panel {
    int standing = 0;
    std::int64_t fallen = 0;
    std::array<int, kSquads> health{};
    std::string news;
    std::string old_news;
  };

  void Read(const Army& army) {
    Panel& panel = panels_[IndexOf(army.side())];
    panel.standing = army.standing();
    panel.fallen = army.fallen();
  }

  void Read(const Squad& squad) {
    panels_[IndexOf(squad.side())].health[squad.number()] = squad.health();
  }

  void Report(const Squad& squad, const std::string& deed) {
    Panel& panel = panels_[IndexOf(squad.side())];
    panel.old_news = panel.news;
    panel.news = absl::StrFormat("%c: the %s %s", LetterOf(squad.number()),
                                 std::string(TrainingOf(squad.role()).name), deed);
  }

  static void DrawLegend(Canvas& canvas, Cell at) {
    for (const Role role : {Role::KNIGHT, Role::PIKEMAN, Role::ARCHER}) {
      canvas.Put(at, GlyphOf(Side::BLUE, role), kWhite);
      at = canvas.Write(at + Cell{2, 0}, TrainingOf(role).name, kGrey) + Cell{2, 0};
    }
    for (const auto& [name, tint] : {std::pair{" fury ", kFuryTint}, {" ward ", kWardTint}}) {
      canvas.Fill({at.x, at.y, 6, 1}, tint);
      at = canvas.Write(at, name, kWhite) + Cell{1, 0};
    }
  }

  void DrawPanel(Canvas& canvas, Side side, Area area) const {
    if (area.width < 0) return;
    const Panel& panel = panels_[IndexOf(side)];
    const auto write = [&](int row, std::string_view text, Color ink) {
      canvas.Write({area.x, area.y + row}, text.substr(0, area.width), ink);
    };
    write(0,
          absl::StrFormat("%-4s  %d standing, %d fallen", std::string(NameOf(side)), panel.standing,
                          panel.fallen),
          kWhite);
    write(0, NameOf(side), ColorOf(side));
    const int pitch = (area.width + 1) / kSquads;
    for (int number = 0; number < kSquads; ++number) {
      const Cell at =
          canvas.Write({area.x + number * pitch, area.y + 1}, std::string{LetterOf(number)}, kGrey);
      DrawGauge(canvas, {at.x, at.y, pitch - 2, 1}, panel.health[number], ColorOf(side));
    }
    write(2, panel.news, kGrey);
    write(3, panel.old_news, kFaint);
  }

  static void DrawGauge(Canvas& canvas, Area area, int health, Color color) {
    constexpr int kFull = kSquadSize * kFullHealth;
    const int halves = (2 * area.width * health + kFull - 1) / kFull;
    for (int x = 0; x < area.width; ++x) {
      canvas.Put({area.x + x, area.y}, 2 * x + 1 == halves ? "╸" : "━",
                 2 * x < halves ? color : kFaint);
    }
  }

  static char LetterOf(int squad) { return static_cast<char>('A' + squad); }

  Setup setup_;
  std::int64_t tick_ = 0;
  std::array<Panel, 2> panels_;
  eventbus::Subscriptions subscriptions_;
};

}  // namespace arena

#endif  // EVENTBUS_EXAMPLES_ARENA_VIEW_HUD_H_
