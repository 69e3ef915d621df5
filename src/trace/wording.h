// How a trace speaks of events, targets and listeners. Nothing here gives more than one line.
#ifndef EVENTBUS_SRC_TRACE_WORDING_H_
#define EVENTBUS_SRC_TRACE_WORDING_H_

#include <cstdint>
#include <string>

#include "eventbus/detail/envelope.h"
#include "eventbus/schema.h"
#include "eventbus/tracer.h"
#include "src/core/observers.h"
#include "src/core/parts.h"

namespace eventbus::detail {

bool IsNamed(const Envelope& envelope);

std::string EntityText(Entity entity);
std::string EventText(const Envelope& envelope);
std::string FieldsText(const Envelope& envelope);
std::string TargetText(const Parts& parts, const Envelope& envelope);
std::string OriginText(const Origin& origin, Pass pass);
const char* FateText(Fate fate);
std::string DroppedText(std::uint64_t records);

// One value, as the text format has it.
std::string ValueText(ValueType type, const void* value);

// As in `hud.cc:41 in Hud::Open`.
std::string SiteText(const ListenerInfo& listener);
// The same, with the options that it subscribed with.
std::string ListenerText(const ListenerInfo& listener);

ListenerInfo CopyOf(const ListenerView& view);

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_TRACE_WORDING_H_
