// The outcome of a battle, as plain text.
#ifndef EVENTBUS_EXAMPLES_ARENA_VIEW_SUMMARY_H_
#define EVENTBUS_EXAMPLES_ARENA_VIEW_SUMMARY_H_

#include <cstdint>
#include <string>

#include "absl/strings/str_format.h"
#include "examples/arena/game.h"
#include "examples/arena/view/speaker.h"

namespace arena {

inline std::string VerdictOn(const Battle& battle) {
  const std::int64_t lead =
      battle.armies()[IndexOf(Side::RED)].fallen() - battle.armies()[IndexOf(Side::BLUE)].fallen();
  if (lead == 0) return "It is a draw.";
  return std::string(NameOf(lead > 0 ? Side::BLUE : Side::RED)) + " wins, with fewer fallen.";
}

inline std::string SummaryOf(const Game& game, const Setup& setup, const Speaker& speaker) {
  const Battle& battle = game.battle();
  std::string text = absl::StrFormat("Seed %d, after tick %d\n\n", setup.seed, battle.tick());
  text += "army  standing  fallen  damage taken  squads\n";
  for (const Army& army : battle.armies()) {
    absl::StrAppendFormat(&text, "%-4s  %8d  %6d  %12d ", std::string(NameOf(army.side())),
                          army.standing(), army.fallen(), army.damage_taken());
    for (const Squad& squad : army.squads()) {
      absl::StrAppendFormat(&text, " %2d", squad.units().size());
    }
    text += '\n';
  }
  text += "\nsounds";
  for (const auto& [cue, channel] : speaker.channels()) {
    absl::StrAppendFormat(&text, "  %s %d", cue, channel.played);
  }
  absl::StrAppendFormat(&text, "\n%s\nstate %016x\n", VerdictOn(battle), game.Hash());
  return text;
}

}  // namespace arena

#endif  // EVENTBUS_EXAMPLES_ARENA_VIEW_SUMMARY_H_
