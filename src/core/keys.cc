#include "src/core/keys.h"

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"

namespace eventbus::detail {

std::string Describe(Key key) {
  if (const auto id = key.As<GameId>()) return absl::StrCat("GameId{", id->value, "}");
  if (const auto id = key.As<NetId>()) return absl::StrCat("NetId{", id->value, "}");
  if (const auto mask = key.As<Mask>()) return absl::StrCat("Mask{", mask->value, "}");
  return absl::StrCat("the object at 0x", absl::Hex(key.As<const void*>().value_or(nullptr)));
}

Entity Keys::FindOrCreate(Key key) {
  if (const Entity found = Find(key)) return found;
  const Entity entity = entities_.Create();
  entities_[entity.index()].transient = true;
  absl::Cleanup undo = [&] { Free(entity.index()); };
  Add(entity, key);
  std::move(undo).Cancel();
  return entity;
}

void Keys::Add(Entity entity, Key key) {
  auto& keys = keys_of_[entity.index()];
  entities_[entity.index()].has_keys = true;
  keys.push_back(key);
  absl::Cleanup undo = [&] { keys.pop_back(); };
  entity_of_[key.kind()].emplace(key.bits(), entity);
  std::move(undo).Cancel();
}

std::span<const Key> Keys::Of(Entity entity) const {
  if (!entities_.IsAlive(entity) || !entities_[entity.index()].has_keys) return {};
  return keys_of_.at(entity.index());
}

std::optional<Key> Keys::FirstLike(Entity entity, Key example) const {
  for (const Key key : Of(entity)) {
    if (key.SameKindAs(example)) return key;
  }
  return std::nullopt;
}

void Keys::Free(std::uint32_t index) noexcept {
  if (entities_[index].has_keys) {
    const auto found = keys_of_.find(index);
    for (const Key key : found->second) entity_of_[key.kind()].erase(key.bits());
    keys_of_.erase(found);
  }
  entities_.Free(index);
}

void Keys::FreeIfUnused(std::uint32_t index) noexcept {
  const Entities::Details& details = entities_[index];
  if (details.transient && !details.doomed && details.first_channel == 0) Free(index);
}

}  // namespace eventbus::detail
