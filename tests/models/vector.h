// A type of the game's own, with no == and a member that its schema leaves out.
#ifndef EVENTBUS_TESTS_MODELS_VECTOR_H_
#define EVENTBUS_TESTS_MODELS_VECTOR_H_

namespace game {

struct Vector {
  float x = 0;
  int cached = 0;
};

}  // namespace game

#endif  // EVENTBUS_TESTS_MODELS_VECTOR_H_
