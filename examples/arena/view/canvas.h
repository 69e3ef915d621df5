// A grid of coloured characters, and its rows as ANSI text.
#ifndef EVENTBUS_EXAMPLES_ARENA_VIEW_CANVAS_H_
#define EVENTBUS_EXAMPLES_ARENA_VIEW_CANVAS_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "examples/arena/schema/state.eventbus.h"

namespace arena {

using Color = std::uint8_t;  // Of xterm's 256.

constexpr Color kBlack = 233;

struct Area {
  int x;
  int y;
  int width;
  int height;
};

// What falls outside it is dropped.
class Canvas {
 public:
  Canvas(int width, int height) : width_(width), height_(height), tiles_(width * height) {}

  int width() const { return width_; }
  int height() const { return height_; }

  // `glyph` is one column wide.
  void Put(Cell at, std::string_view glyph, Color ink) {
    if (!Contains(at)) return;
    Tile& tile = tiles_[at.y * width_ + at.x];
    tile.glyph = glyph;
    tile.ink = ink;
  }

  // Gives the place after the text, which is ASCII.
  Cell Write(Cell at, std::string_view text, Color ink) {
    for (const char& letter : text) Put({at.x++, at.y}, {&letter, 1}, ink);
    return at;
  }

  void Fill(Area area, Color paper) {
    for (int y = area.y; y < area.y + area.height; ++y) {
      for (int x = area.x; x < area.x + area.width; ++x) {
        if (Contains({x, y})) tiles_[y * width_ + x].paper = paper;
      }
    }
  }

  std::string Row(int y) const {
    std::string text;
    for (int x = 0; x < width_; ++x) {
      const Tile& tile = tiles_[y * width_ + x];
      const Tile* left = x > 0 ? &tile - 1 : nullptr;
      if (left == nullptr || left->ink != tile.ink || left->paper != tile.paper) {
        absl::StrAppend(&text, "\x1b[38;5;", tile.ink, ";48;5;", tile.paper, "m");
      }
      text += tile.glyph;
    }
    return text;
  }

 private:
  struct Tile {
    std::string glyph = " ";
    Color ink = kBlack;
    Color paper = kBlack;
  };

  bool Contains(Cell at) const { return at.x >= 0 && at.x < width_ && at.y >= 0 && at.y < height_; }

  int width_;
  int height_;
  std::vector<Tile> tiles_;
};

}  // namespace arena

#endif  // EVENTBUS_EXAMPLES_ARENA_VIEW_CANVAS_H_
