// Numbers the places that listeners subscribe from, since a Listener has two bytes for its own.
#ifndef EVENTBUS_SRC_CORE_CALL_SITES_H_
#define EVENTBUS_SRC_CORE_CALL_SITES_H_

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
    if (IdentityOf(site) != last_) Find(site);  // Subscriptions come in runs.
    return last_number_;
  }

  const CallSite& operator[](std::uint16_t number) const { return sites_[number]; }

 private:
  using Identity = std::tuple<const void*, const void*, std::uint32_t>;

  static Identity IdentityOf(const CallSite& site) { return {site.file, site.function, site.line}; }

  void Find(const CallSite& site);
  std::uint16_t Intern(const CallSite& site);
  void Sweep();

  const ListenerTable& table_;
  Identity last_;
  std::uint16_t last_number_ = 0;
  std::vector<CallSite> sites_ = {CallSite()};
  absl::flat_hash_map<Identity, std::uint16_t> numbers_;
  std::size_t new_since_sweep_ = 0;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_CORE_CALL_SITES_H_
