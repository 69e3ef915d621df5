// Who listens to named events, for a console that must not send one to nobody.
#ifndef EVENTBUS_SRC_NAMED_LISTENED_H_
#define EVENTBUS_SRC_NAMED_LISTENED_H_

#include <string>
#include <vector>

#include "eventbus/detail/named_event.h"
#include "src/core/parts.h"

namespace eventbus::detail {

// The methods of Core that have the same names say what these do.
std::vector<std::string> ListenedNames(Parts& parts);
bool AnyListenerFits(Parts& parts, const NamedEvent& event);

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_NAMED_LISTENED_H_
