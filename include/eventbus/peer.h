// One machine in a networked game.
#ifndef EVENTBUS_PEER_H_
#define EVENTBUS_PEER_H_

#include <compare>
#include <cstdint>
#include <utility>

namespace eventbus {

// The server is `kServer`, and numbers its clients from 1.
struct Peer {
  std::uint64_t value = 0;

  friend constexpr auto operator<=>(Peer, Peer) = default;

  template <class Hash>
  friend Hash AbslHashValue(Hash hash, Peer peer) {
    return Hash::combine(std::move(hash), peer.value);
  }
};

constexpr Peer kServer{0};

}  // namespace eventbus

#endif  // EVENTBUS_PEER_H_
