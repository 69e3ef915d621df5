#include "codegen/containment.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "codegen/cpp_text.h"
#include "eventbus/version.h"

namespace eventbus::codegen {
namespace {

template <class... Enums>
std::string Numbers(Enums... values) {
  return absl::StrJoin({static_cast<int>(values)...}, ",");
}

// Everything that gives a field's bytes their meaning. A message of the same cluster has no layout
// yet, and counts by its name.
std::string Describe(const Field& field) {
  const FieldOptions& options = field.options;
  std::string text = absl::StrCat(
      field.name, "=", field.number, ":",
      Numbers(field.type, field.key_type, field.shape, field.boxed, field.case_index,
              options.is_mutable, options.modifiers, options.base),
      ":", options.min ? RealLiteral(*options.min) : "", ":",
      options.max ? RealLiteral(*options.max) : "", ":", Literal(field.default_value, field.type));
  if (field.message) absl::StrAppend(&text, field.message->full_name, "@", field.message->layout);
  if (options.event || options.bubbles || options.event_name) {
    absl::StrAppend(&text, Numbers(options.event, options.bubbles),
                    options.event_name.value_or(""));
  }
  if (field.enumeration) {
    for (const Enumerator& value : field.enumeration->values) {
      absl::StrAppend(&text, " ", value.name, "=", value.number);
    }
  }
  return text;
}

std::string Describe(const Message& message) {
  std::string text = absl::StrCat(message.full_name, "{");
  if (const auto& event = message.event) {
    text += Numbers(event->kind.value_or(Kind{}), event->scope, event->route, event->consumable,
                    event->bubbles, event->unreliable);
  }
  if (message.is_model) text += "model";
  if (message.external) text += message.external->cpp_type;
  for (const Field& field : message.fields) absl::StrAppend(&text, ";", Describe(field));
  return text + "}";
}

void BoxRecursiveFields(const std::vector<Message*>& cluster) {
  const absl::flat_hash_set<const Message*> members(cluster.begin(), cluster.end());
  for (Message* message : cluster) {
    for (Field& field : message->fields) {
      if (!members.contains(field.message)) continue;
      message->recursive = true;
      field.boxed = !field.is_collection() && !field.options.base;
      // The standard lets a struct hold a std::vector of itself, and nothing more.
      field.deferred =
          field.is_collection() && (field.shape == Shape::kMap || field.message != message);
      if (field.boxed) field.shape = Shape::kOptional;
    }
  }
}

// Each member of a cluster holds all the others, so they share what any of them holds.
void Summarize(const std::vector<Message*>& cluster) {
  bool owns_memory = false;
  const Field* group = nullptr;
  std::vector<const Message*> externals;
  std::string description = absl::StrCat(EVENTBUS_GENERATED_CODE_VERSION);
  for (const Message* message : cluster) {
    description += Describe(*message);
    if (message->external) externals.push_back(message);
    for (const Field& field : message->fields) {
      owns_memory = owns_memory || OwnsMemory(field);
      if (field.message == nullptr) continue;
      if (group == nullptr) group = field.is_group ? &field : field.message->group;
      for (const Message* external : field.message->externals) {
        if (!absl::c_linear_search(externals, external)) externals.push_back(external);
      }
    }
  }
  const std::uint64_t shared = IdOf(description);
  for (Message* message : cluster) {
    message->owns_memory = owns_memory;
    message->group = group;
    message->externals = externals;
    message->layout = std::max<std::uint64_t>(IdOf(absl::StrCat(shared, message->full_name)), 1);
  }
}

// Tarjan's algorithm, which finds each cluster after those that it holds. It keeps its own stack,
// so that a long chain of messages cannot overflow the thread's.
class ClusterFinder {
 public:
  std::vector<std::vector<Message*>> Find(Files& files) && {
    for (File& file : files) {
      for (Message& message : file.messages) {
        if (!position_.contains(&message)) Enter(message);
        while (!path_.empty()) Step();
      }
    }
    return std::move(clusters_);
  }

 private:
  static constexpr std::size_t kClosed = SIZE_MAX;

  struct Visit {
    Message* message;
    std::size_t earliest;  // The lowest position in open_ that the message is known to reach.
    std::size_t next_field = 0;
  };

  void Enter(Message& message) {
    position_[&message] = open_.size();
    path_.push_back({&message, open_.size()});
    open_.push_back(&message);
  }

  void Step() {
    Visit& visit = path_.back();
    if (visit.next_field == visit.message->fields.size()) return Leave();
    Message* held = visit.message->fields[visit.next_field++].message;
    if (held == nullptr) return;
    if (!position_.contains(held)) return Enter(*held);
    visit.earliest = std::min(visit.earliest, position_[held]);
  }

  void Leave() {
    const Visit visit = path_.back();
    path_.pop_back();
    if (visit.earliest < position_[visit.message]) {
      path_.back().earliest = std::min(path_.back().earliest, visit.earliest);
      return;
    }
    const auto first = open_.begin() + static_cast<std::ptrdiff_t>(visit.earliest);
    for (const Message* member : clusters_.emplace_back(first, open_.end())) {
      position_[member] = kClosed;
    }
    open_.erase(first, open_.end());
  }

  std::vector<Visit> path_;
  std::vector<Message*> open_;
  absl::flat_hash_map<const Message*, std::size_t> position_;
  std::vector<std::vector<Message*>> clusters_;
};

}  // namespace

std::vector<const Message*> BasesOf(const Message& event) {
  std::vector<const Message*> bases;
  for (const Message* base = event.base(); base && !absl::c_linear_search(bases, base);
       base = base->base()) {
    bases.push_back(base);
  }
  return bases;
}

bool OwnsMemory(const Field& field) {
  return field.is_text() || field.is_collection() || field.boxed ||
         (field.message != nullptr && field.message->owns_memory);
}

void AnalyzeContainment(Files& files) {
  absl::flat_hash_map<const File*, std::vector<Cluster>> by_file;
  for (std::vector<Message*>& cluster : ClusterFinder().Find(files)) {
    // The order must not depend on where the search entered the cluster.
    std::ranges::sort(cluster, {}, [](const Message* message) {
      return std::pair(BasesOf(*message).size(), message->full_name);
    });
    BoxRecursiveFields(cluster);
    Summarize(cluster);
    if (cluster.front()->group != nullptr) continue;
    by_file[cluster.front()->file].emplace_back(cluster.begin(), cluster.end());
  }
  for (File& file : files) file.clusters = std::move(by_file[&file]);
}

}  // namespace eventbus::codegen
