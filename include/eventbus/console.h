// Sends the event that a typed line describes. Link eventbus::console.
#ifndef EVENTBUS_CONSOLE_H_
#define EVENTBUS_CONSOLE_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "eventbus/bus.h"
#include "eventbus/detail/compiler.h"
#include "eventbus/target.h"

#if defined(_WIN32) && defined(EVENTBUS_BUILDING_CONSOLE)
#define EVENTBUS_CONSOLE_API __declspec(dllexport)
#else
#define EVENTBUS_CONSOLE_API EVENTBUS_API
#endif

namespace eventbus {

struct ConsoleOptions {
  // A target that has no entity is a mistake, unless this says that the game knows the key, as it
  // may an id of its own ECS. Bus-wide listeners then hear the event. It must not change the bus.
  std::function<bool(Key)> knows_key{};
};

// Knows the events of the bus's registered schemas, and the named events that have listeners. It
// belongs to the bus's thread, may outlive the bus, and may be used or destroyed by a listener.
// docs/console.md gives the form of a line.
class Console {
 public:
  static constexpr std::size_t kMaxLineBytes = std::size_t{64} << 10;
  static constexpr std::size_t kMaxNesting = 100;  // Of messages inside an event, as on the wire.

  enum class Status : std::uint8_t {
    kBlank,  // The line has only spaces or a comment.
    kSent,
    kConsumed,
    kRefused,  // By the bus, which has told its `on_error` why, or has ended.
    kMistake,  // Nothing was sent.
  };

  struct Result {
    bool ok() const { return status != Status::kRefused && status != Status::kMistake; }

    Status status = Status::kBlank;
    std::string text{};  // One line of UTF-8 for the player. Empty only after a blank line.

    // Of a mistake:
    std::size_t offset = 0;  // In bytes, from 0.
    std::size_t column = 0;  // In code points, from 1. A tab is one, and a BOM none.
    std::string nearest{};   // The valid name that was probably meant, if there is one.
  };

  // Any one of the candidates may replace the line's bytes from `begin` up to `end`.
  struct Completion {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::vector<std::string> candidates{};  // Sorted.
  };

  EVENTBUS_CONSOLE_API explicit Console(Bus& bus, ConsoleOptions options = {});
  EVENTBUS_CONSOLE_API Console(Console&& other) noexcept;
  EVENTBUS_CONSOLE_API Console& operator=(Console&& other) noexcept;
  EVENTBUS_CONSOLE_API ~Console();

  // Sends at once, as Bus::Send does.
  EVENTBUS_CONSOLE_API Result Run(std::string_view line);

  // The events, fields or values that begin as the word before `cursor` does, in either case. The
  // cursor is an offset in bytes, and by default the end of the line.
  EVENTBUS_CONSOLE_API Completion Complete(std::string_view line,
                                           std::size_t cursor = std::string_view::npos);

 private:
  class State;

  std::unique_ptr<State> state_;
};

}  // namespace eventbus

#endif  // EVENTBUS_CONSOLE_H_
