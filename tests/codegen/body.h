// A type of the game's own, for schemas/physics.proto. It has no operator==.
#ifndef EVENTBUS_TESTS_CODEGEN_BODY_H_
#define EVENTBUS_TESTS_CODEGEN_BODY_H_

#include "glm/vec3.hpp"

namespace physics {

struct Body {
  enum Motion { kStill, kMoving };

  void* user_data = nullptr;
  float mass = 1;
  glm::vec3 position{};
  Motion motion = kStill;
};

}  // namespace physics

#endif  // EVENTBUS_TESTS_CODEGEN_BODY_H_
