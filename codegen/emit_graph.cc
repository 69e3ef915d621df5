#include "codegen/emit_graph.h"

#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/substitute.h"
#include "codegen/schema_text.h"

namespace eventbus::codegen {
namespace {

// Mermaid's defaults refuse more than 500 edges or 50,000 characters.
constexpr int kMostEdges = 400;
constexpr std::size_t kMostCharacters = 40'000;

struct Look {
  const char* name;
  const char* shape;
  const char* colors;  // Each sets the text's too, so that it reads on a light page and a dark one.
};

constexpr Look kSystemLook = {"system", "[\"$0\"]", "fill:#3b4a63,stroke:#8794ab,color:#ffffff"};
constexpr Look kLookOfKind[] = {
    {"trigger", "[/\"$0\"/]", "fill:#ffe3c2,stroke:#d9822b,color:#4a2800"},
    {"notification", "([\"$0\"])", "fill:#d6ebff,stroke:#3d8bd9,color:#06305a"},
    {"collector", "{{\"$0\"}}", "fill:#d9f2dc,stroke:#3f9d52,color:#0d3b17"}};

// The text is identifiers and our own words. A label is Markdown, in which `_x_` is emphasis.
std::string Label(absl::string_view text) { return absl::StrReplaceAll(text, {{"_", "#95;"}}); }

struct Node {
  std::string full_name;
  std::string label;
  const Look* look;
};

class Graph {
 public:
  void AddEdge(const Node& from, absl::string_view arrow, absl::string_view label, const Node& to) {
    if (edge_count_ == kMostEdges || nodes_.size() + edges_.size() > kMostCharacters) EndBlock();
    ++edge_count_;
    const std::string source = IdOf(from);
    absl::StrAppend(&edges_, "  ", source, " ", arrow,
                    label.empty() ? "" : absl::StrCat("|\"", Label(label), "\"|"), " ", IdOf(to),
                    "\n");
  }

  std::string Finish() && {
    if (edge_count_ > 0) EndBlock();
    return std::move(blocks_);
  }

 private:
  // A name is never an id, because it might be one of Mermaid's words, such as `end`.
  std::string IdOf(const Node& node) {
    const auto [entry, is_new] =
        ids_.try_emplace(node.full_name, absl::StrCat("n", ids_.size() + 1));
    if (is_new) {
      absl::StrAppend(&nodes_, "  ", entry->second,
                      absl::Substitute(node.look->shape, Label(node.label)), ":::", node.look->name,
                      "\n");
    }
    return entry->second;
  }

  void EndBlock() {
    absl::StrAppend(&blocks_, "\n```mermaid\nflowchart TD\n", std::exchange(nodes_, ""),
                    std::exchange(edges_, ""));
    for (const Look& look : {kSystemLook, kLookOfKind[0], kLookOfKind[1], kLookOfKind[2]}) {
      absl::StrAppend(&blocks_, "  classDef ", look.name, " ", look.colors, "\n");
    }
    blocks_ += "```\n";
    ids_.clear();
    edge_count_ = 0;
  }

  std::string blocks_;
  std::map<std::string, std::string> ids_;
  std::string nodes_;
  std::string edges_;
  int edge_count_ = 0;
};

std::string ConditionsOf(const Listener& listener, const Flow& flow) {
  std::vector<std::string> lines;
  if (listener.priority() != kNormal) lines.push_back(SpellPriority(listener.priority()));
  std::vector<std::string> components;
  for (const Message* component : listener.with) components.push_back(flow.ShortName(*component));
  if (!components.empty()) lines.push_back("with " + absl::StrJoin(components, ", "));
  return absl::StrJoin(lines, "<br>");
}

}  // namespace

std::string EmitGraph(const Flow& flow) {
  const auto node_of = [&](const EventRef& event) {
    const Kind kind = *flow.events().at(FullName(event)).options.kind;
    return Node{FullName(event), flow.ShortName(event), &kLookOfKind[static_cast<int>(kind)]};
  };
  Graph graph;
  for (const auto& [name, system] : flow.systems()) {
    const Node node{name, flow.ShortName(*system), &kSystemLook};
    for (const Listener& listener : system->listeners) {
      graph.AddEdge(node_of(listener.event), "-->", ConditionsOf(listener, flow), node);
    }
    for (const EventRef& sent : system->sends) graph.AddEdge(node, "==>", "", node_of(sent));
  }
  for (const auto& [name, event] : flow.events()) {
    const Message* base = event.ref.message->base();
    if (base != nullptr && !flow.events().at(base->full_name).hearings.empty()) {
      graph.AddEdge(node_of(event.ref), "-.->", "is a", node_of({base}));
    }
  }
  return std::move(graph).Finish();
}

}  // namespace eventbus::codegen
