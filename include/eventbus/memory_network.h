// A network inside one process, for tests. Link eventbus::wire.
#ifndef EVENTBUS_MEMORY_NETWORK_H_
#define EVENTBUS_MEMORY_NETWORK_H_

#include <cstddef>
#include <memory>

#include "eventbus/detail/wire_api.h"
#include "eventbus/transport.h"

namespace eventbus {

namespace detail {
struct Switchboard;
}

// A packet can be polled as soon as it is sent. The transports may outlive the network, and each
// may be used on a thread of its own.
class MemoryNetwork {
 public:
  EVENTBUS_WIRE_API explicit MemoryNetwork(std::size_t max_packet_bytes = 1200);

  // The server's transport, or null while there already is one.
  EVENTBUS_WIRE_API std::unique_ptr<Transport> Listen();

  // A client's transport. With nobody listening, its connection fails.
  EVENTBUS_WIRE_API std::unique_ptr<Transport> Connect();

  // Makes every unreliable packet vanish, or arrive again.
  EVENTBUS_WIRE_API void LoseUnreliablePackets(bool lose);

 private:
  std::shared_ptr<detail::Switchboard> switchboard_;
};

}  // namespace eventbus

#endif  // EVENTBUS_MEMORY_NETWORK_H_
