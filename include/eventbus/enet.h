// Transports over ENet, which is reliable UDP on IPv4. Link eventbus::enet.
//
// ENet neither encrypts nor authenticates: whoever can see the packets can read and forge them.
#ifndef EVENTBUS_ENET_H_
#define EVENTBUS_ENET_H_

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "eventbus/detail/wire_api.h"
#include "eventbus/transport.h"

namespace eventbus {

struct EnetOptions {
  // Where to listen, or whom to connect to. "0.0.0.0" opens a server to every network that the
  // machine is on. Looking up a name may block.
  std::string host = "127.0.0.1";
  std::uint16_t port = 0;        // A server with 0 takes a free one.
  std::size_t max_clients = 64;  // Of a server; at most 4,095.
  // A peer that answers nothing for this long is lost at ENet's next attempt, which may be as long
  // again. Each side answers only inside Bus::Flush. More than a day counts as a day.
  std::chrono::milliseconds timeout{30'000};
  // How long the destructor may wait for peers to acknowledge what was sent last.
  std::chrono::milliseconds linger{500};
};

class EnetTransport : public Transport {
 public:
  virtual std::uint16_t port() const = 0;  // The server's.

  // What has left through the socket, with ENet's headers, acknowledgements and repeats.
  virtual std::uint64_t bytes_sent() const = 0;
};

EVENTBUS_ENET_API absl::StatusOr<std::unique_ptr<EnetTransport>> ListenWithEnet(
    const EnetOptions& options = {});

// Returns at once. If nobody answers, the relay says so after `timeout`.
EVENTBUS_ENET_API absl::StatusOr<std::unique_ptr<EnetTransport>> ConnectWithEnet(
    const EnetOptions& options);

}  // namespace eventbus

#endif  // EVENTBUS_ENET_H_
