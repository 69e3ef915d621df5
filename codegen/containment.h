// Works out what follows from which messages hold which: the order of definitions, the fields that
// need a box, and each layout's fingerprint.
#ifndef EVENTBUS_CODEGEN_CONTAINMENT_H_
#define EVENTBUS_CODEGEN_CONTAINMENT_H_

#include "codegen/declarations.h"

namespace eventbus::codegen {

// Fills in what declarations.h marks "Containment". The files need not be valid.
void AnalyzeContainment(Files& files);

// The event's base, that one's base and so on. Where bases form a loop, it ends before a repeat.
std::vector<const Message*> BasesOf(const Message& event);

// Whether the field's member can own heap memory.
bool OwnsMemory(const Field& field);

}  // namespace eventbus::codegen

#endif  // EVENTBUS_CODEGEN_CONTAINMENT_H_
