// A client's end of a relay.

#include <utility>
#include <vector>

#include "eventbus/relay.h"
#include "src/relay/endpoint.h"

namespace eventbus {
namespace detail {

class ClientEndpoint final : public Endpoint {
 public:
  ClientEndpoint(Bus& bus, std::unique_ptr<Transport> transport, ClientOptions options)
      : Endpoint(bus, std::move(transport), options.limits),
        options_(std::move(options)),
        link_(&LinkOf(Connection::kToServer)) {}

  bool Watches(const EventType& type) const override {
    return type.traits.route == Route::kToServer;
  }

  bool BeforeSend(const Envelope& envelope) override {
    const EventType& type = *envelope.type;
    if (link_ == nullptr || !link_->open()) {
      NotSent(type, "the connection with the server has ended");
    } else if (TargetDied(envelope)) {
      NotSent(type, "its target has died, and the server accepts only live ones");
    } else if (const std::optional<EventFrame> frame = FrameOf(envelope)) {
      link_->peer ? link_->Add(*frame, ReliabilityOf(type)) : KeepUntilJoined(type, *frame);
    }
    return false;
  }

  RelayClient::State state() const {
    if (link_ == nullptr) return RelayClient::State::kLeft;
    return self_ ? RelayClient::State::kJoined : RelayClient::State::kJoining;
  }

  std::optional<Peer> self() const { return self_; }
  const absl::Status& status() const { return status_; }

 private:
  struct Early {
    EventFrame frame;  // Without its payload.
    std::string payload;
    Reliability reliability;
  };

  void KeepUntilJoined(const EventType& type, EventFrame frame) {
    const std::size_t bytes = early_bytes_ + sizeof(Early) + frame.payload.size();
    if (bytes > limits().max_backlog_bytes) {
      return NotSent(type, "max_backlog_bytes of events already wait for the client to join");
    }
    early_bytes_ = bytes;
    std::string payload(std::exchange(frame.payload, {}));
    early_.push_back({frame, std::move(payload), ReliabilityOf(type)});
  }

  void OnConnected(Link& link) override {
    std::string hello = StartPacket(PacketKind::kHello);
    AppendVarint(hello += kRelayMagic, kRelayVersion);
    AppendSized(hello, options_.protocol);
    AppendSized(hello, options_.credentials);
    if (hello.size() <= kMaxHelloBytes) return link.Send(hello);
    link.End(absl::InvalidArgumentError("the protocol and the credentials are too long"));
  }

  bool OnHandshake(Link& link, PacketKind kind, ByteReader body) override {
    const Peer self{body.Varint()};
    if (kind != PacketKind::kWelcome || !body.ok()) return false;
    link.peer = kServer;
    self_ = self;
    for (Early& early : std::exchange(early_, {})) {
      early.frame.payload = early.payload;
      link.Add(early.frame, early.reliability);
    }
    if (options_.on_join) options_.on_join(self);
    return true;
  }

  void OnEnded(const Link& link) override {
    link_ = nullptr;
    status_ = link.why_ended();
    DropEarlyEvents();
    if (attached() && options_.on_leave) options_.on_leave(status_);
  }

  void BeforeClose() override { DropEarlyEvents(); }

  void DropEarlyEvents() {
    for (std::size_t left = std::exchange(early_, {}).size(); left > 0; --left) {
      Dropped(Drop::kUnsendable, [] { return "an event waited for a join that never came"; });
    }
  }

  std::optional<Objection> Vet(const Link& /*from*/, const EventType& type,
                               const EventFrame& /*frame*/, Entity /*target*/) const override {
    const Route route = type.traits.route;
    if (route == Route::kToClients || route == Route::kToOwner) return std::nullopt;
    return Objection{Drop::kWrongDirection, "a client accepts only TO_CLIENTS and TO_OWNER events"};
  }

  std::string NameOf(const Link& /*link*/) const override { return "the server"; }

  ClientOptions options_;
  Link* link_;  // Null once it has been swept.
  std::optional<Peer> self_;
  absl::Status status_;
  std::vector<Early> early_;
  std::size_t early_bytes_ = 0;
};

}  // namespace detail

RelayClient::RelayClient(Bus& bus, std::unique_ptr<Transport> transport, ClientOptions options)
    : endpoint_(std::make_shared<detail::ClientEndpoint>(bus, std::move(transport),
                                                         std::move(options))) {}

RelayClient::State RelayClient::state() const { return endpoint_->state(); }

std::optional<Peer> RelayClient::self() const { return endpoint_->self(); }

absl::Status RelayClient::status() const { return endpoint_->status(); }

const RelayStats& RelayClient::stats() const { return endpoint_->stats(); }

}  // namespace eventbus
