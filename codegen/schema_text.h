// Spells declarations as a schema does, for those who read the catalogue.
#ifndef EVENTBUS_CODEGEN_SCHEMA_TEXT_H_
#define EVENTBUS_CODEGEN_SCHEMA_TEXT_H_

#include <string>
#include <vector>

#include "codegen/declarations.h"

namespace eventbus::codegen {

// As in "HIGH" or "120".
std::string SpellPriority(int priority);

std::string SpellKind(Kind kind);

// As in "repeated int32". `named` stands for the type of a message or an enum.
std::string SpellType(const Field& field, const std::string& named);

// The options that are set, apart from the kind, the priority and the components.
std::vector<std::string> FlagsOf(const EventOptions& event);
std::vector<std::string> FlagsOf(const Field& field);
std::vector<std::string> FlagsOf(const Listener& listener);

}  // namespace eventbus::codegen

#endif  // EVENTBUS_CODEGEN_SCHEMA_TEXT_H_
