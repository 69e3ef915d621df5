// A sound event: the code that explodes things and the code that plays sounds never meet.

#include <iostream>

#include "sound.eventbus.h"

namespace {

using sound::DoPlaySound;

class AudioSystem {
 public:
  explicit AudioSystem(eventbus::Bus& bus)
      : subscription_(DoPlaySound::Subscribe<&AudioSystem::Play>(bus, *this)) {}

  void Mute(bool muted) { muted ? subscription_.Pause() : subscription_.Resume(); }

 private:
  void Play(const DoPlaySound& sound) {
    std::cout << "  sound " << ++played_ << ": " << sound.name() << " at " << sound.volume()
              << "\n";
  }

  int played_ = 0;
  eventbus::Subscription subscription_;
};

void Explode(eventbus::Bus& bus, const char* when) {
  std::cout << "An explosion " << when << "\n";
  DoPlaySound::Send(bus, {.name = "explosion", .volume = 0.5F});
}

}  // namespace

int main() {
  eventbus::Bus bus;
  {
    AudioSystem audio(bus);
    Explode(bus, "with the sound on");
    audio.Mute(true);
    Explode(bus, "while muted");
    audio.Mute(false);
    Explode(bus, "with the sound back");
  }
  Explode(bus, "after the audio system has gone");
}
