#include "codegen/emit_graph.h"

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/substitute.h"

namespace eventbus::codegen {
namespace {

// Mermaid's defaults refuse more than 500 edges or 50,000 characters.
constexpr int kMostEdges = 400;
constexpr std::size_t kMostCharacters = 40'000;

// Closer than Mermaid's default, because a page scales a wide graph down until it cannot be read.
constexpr char kOpening[] = R"(
```mermaid
%%{init: {"flowchart": {"nodeSpacing": 14, "rankSpacing": 56, "padding": 10}}}%%
flowchart TD
)";

// Every color is stated, so that the graph reads on a light page and on a dark one.
struct Look {
  const char* name;
  const char* shape;
  const char* fill;
  const char* stroke;  // An event's arrows have it too.
  const char* text;
};

constexpr Look kSystemLook = {"system", "[\"$0\"]", "#3b4a63", "#8794ab", "#ffffff"};
constexpr Look kLookOfKind[] = {{"trigger", "[/\"$0\"/]", "#ffe3c2", "#d9822b", "#4a2800"},
                                {"notification", "([\"$0\"])", "#d6ebff", "#3d8bd9", "#06305a"},
                                {"collector", "{{\"$0\"}}", "#d9f2dc", "#3f9d52", "#0d3b17"}};

// A name has only letters, digits, dots and underscores. A label is Markdown, in which `_x_` is
// emphasis.
std::string Label(absl::string_view text) { return absl::StrReplaceAll(text, {{"_", "#95;"}}); }

struct Node {
  std::string full_name;
  std::string label;
  const Look* look;
};

class Graph {
 public:
  void AddEdge(const Node& from, absl::string_view arrow, const Node& to) {
    if (edge_count_ == kMostEdges || nodes_.size() + edges_.size() > kMostCharacters) EndBlock();
    edges_by_look_[(from.look == &kSystemLook ? to : from).look].push_back(edge_count_++);
    const std::string source = IdOf(from);
    absl::StrAppend(&edges_, "  ", source, " ", arrow, " ", IdOf(to), "\n");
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
    absl::StrAppend(&blocks_, kOpening, std::exchange(nodes_, ""), std::exchange(edges_, ""));
    for (const Look* look : {&kSystemLook, &kLookOfKind[0], &kLookOfKind[1], &kLookOfKind[2]}) {
      absl::SubstituteAndAppend(&blocks_, "  classDef $0 fill:$1,stroke:$2,color:$3\n", look->name,
                                look->fill, look->stroke, look->text);
      if (const auto edges = edges_by_look_.extract(look)) {
        absl::SubstituteAndAppend(&blocks_, "  linkStyle $0 stroke:$1\n",
                                  absl::StrJoin(edges.mapped(), ","), look->stroke);
      }
    }
    blocks_ += "```\n";
    ids_.clear();
    edge_count_ = 0;
  }

  std::string blocks_;
  std::map<std::string, std::string> ids_;
  std::string nodes_;
  std::string edges_;
  std::map<const Look*, std::vector<int>> edges_by_look_;
  int edge_count_ = 0;
};

}  // namespace

std::string EmitGraph(const Flow& flow) {
  const auto node_of = [&](const EventRef& event) {
    const Kind kind = *flow.events().at(FullName(event)).options.kind;
    return Node{FullName(event), flow.ShortName(event), &kLookOfKind[static_cast<int>(kind)]};
  };
  Graph graph;
  for (const auto& [name, system] : flow.systems()) {
    const Node node{name, flow.ShortName(*system), &kSystemLook};
    // Priorities and components are left to the tables: where arrows cross, their labels collide.
    std::set<std::string> heard;
    for (const Listener& listener : system->listeners) {
      const Node event = node_of(listener.event);
      if (heard.insert(event.full_name).second) graph.AddEdge(event, "-->", node);
    }
    for (const EventRef& sent : system->sends) graph.AddEdge(node, "==>", node_of(sent));
  }
  for (const auto& [name, event] : flow.events()) {
    const Message* base = event.ref.message->base();
    if (base != nullptr && !flow.events().at(base->full_name).hearings.empty()) {
      graph.AddEdge(node_of(event.ref), "-. is a .->", node_of({base}));
    }
  }
  return std::move(graph).Finish();
}

}  // namespace eventbus::codegen
