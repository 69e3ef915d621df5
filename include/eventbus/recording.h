// Records a game's input events to a file, and plays them again. Link eventbus::wire, and see
// docs/recording.md.
//
// A tick ends with each Bus::Flush. A recorder or a player and its bus may end in either order, and
// a listener may destroy the former.
#ifndef EVENTBUS_RECORDING_H_
#define EVENTBUS_RECORDING_H_

#include <cstdint>
#include <filesystem>
#include <iosfwd>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "eventbus/bus.h"
#include "eventbus/detail/layer_handle.h"
#include "eventbus/detail/wire_api.h"
#include "eventbus/wire.h"

namespace eventbus {

template <class... E>
std::vector<const EventType*> Inputs() {
  static_assert((Immutable<E> && ...), "eventbus: only triggers and notifications are recorded");
  static_assert((Encodable<E> && ...), "eventbus: only the events of a schema are recorded");
  return {&E::kType...};
}

struct RecorderOptions {
  // From Inputs<A, B>(). An event of exactly one of these types is recorded, unless a listener sent
  // or posted it.
  std::vector<const EventType*> inputs{};
  // The game's own, such as its version, level and random seed. With the inputs' names, under
  // 16 MiB, as is each event.
  std::string header{};
  // Without this, a file that already has contents is refused: it may be the last crash's.
  bool overwrite = false;
  // Writes once a tick, not before each event's listeners run. A crash then loses its own tick.
  bool buffered = false;
};

namespace detail {
class PlayerLayer;
class RecorderLayer;
}  // namespace detail

// Its destructor finishes the recording. Every fault also goes to the bus's `on_error`.
class Recorder {
 public:
  EVENTBUS_WIRE_API static absl::StatusOr<Recorder> Create(Bus& bus,
                                                           const std::filesystem::path& path,
                                                           const RecorderOptions& options);
  // `stream` is binary.
  EVENTBUS_WIRE_API static absl::StatusOr<Recorder> Create(Bus& bus,
                                                           std::unique_ptr<std::ostream> stream,
                                                           const RecorderOptions& options);

  // Marks the recording as whole and closes it. Returns status().
  EVENTBUS_WIRE_API absl::Status Finish();

  // The first fault. Recording stops at one in writing, such as a full disk, and goes on after an
  // event that cannot be recorded.
  EVENTBUS_WIRE_API absl::Status status() const;

 private:
  static absl::StatusOr<Recorder> Start(Bus& bus, std::unique_ptr<std::ostream> stream,
                                        const std::string& file_name,
                                        const RecorderOptions& options);
  explicit Recorder(std::shared_ptr<detail::RecorderLayer> layer);

  detail::LayerHandle<detail::RecorderLayer> layer_;
};

// Until its recording ends, a player drops live input of the recorded types.
class Player {
 public:
  // The recorded types must be registered with the bus.
  EVENTBUS_WIRE_API static absl::StatusOr<Player> Open(Bus& bus, const std::filesystem::path& path);
  EVENTBUS_WIRE_API static absl::StatusOr<Player> Open(Bus& bus,
                                                       std::unique_ptr<std::istream> stream);

  EVENTBUS_WIRE_API const std::string& header() const;

  // Call it each tick where the game reads its input. It sends what was sent then; what was posted
  // or came over the network is sent by the next Flush, at its old place in the queue. False when
  // no tick is left to run.
  EVENTBUS_WIRE_API bool PlayTick();

  // For a game that ends before PlayTick is false. Stops playing, and returns status(), which then
  // also tells of a file that is cut or damaged just after what has been played.
  EVENTBUS_WIRE_API absl::Status Finish();

  EVENTBUS_WIRE_API std::uint64_t tick() const;  // How many have been played to their end.

  // The first fault; every one goes to `on_error` too. Playing stops at OutOfRange, for a file that
  // is cut short, and at DataLoss, for one that is damaged. It goes on after an event that could
  // not be recorded or cannot be sent.
  EVENTBUS_WIRE_API absl::Status status() const;

 private:
  static absl::StatusOr<Player> Start(Bus& bus, std::unique_ptr<std::istream> stream,
                                      const std::string& file_name);
  explicit Player(std::shared_ptr<detail::PlayerLayer> layer);

  detail::LayerHandle<detail::PlayerLayer> layer_;
};

}  // namespace eventbus

#endif  // EVENTBUS_RECORDING_H_
