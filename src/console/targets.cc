#include "src/console/targets.h"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <string>
#include <string_view>

#include "src/console/words.h"

namespace eventbus::console {
namespace {

constexpr std::string_view kKinds[] = {"net", "mask", "address", "entity", "global", "null"};

template <class T>
std::optional<T> NumberIn(std::string_view text) {
  const bool hex = text.starts_with("0x");
  const char* const end = text.data() + text.size();
  T number = 0;
  const auto read = std::from_chars(text.data() + (hex ? 2 : 0), end, number, hex ? 16 : 10);
  return read.ec == std::errc() && read.ptr == end ? std::optional(number) : std::nullopt;
}

template <class K>
std::optional<Where> KeyIn(std::string_view text) {
  const auto number = NumberIn<decltype(K::value)>(text);
  return number ? std::optional<Where>(K{*number}) : std::nullopt;
}

// `3.1` is an index and a generation, and `3` whoever has that index now.
std::optional<Where> HandleIn(Bus& bus, std::string_view text) {
  const std::size_t dot = text.find('.');
  const auto index = NumberIn<std::uint32_t>(text.substr(0, dot));
  if (!index) return std::nullopt;
  const detail::Dispatcher& dispatcher = detail::DispatcherOf(bus);
  const std::optional<std::uint32_t> generation =
      dot != std::string_view::npos      ? NumberIn<std::uint32_t>(text.substr(dot + 1))
      : *index < dispatcher.entity_count ? dispatcher.EntityAt(*index).generation()
                                         : 0;
  if (!generation) return std::nullopt;
  return Entity::FromBits(std::uint64_t{*generation} << 32 | *index);
}

std::optional<Where> Spelled(Bus& bus, const Token& token, Line& line) {
  const std::string_view text = token.text.substr(1);
  if (text == "global") return kGlobalOnly;
  if (text == "null") return Entity{};
  const std::string_view kind = text.substr(0, text.find(':'));
  const std::string_view number = text.substr(std::min(text.size(), kind.size() + 1));
  std::optional<Where> where = KeyIn<GameId>(text);
  if (kind == "net") where = KeyIn<NetId>(number);
  if (kind == "mask") where = KeyIn<Mask>(number);
  if (kind == "entity") where = HandleIn(bus, number);
  if (const auto address = NumberIn<std::uintptr_t>(number); address && kind == "address") {
    where = reinterpret_cast<const void*>(*address);
  }
  if (!where) {
    const std::string nearest = NearestOf(kKinds, kind);
    line.Fail(token.offset,
              token.Cited() +
                  " is not a target, as @42, @net:7, @mask:3, @address:0x1f and @entity:3.1 are",
              nearest != kind ? nearest : "");
  }
  return where;
}

Entity LiveEntityAt(const Bus& bus, const Where& where) {
  if (where.key()) return bus.FindEntity(*where.key());
  return bus.IsAlive(*where.entity()) ? *where.entity() : Entity{};
}

std::nullopt_t Missing(const Token& token, Line& line) {
  line.Fail(token.offset, "no live entity is " + Abridged(token.text));
  return std::nullopt;
}

}  // namespace

std::optional<Where> ReadTarget(Bus& bus, const ConsoleOptions& options, const Token& token,
                                Line& line) {
  const std::optional<Where> where = Spelled(bus, token, line);
  if (!where || LiveEntityAt(bus, *where)) return where;
  const std::optional<Key>& key = where->key();
  if (key && (key->is_global() || (options.knows_key && options.knows_key(*key)))) return where;
  return Missing(token, line);
}

std::optional<Entity> ReadEntity(Bus& bus, const Token& token, Line& line) {
  const std::optional<Where> where = Spelled(bus, token, line);
  if (!where) return std::nullopt;
  const Entity entity = LiveEntityAt(bus, *where);
  if (entity || token.text == "@null") return entity;
  return Missing(token, line);
}

}  // namespace eventbus::console
