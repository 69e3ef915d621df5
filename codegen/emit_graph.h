// Draws the flow in Mermaid: an arrow from each system to what it sends, and on to who hears it.
#ifndef EVENTBUS_CODEGEN_EMIT_GRAPH_H_
#define EVENTBUS_CODEGEN_EMIT_GRAPH_H_

#include <string>

#include "codegen/flow.h"

namespace eventbus::codegen {

// A fenced block of Markdown, or several where Mermaid would refuse one so large. An event that no
// contract names is left out, so without contracts this is empty.
std::string EmitGraph(const Flow& flow);

}  // namespace eventbus::codegen

#endif  // EVENTBUS_CODEGEN_EMIT_GRAPH_H_
