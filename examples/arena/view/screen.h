// Lays the views out in the terminal, and keeps the frame rate.
#ifndef EVENTBUS_EXAMPLES_ARENA_VIEW_SCREEN_H_
#define EVENTBUS_EXAMPLES_ARENA_VIEW_SCREEN_H_

#include <algorithm>
#include <chrono>
#include <thread>

#include "examples/arena/view/hud.h"
#include "examples/arena/view/scene.h"
#include "examples/arena/view/speaker.h"
#include "examples/arena/view/terminal.h"

namespace arena {

class Screen {
 public:
  Screen(const Battle& battle, const Setup& setup, const Speaker& speaker)
      : scene_(battle), hud_(battle, setup), speaker_(speaker) {}

  // Waits until the frame is due.
  void ShowFrame() {
    Canvas canvas = Terminal::BlankCanvas();
    const int panels = std::max(canvas.height() - Hud::kPanelHeight - 1, 2);
    scene_.Draw(canvas, {0, 1, canvas.width(), panels - 1});
    hud_.DrawTitle(canvas);
    hud_.DrawPanels(canvas, panels);
    speaker_.Draw(canvas, {1, panels + Hud::kPanelHeight});

    // After a stall it goes on from now, and does not hurry to catch up.
    due_ = std::max(due_ + kFrameTime, std::chrono::steady_clock::now());
    std::this_thread::sleep_until(due_);
    Terminal::Show(canvas);
  }

 private:
  static constexpr std::chrono::milliseconds kFrameTime{50};

  Terminal terminal_;
  Scene scene_;
  Hud hud_;
  const Speaker& speaker_;
  std::chrono::steady_clock::time_point due_;
};

}  // namespace arena

#endif  // EVENTBUS_EXAMPLES_ARENA_VIEW_SCREEN_H_
