// Must not compile: a generated header meets the runtime of another release.
#include "eventbus/version.h"

#undef EVENTBUS_VERSION_MINOR
#define EVENTBUS_VERSION_MINOR 999

#include "combat.eventbus.h"
