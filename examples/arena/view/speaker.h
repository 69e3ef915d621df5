// Stands in for a sound card: it counts the cues, and shows the latest as text.
#ifndef EVENTBUS_EXAMPLES_ARENA_VIEW_SPEAKER_H_
#define EVENTBUS_EXAMPLES_ARENA_VIEW_SPEAKER_H_

#include <cstdint>
#include <map>
#include <string>

#include "absl/strings/str_cat.h"
#include "examples/arena/schema/systems.eventbus.h"
#include "examples/arena/view/canvas.h"
#include "examples/arena/view/style.h"

namespace arena {

class Speaker {
 public:
  struct Channel {
    std::int64_t played = 0;
    std::int64_t last_tick = 0;
  };

  explicit Speaker(const Battle& battle)
      : battle_(battle), subscriptions_(SpeakerView::Connect(battle.bus(), *this)) {}

  void Play(const DoPlaySound& sound) {
    Channel& channel = channels_[sound.cue()];
    ++channel.played;
    channel.last_tick = battle_.tick();
  }

  // A cue lights up when it plays, and dies away.
  void Draw(Canvas& canvas, Cell at) const {
    canvas.Put(at, "♪", kGold);
    at.x += 2;
    for (const auto& [cue, channel] : channels_) {
      const std::int64_t age = battle_.tick() - channel.last_tick;
      at = canvas.Write(at, cue, age < 3 ? kGold : age < 10 ? kGrey : kFaint);
      at = canvas.Write(at, absl::StrCat(" ", channel.played, "  "), kFaint);
    }
  }

  const std::map<std::string, Channel>& channels() const { return channels_; }

 private:
  const Battle& battle_;
  std::map<std::string, Channel> channels_;
  eventbus::Subscriptions subscriptions_;
};

}  // namespace arena

#endif  // EVENTBUS_EXAMPLES_ARENA_VIEW_SPEAKER_H_
