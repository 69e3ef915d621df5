// What the relay, the recorder and the player share: a place among the bus's hooks, and the way
// from an event to its bytes and back.
#ifndef EVENTBUS_SRC_WIRE_LAYER_H_
#define EVENTBUS_SRC_WIRE_LAYER_H_

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "eventbus/bus.h"
#include "src/core/hook.h"
#include "src/core/parts.h"

namespace eventbus::detail {

// Where an event that arrives as bytes is going.
struct Destination {
  std::optional<Key> key{};
  // The target died after the event was accepted, so only bus-wide listeners hear it.
  bool died = false;
};

// The game's code may destroy a layer's handle at any time. So a method that runs any holds
// shared_from_this(), and tests attached() afterwards.
class Layer : public Hook, public std::enable_shared_from_this<Layer> {
 public:
  // A player drops live input before a recorder sees it, and a recorder sees what a relay keeps
  // from this bus's listeners. A relay is last of all, to send what any other hook's flush caused.
  enum class Rank { kRelay = -1, kRecorder = 1, kPlayer = 2 };

  Layer(Bus& bus, Rank rank);
  ~Layer() override { Detach(); }

  int priority() const final { return static_cast<int>(rank_); }

 protected:
  // False once the layer has been closed, or the bus has ended. Nothing below may be used then.
  bool attached() const { return core_.get() != nullptr; }
  void Detach();

  Bus& bus() const { return *parts_.dispatcher.bus; }
  Core& core() const { return *core_.get(); }
  Parts& parts() const { return parts_; }

  bool TargetDied(const Envelope& envelope) const {
    return envelope.target && !parts_.dispatcher.IsAlive(envelope.target);
  }

  // Replaces `bytes` with the event's.
  absl::Status EncodeEvent(const Envelope& envelope, std::string& bytes) const;

  // Decodes an event and sends it. `origin` gets its key and its layer here.
  absl::Status Bring(const EventType& type, std::string_view bytes, const Destination& destination,
                     Origin origin);

 private:
  CoreRef core_;
  Parts& parts_;
  Rank rank_;
};

// Another machine's or a file's text, made fit for one line of a log.
std::string Printable(std::string_view text);

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_WIRE_LAYER_H_
