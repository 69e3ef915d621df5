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
  auto& keys = keys_of_.Claim(entity.index());
  entities_[entity.index()].has_keys = true;
  keys.push_back(key);
  absl::Cleanup undo = [&] { keys.pop_back(); };
  entity_of_[key.kind()].Add(key.bits(), entity);
  std::move(undo).Cancel();
}

std::span<const Key> Keys::Of(Entity entity) const {
  if (!entities_.IsAlive(entity) || !entities_[entity.index()].has_keys) return {};
  return keys_of_[entity.index()];
}

std::optional<Key> Keys::FirstLike(Entity entity, Key example) const {
  for (const Key key : Of(entity)) {
    if (key.SameKindAs(example)) return key;
  }
  return std::nullopt;
}

void Keys::Free(std::uint32_t index) noexcept {
  if (entities_[index].has_keys) {
    for (const Key key : keys_of_[index]) entity_of_[key.kind()].Erase(key.bits());
    keys_of_[index].clear();  // Which frees a long list.
  }
  entities_.Free(index);
}

void Keys::FreeIfUnused(std::uint32_t index) noexcept {
  const Entities::Details& details = entities_[index];
  if (details.transient && !details.doomed && details.first_channel == 0) Free(index);
}

void Keys::ShrinkToFit() {
  for (KeyTable& table : entity_of_) table.ShrinkToFit();
  keys_of_.ShrinkToFit([&](std::uint32_t index) { return keys_of_[index].empty(); });
}

}  // namespace eventbus::detail
