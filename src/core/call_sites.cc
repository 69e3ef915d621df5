#include "src/core/call_sites.h"

#include <utility>

#include "eventbus/detail/compiler.h"
#include "src/core/table_room.h"

namespace eventbus::detail {
namespace {

constexpr std::size_t kMostSites = std::size_t{1} << 16;

}  // namespace

EVENTBUS_NOINLINE void CallSites::Find(const CallSite& site, Recent& recent) {
  const auto found = numbers_.find(IdentityOf(site));
  const std::uint16_t number = found != numbers_.end() ? found->second : Intern(site);
  recent = {.file = site.file, .function = site.function, .line = site.line, .number = number};
}

std::uint16_t CallSites::Intern(const CallSite& site) {
  if (++new_since_sweep_ > kMostSites / 4 && sites_.size() == kMostSites) Sweep();
  if (sites_.size() == kMostSites) return 0;
  sites_.push_back(site);
  return WithRoom(numbers_)[IdentityOf(site)] = static_cast<std::uint16_t>(sites_.size() - 1);
}

// Each reload of a module brings new addresses, so the sites of ended listeners must go.
void CallSites::Sweep() {
  std::vector<std::uint16_t> renumbered(kMostSites);
  std::vector<CallSite> kept(1);
  kept.reserve(kMostSites);
  numbers_.clear();
  recent_.fill({});
  table_.ForEachLive([&](Listener& listener) {
    std::uint16_t& number = renumbered[listener.site];
    if (number == 0 && listener.site != 0) {
      number = static_cast<std::uint16_t>(kept.size());
      kept.push_back(sites_[listener.site]);
    }
    listener.site = number;
  });
  sites_ = std::move(kept);
  new_since_sweep_ = 0;
  for (std::size_t number = 1; number < sites_.size(); ++number) {
    WithRoom(numbers_)[IdentityOf(sites_[number])] = static_cast<std::uint16_t>(number);
  }
}

}  // namespace eventbus::detail
