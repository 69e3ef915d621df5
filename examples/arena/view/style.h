// The colours and glyphs that the views share.
#ifndef EVENTBUS_EXAMPLES_ARENA_VIEW_STYLE_H_
#define EVENTBUS_EXAMPLES_ARENA_VIEW_STYLE_H_

#include <string_view>

#include "examples/arena/schema/state.eventbus.h"
#include "examples/arena/view/canvas.h"

namespace arena {

constexpr Color kPanel = 235;
constexpr Color kFaint = 240;
constexpr Color kGrey = 248;
constexpr Color kWhite = 231;
constexpr Color kGold = 220;
constexpr Color kFuryTint = 53;
constexpr Color kWardTint = 23;

constexpr Color ColorOf(Side side) { return side == Side::BLUE ? 45 : 209; }

constexpr std::string_view GlyphOf(Side side, Role role) {
  if (role == Role::PIKEMAN) return side == Side::BLUE ? "►" : "◄";
  return role == Role::KNIGHT ? "■" : "●";
}

}  // namespace arena

#endif  // EVENTBUS_EXAMPLES_ARENA_VIEW_STYLE_H_
