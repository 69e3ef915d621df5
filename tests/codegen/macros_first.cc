// Compiles only if a generated header works after the platform's macros, and leaves them alone.
#include <cstddef>  // The first header of libstdc++ removes min and max.

// NOLINTBEGIN(readability-identifier-naming)
#define ERROR 7
#define OPTIONAL
#define GAME_OVER 8
#define PlaySound PlaySoundW
#define Status int
#define near
#define major(device) ((device) >> 8)
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
// NOLINTEND(readability-identifier-naming)

#include "awkward.eventbus.h"

static_assert(ERROR == 7 && GAME_OVER == 8 && major(0x300) == 3 && min(1, 2) == 1);
static_assert(std::is_same_v<near OPTIONAL Status, int>);
static_assert(static_cast<int>(system_::namespace_::Level::ERROR_) == 1);

#undef PlaySound
static_assert(system_::namespace_::PlaySound::kTraits.kind == eventbus::Kind::kCollector);
