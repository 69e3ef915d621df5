// Reads `@42` and the other spellings of a target.
#ifndef EVENTBUS_SRC_CONSOLE_TARGETS_H_
#define EVENTBUS_SRC_CONSOLE_TARGETS_H_

#include <optional>

#include "eventbus/bus.h"
#include "eventbus/console.h"
#include "src/console/line.h"

namespace eventbus::console {

// Each gives nothing after a mistake.

// Where to send: a live entity, a key that the bus or the game knows, or kGlobalOnly.
std::optional<Where> ReadTarget(Bus& bus, const ConsoleOptions& options, const Token& token,
                                Line& line);

// The value of a field or an argument: a live entity, or null.
std::optional<Entity> ReadEntity(Bus& bus, const Token& token, Line& line);

}  // namespace eventbus::console

#endif  // EVENTBUS_SRC_CONSOLE_TARGETS_H_
