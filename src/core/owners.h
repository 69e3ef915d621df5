// Finds the listeners of an owner.
#ifndef EVENTBUS_SRC_CORE_OWNERS_H_
#define EVENTBUS_SRC_CORE_OWNERS_H_

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <tuple>
#include <vector>

#include "eventbus/detail/listener.h"
#include "src/core/channel.h"
#include "src/core/listener_table.h"

namespace eventbus::detail {

// An index is built by the first search that needs it, so a game that never searches keeps none.
class Owners {
 public:
  struct Claim {
    const void* owner;
    Place place;
    std::uint32_t channel;
    std::uint32_t listener;

    static Claim Of(const Listener& live) {
      return {live.owner, live.place, live.channel, live.link};
    }
  };

  explicit Owners(const ListenerTable& table) : table_(table) {}

  // Whether Add and Remove have anything to do.
  bool Tracks(const void* owner) const { return searched_ && owner != nullptr; }
  // If this throws, the caller removes the claim.
  void Add(const Claim& claim);
  void Remove(const Claim& claim) noexcept;

  // The indices of the owner's live listeners. It takes no longer for those that it leaves out.
  std::vector<std::uint32_t> Find(const void* owner, std::optional<Place> place,
                                  std::optional<std::uint32_t> channel);

 private:
  // An owner, a place and a channel in the index's order, and a listener.
  using Entry = std::tuple<std::uintptr_t, std::uint32_t, std::uint32_t, std::uint32_t>;

  struct Index {
    Entry EntryOf(const Claim& claim) const;

    bool channel_first;
    bool built = false;
    std::set<Entry> entries{};  // Abseil's B-tree leaks if a split runs out of memory.
  };

  void Build(Index& index);

  const ListenerTable& table_;
  bool searched_ = false;
  std::array<Index, 2> indices_ = {Index{.channel_first = false}, Index{.channel_first = true}};
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_CORE_OWNERS_H_
