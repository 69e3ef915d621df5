// The version of the library, and of its contract with generated code.
#ifndef EVENTBUS_VERSION_H_
#define EVENTBUS_VERSION_H_

#define EVENTBUS_VERSION_MAJOR 0
#define EVENTBUS_VERSION_MINOR 1
#define EVENTBUS_VERSION_PATCH 0

// Each generated header holds the value that its plugin was built with, and compiles with no other.
// Patch releases never change generated code.
#define EVENTBUS_GENERATED_CODE_VERSION (EVENTBUS_VERSION_MAJOR * 1000 + EVENTBUS_VERSION_MINOR)

#endif  // EVENTBUS_VERSION_H_
