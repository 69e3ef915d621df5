// The server's end of a relay: admits clients, routes events to them, and trusts none of them.

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "eventbus/relay.h"
#include "src/core/scoped_value.h"
#include "src/relay/endpoint.h"
#include "src/relay/ownership.h"

namespace eventbus {
namespace detail {

class ServerEndpoint final : public Endpoint {
 public:
  ServerEndpoint(Bus& bus, std::unique_ptr<Transport> transport, ServerOptions options)
      : Endpoint(bus, std::move(transport), options.limits),
        options_(std::move(options)),
        ownership_(parts().entities) {}

  bool Watches(const EventType& type) const override {
    return type.traits.route == Route::kToClients || type.traits.route == Route::kToOwner;
  }

  bool BeforeSend(const Envelope& envelope) override {
    if (envelope.type->traits.route == Route::kToOwner) return SendToOwner(envelope);
    SendToClients(envelope);
    return true;
  }

  void BeforeDetach(Entity child) override { ownership_.BeforeDetach(child); }
  void BeforeFree(std::span<const Entity> doomed) override { ownership_.BeforeFree(doomed); }

  void AfterFlush() override {
    ownership_.AfterFlush();
    Endpoint::AfterFlush();
  }

  bool SetOwner(Entity entity, std::optional<Peer> owner) {
    return attached() && ownership_.Set(entity, owner);
  }

  Peer OwnerOf(Entity entity) const {
    return attached() ? ownership_.Of(entity).value_or(kServer) : kServer;
  }

  Outcome SendExcept(std::optional<Peer> skipped, const Where& target, const EventType& type,
                     const void* event) {
    if (!attached() || (target.entity() && !bus().IsAlive(*target.entity()))) {
      return Outcome::Refused();
    }
    const auto keep = shared_from_this();
    const ScopedValue omission(omission_, {event, skipped.value_or(kServer)});
    return core().Send(target.key() ? Envelope(type, event, *target.key())
                                    : Envelope(type, event, target.entity().value_or(Entity{})));
  }

  bool Kick(Peer peer, const std::string& reason) {
    Link* link = Find(peer);
    if (link == nullptr) return false;
    link->kicked = true;
    link->End(absl::AbortedError(reason));
    return true;
  }

  std::vector<Peer> peers() const {
    std::vector<Peer> peers;
    for (const Link* link : clients_) {
      if (link->open()) peers.push_back(*link->peer);
    }
    return peers;
  }

 private:
  // The client that one send leaves out.
  struct Omission {
    const void* event = nullptr;
    Peer peer = kServer;  // Which is no client.
  };

  Link* Find(Peer peer) const {
    const auto found =
        std::ranges::lower_bound(clients_, peer, {}, [](const Link* link) { return *link->peer; });
    return found != clients_.end() && (*found)->peer == peer && (*found)->open() ? *found : nullptr;
  }

  // Encodes even for nobody, so that a mistake shows before the first client joins.
  void SendToClients(const Envelope& envelope) {
    const Peer skipped =
        envelope.event == omission_.event ? std::exchange(omission_, {}).peer : kServer;
    const std::optional<EventFrame> frame = FrameOf(envelope);
    if (!frame) return;
    const Reliability reliability = ReliabilityOf(*envelope.type);
    for (Link* link : clients_) {
      if (link->open() && link->peer != skipped) link->Add(*frame, reliability);
    }
  }

  // Returns whether the owner is the host.
  bool SendToOwner(const Envelope& envelope) {
    if (envelope.origin.key && !envelope.target) {
      NotSent(*envelope.type, "its target's key has no entity, and so no owner");
      return false;
    }
    const std::optional<Peer> owner = ownership_.Of(envelope.target);
    if (owner == kServer) return true;
    if (!owner) {
      NotSent(*envelope.type, "its target died so long ago that its owner is forgotten");
    } else if (Link* link = Find(*owner); link == nullptr) {
      NotSent(*envelope.type, absl::StrCat("its target's owner, peer ", owner->value, ", is away"));
    } else if (const std::optional<EventFrame> frame = FrameOf(envelope)) {
      link->Add(*frame, ReliabilityOf(*envelope.type));
    }
    return false;
  }

