// Must not compile: the game's type has a member of another type than its schema says.
#define EVENTBUS_TESTS_CODEGEN_BODY_H_

#include "glm/vec3.hpp"

namespace physics {

struct Body {
  enum Motion { kStill, kMoving } motion;
  glm::vec3 position;
  double mass;
};

}  // namespace physics

#include "physics.eventbus.cc"  // NOLINT(bugprone-suspicious-include)
