// Numbers the places that listeners subscribe from, since a Listener has two bytes for its own.
#ifndef EVENTBUS_SRC_CORE_CALL_SITES_H_
#define EVENTBUS_SRC_CORE_CALL_SITES_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "eventbus/call_site.h"
#include "src/core/listener_table.h"

namespace eventbus::detail {

// Sites are told apart by address. Only a live listener's text may be read, because the module of
// any other may have unloaded.
class CallSites {
 public:
  explicit CallSites(const ListenerTable& table) : table_(table) {}

  // 0, the unknown site, if live listeners have all the other numbers.
  std::uint16_t NumberOf(const CallSite& site) {
    Recent& recent =
        recent_[(reinterpret_cast<std::uintptr_t>(site.function) / 8 + site.line) % kRecent];
    if (recent.file != site.file || recent.function != site.function || recent.line != site.line)
        [[unlikely]] {
      Find(site, recent);
    }
    return recent.number;
  }

  const CallSite& operator[](std::uint16_t number) const { return sites_[number]; }

 private:
  using Identity = std::tuple<const void*, const void*, std::uint32_t>;

  struct Recent {
    const char* file = nullptr;
    const char* function = nullptr;
    std::uint32_t line = 0;
    std::uint16_t number = 0;
  };
  static constexpr std::size_t kRecent = 64;

  static Identity IdentityOf(const CallSite& site) { return {site.file, site.function, site.line}; }

  void Find(const CallSite& site, Recent& recent);
  std::uint16_t Intern(const CallSite& site);
  void Sweep();

  const ListenerTable& table_;
  std::array<Recent, kRecent> recent_;  // A direct-mapped cache of `numbers_`.
  std::vector<CallSite> sites_ = {CallSite()};
  absl::flat_hash_map<Identity, std::uint16_t> numbers_;
  std::size_t new_since_sweep_ = 0;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_CORE_CALL_SITES_H_
