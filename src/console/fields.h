// Reads the fields of a schema's event with protobuf's text parser.
#ifndef EVENTBUS_SRC_CONSOLE_FIELDS_H_
#define EVENTBUS_SRC_CONSOLE_FIELDS_H_

#include <span>

#include "eventbus/bus.h"
#include "eventbus/dynamic_event.h"
#include "src/console/forms.h"
#include "src/console/line.h"

namespace eventbus::console {

// Fills `event`, which is new, unless there is a mistake.
void ReadFields(Bus& bus, Forms& forms, std::span<const Token> tokens, Line& line,
                DynamicEvent& event);

}  // namespace eventbus::console

#endif  // EVENTBUS_SRC_CONSOLE_FIELDS_H_
