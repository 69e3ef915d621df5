// Fills and prints any message through its table alone, as a codec or a console would.
#ifndef EVENTBUS_TESTS_CODEGEN_REFLECTION_H_
#define EVENTBUS_TESTS_CODEGEN_REFLECTION_H_

#include <random>
#include <string>

#include "eventbus/schema.h"

namespace eventbus::test {

void FillAtRandom(const MessageType& type, void* message, std::mt19937& random);

// In protobuf's text format, on one line. A number with modifiers prints as its base.
std::string Print(const MessageType& type, const void* message);
std::string Print(const EventType& type, const void* event);

}  // namespace eventbus::test

#endif  // EVENTBUS_TESTS_CODEGEN_REFLECTION_H_
