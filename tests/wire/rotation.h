// A game's own type, which does not start out as zero.
#ifndef EVENTBUS_TESTS_WIRE_ROTATION_H_
#define EVENTBUS_TESTS_WIRE_ROTATION_H_

namespace game {

struct Rotation {
  float x = 0;
  float w = 1;

  bool operator==(const Rotation&) const = default;
};

}  // namespace game

#endif  // EVENTBUS_TESTS_WIRE_ROTATION_H_
