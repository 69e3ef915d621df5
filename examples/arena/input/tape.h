// The recording of a battle: one that is being made, one that is being played, or neither.
#ifndef EVENTBUS_EXAMPLES_ARENA_INPUT_TAPE_H_
#define EVENTBUS_EXAMPLES_ARENA_INPUT_TAPE_H_

#include <optional>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "eventbus/recording.h"
#include "examples/arena/world.h"

namespace arena {

// Faults after the start, such as a full disk or a file that is cut short, go to the bus's
// `on_error`.
class Tape {
 public:
  explicit Tape(Bus& bus) : bus_(bus), schema_(bus.Register(kEventsSchema)) {}

  absl::Status Record(const std::string& path, const Setup& setup) {
    absl::StatusOr<eventbus::Recorder> recorder =
        eventbus::Recorder::Create(bus_, path,
                                   {.inputs = eventbus::Inputs<DoMarch, DoReinforce, DoCast>(),
                                    .header = eventbus::Encode(setup),
                                    .overwrite = true});
    if (!recorder.ok()) return recorder.status();
    recorder_.emplace(*std::move(recorder));
    return absl::OkStatus();
  }

  // Gives the setup that it was recorded with.
  absl::StatusOr<Setup> Play(const std::string& path) {
    absl::StatusOr<eventbus::Player> player = eventbus::Player::Open(bus_, path);
    if (!player.ok()) return player.status();
    absl::StatusOr<Setup> setup = eventbus::Decode<Setup>(player->header());
    if (!setup.ok() || setup->rules != kRules) {
      return absl::FailedPreconditionError(
          absl::StrCat(path, " was recorded by another game, or under other rules"));
    }
    player_.emplace(*std::move(player));
    return setup;
  }

  bool playing() const { return player_.has_value(); }

  // Sends the next tick's input. False if the battle was interrupted here, or the file is cut.
  bool PlayTick() { return player_->PlayTick(); }

  void Finish() {
    if (recorder_) recorder_->Finish().IgnoreError();
    if (player_) player_->Finish().IgnoreError();
  }

 private:
  Bus& bus_;
  eventbus::Registration schema_;
  std::optional<eventbus::Recorder> recorder_;
  std::optional<eventbus::Player> player_;
};

}  // namespace arena

#endif  // EVENTBUS_EXAMPLES_ARENA_INPUT_TAPE_H_