  bool OnHandshake(Link& link, PacketKind kind, ByteReader body) override {
    if (kind != PacketKind::kHello) return false;
    Applicant applicant{.address = link.address};
    absl::Status verdict = ReadHello(body, applicant.credentials);
    if (verdict.ok()) applicant.peer = Peer{++applicants_};
    if (verdict.ok() && options_.admit) verdict = options_.admit(applicant);
    if (!verdict.ok()) link.End(verdict);
    if (!link.open()) return true;

    link.peer = applicant.peer;
    clients_.push_back(&link);
    std::string welcome = StartPacket(PacketKind::kWelcome);
    AppendVarint(welcome, applicant.peer.value);
    link.Send(welcome);
    if (options_.on_join) options_.on_join(applicant.peer);
    return true;
  }

  absl::Status ReadHello(ByteReader hello, std::string& credentials) const {
    if (hello.Take(kRelayMagic.size()) != kRelayMagic) {
      return absl::InvalidArgumentError("the client is not an eventbus relay");
    }
    if (const std::uint64_t version = hello.Varint(); hello.ok() && version != kRelayVersion) {
      return absl::FailedPreconditionError(
          absl::StrCat("the client speaks version ", version,
                       " of the relay's protocol, and the server version ", kRelayVersion));
    }
    const std::string_view protocol = hello.Sized();
    credentials = hello.Sized();
    if (!hello.ok()) return absl::InvalidArgumentError("the client's hello is cut short");
    if (protocol == options_.protocol) return absl::OkStatus();
    return absl::FailedPreconditionError(
        absl::StrCat("the client's protocol is \"", Printable(protocol), "\", and the server's \"",
                     options_.protocol, "\""));
  }

  void OnEnded(const Link& link) override {
    if (!link.peer) return;
    std::erase(clients_, &link);
    if (options_.on_leave) options_.on_leave(*link.peer, link.why_ended());
  }

  bool Afford(Allowance& allowance, std::size_t amount) override { return allowance.Spend(amount); }

  std::optional<Objection> Vet(const Link& from, const EventType& type, const EventFrame& frame,
                               Entity target) const override {
    if (type.traits.route != Route::kToServer) {
      return Objection{Drop::kWrongDirection, "a server accepts only TO_SERVER events"};
    }
    if (frame.target_died) return Objection{Drop::kUnknownEntity, "its target is dead"};
    if (target && ownership_.Of(target) != from.peer) {
      return Objection{Drop::kNotOwner, "the sender does not own its target"};
    }
    return std::nullopt;
  }

  std::string NameOf(const Link& link) const override {
    return link.peer ? absl::StrCat("peer ", link.peer->value)
                     : absl::StrCat("a client at ", link.address);
  }

  ServerOptions options_;
  Ownership ownership_;
  std::vector<Link*> clients_;  // Those that have joined, in order of peer.
  std::uint64_t applicants_ = 0;
  Omission omission_;
};

}  // namespace detail

RelayServer::RelayServer(Bus& bus, std::unique_ptr<Transport> transport, ServerOptions options)
    : endpoint_(std::make_shared<detail::ServerEndpoint>(bus, std::move(transport),
                                                         std::move(options))) {}

bool RelayServer::SetOwner(Entity entity, std::optional<Peer> owner) {
  return endpoint_->SetOwner(entity, owner);
}

Peer RelayServer::OwnerOf(Entity entity) const { return endpoint_->OwnerOf(entity); }

Outcome RelayServer::SendExcept(std::optional<Peer> skipped, const Where& target,
                                const EventType& type, const void* event) {
  return endpoint_->SendExcept(skipped, target, type, event);
}

bool RelayServer::Kick(Peer peer, const std::string& reason) {
  return endpoint_->Kick(peer, reason);
}

std::vector<Peer> RelayServer::peers() const { return endpoint_->peers(); }

const RelayStats& RelayServer::stats() const { return endpoint_->stats(); }

}  // namespace eventbus
