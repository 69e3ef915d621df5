// Which event a line's first word stands for, or could become.
#ifndef EVENTBUS_SRC_CONSOLE_EVENT_NAMES_H_
#define EVENTBUS_SRC_CONSOLE_EVENT_NAMES_H_

#include <string>
#include <string_view>
#include <vector>

#include "eventbus/bus.h"
#include "src/console/line.h"

namespace eventbus::console {

// In order: a schema's full name, a name that has listeners, and the end of one schema's name.
// Null for a named event, and after a mistake.
const EventType* FindEvent(Bus& bus, Line& line);

// As they are to be typed.
std::vector<std::string> EventsBeginningAs(Bus& bus, std::string_view typed);

}  // namespace eventbus::console

#endif  // EVENTBUS_SRC_CONSOLE_EVENT_NAMES_H_
