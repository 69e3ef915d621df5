// What eventbus::wire and eventbus::enet export, as EVENTBUS_API marks what libeventbus does.
#ifndef EVENTBUS_DETAIL_WIRE_API_H_
#define EVENTBUS_DETAIL_WIRE_API_H_

#include "eventbus/detail/compiler.h"

#if defined(_WIN32) && defined(EVENTBUS_BUILDING_WIRE)
#define EVENTBUS_WIRE_API __declspec(dllexport)
#else
#define EVENTBUS_WIRE_API EVENTBUS_API
#endif

#if defined(_WIN32) && defined(EVENTBUS_BUILDING_ENET)
#define EVENTBUS_ENET_API __declspec(dllexport)
#else
#define EVENTBUS_ENET_API EVENTBUS_API
#endif

#endif  // EVENTBUS_DETAIL_WIRE_API_H_
