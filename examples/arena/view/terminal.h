// Borrows the terminal that standard output is, and gives it back as it was.
#ifndef EVENTBUS_EXAMPLES_ARENA_VIEW_TERMINAL_H_
#define EVENTBUS_EXAMPLES_ARENA_VIEW_TERMINAL_H_

#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <iostream>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "examples/arena/view/canvas.h"

namespace arena {

class Terminal {
 public:
  static bool IsThere() {
    const char* kind = std::getenv("TERM");
    return isatty(STDOUT_FILENO) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
  }

  Terminal() {
    std::signal(SIGTTOU, SIG_IGN);  // Or a background job would stop at tcsetattr.
    tcgetattr(STDOUT_FILENO, &found_);
    termios quiet = found_;
    quiet.c_lflag &= ~static_cast<tcflag_t>(ECHO);
    quiet.c_cc[VSUSP] = _POSIX_VDISABLE;  // Ctrl-Z would leave the shell on our screen.
    tcsetattr(STDOUT_FILENO, TCSANOW, &quiet);
    std::cout << "\x1b[?1049h\x1b[?25l\x1b[?7l";  // The other screen, no cursor, no wrapping.
  }
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal() {
    std::cout << "\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l" << std::flush;
    tcsetattr(STDOUT_FILENO, TCSAFLUSH, &found_);
  }

  // As large as the window is now.
  static Canvas BlankCanvas() {
    winsize size{};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    return size.ws_col > 0 && size.ws_row > 0 ? Canvas(size.ws_col, size.ws_row) : Canvas(80, 24);
  }

  // In one write, and over the last frame, so that nothing flickers.
  static void Show(const Canvas& canvas) {
    std::string frame;
    for (int y = 0; y < canvas.height(); ++y) {
      absl::StrAppend(&frame, "\x1b[", y + 1, "H", canvas.Row(y));
    }
    std::cout << frame << std::flush;
  }

 private:
  termios found_{};
};

}  // namespace arena

#endif  // EVENTBUS_EXAMPLES_ARENA_VIEW_TERMINAL_H_
