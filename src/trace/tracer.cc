// The tracer's public face, over the observer that does its work.

#include "eventbus/tracer.h"

#include <optional>
#include <ostream>
#include <span>
#include <utility>

#include "eventbus/detail/hashed_name.h"
#include "src/core/lineup.h"
#include "src/trace/observer.h"
#include "src/trace/trace.h"
#include "src/trace/wording.h"

namespace eventbus {
namespace {

std::vector<ListenerInfo> ListenersOn(Bus& bus, std::span<const std::uint64_t> channel_ids,
                                      bool bubbles, const Where& target) {
  detail::Core& core = *detail::DispatcherOf(bus).core;
  core.CheckThread();
  if (target.entity() && !bus.IsAlive(*target.entity())) return {};
  const bool to_key = target.key() && !target.key()->is_global();
  std::vector<Entity> walk;
  for (Entity step = to_key ? bus.FindEntity(*target.key()) : target.entity().value_or(Entity{});
       step; step = bubbles ? bus.Parent(step) : Entity{}) {
    walk.push_back(step);
  }
  std::optional<std::span<const Entity>> way;
  if (to_key || target.entity()) way = walk;

  const detail::Parts& parts = detail::PartsOf(core);
  std::vector<ListenerInfo> listeners;
  for (const detail::ListenerView& view :
       detail::Lineup(parts.channels, parts.listeners, channel_ids, way, bubbles)) {
    listeners.push_back(detail::CopyOf(view));
  }
  return listeners;
}

}  // namespace

Tracer::Tracer(Bus& bus, TracerOptions options)
    : observer_(std::make_unique<detail::TraceObserver>(*detail::DispatcherOf(bus).core,
                                                        std::move(options))) {}
Tracer::Tracer(Tracer&& other) noexcept = default;
Tracer& Tracer::operator=(Tracer&& other) noexcept = default;
Tracer::~Tracer() = default;

void Tracer::Detach() { observer_->Detach(); }

void Tracer::Clear() { observer_->Clear(); }

void Tracer::WriteLog(std::ostream& out, LogOptions options) const {
  detail::WriteTraceLog(observer_->trace(), observer_->now(), options, out);
}

void Tracer::WriteJson(std::ostream& out) const {
  detail::WriteTraceJson(observer_->trace(), observer_->now(), out);
}

std::uint64_t Tracer::dropped() const { return observer_->trace().dropped(); }

std::vector<EventStats> Tracer::Stats() const { return observer_->Stats(); }

void Tracer::WriteStats(std::ostream& out) const { detail::WriteStatsTable(Stats(), out); }

std::ostream& operator<<(std::ostream& out, const ListenerInfo& listener) {
  return out << detail::ListenerText(listener);
}

std::vector<ListenerInfo> ListenersOf(Bus& bus, const EventType& type, const Where& target) {
  std::vector<std::uint64_t> ids;
  for (const EventType* part = &type; part != nullptr; part = part->base) {
    ids.push_back(part->traits.id);
  }
  return ListenersOn(bus, ids, type.traits.bubbles, target);
}

std::vector<ListenerInfo> ListenersOf(Bus& bus, const Named& event, const Where& target) {
  const std::uint64_t id = detail::HashedName(event.name()).channel().id;
  return ListenersOn(bus, {&id, 1}, /*bubbles=*/false, target);
}

}  // namespace eventbus
