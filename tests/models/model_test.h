// The fixture of the tests of models: a battle at a root, with one character.
#ifndef EVENTBUS_TESTS_MODELS_MODEL_TEST_H_
#define EVENTBUS_TESTS_MODELS_MODEL_TEST_H_

#include <string>
#include <utility>

#include "eventbus/hold.h"
#include "tests/bus_test.h"
#include "tests/models/world.eventbus.h"

namespace eventbus {

using world::Battle;
using world::Character;
using world::Frozen;
using world::Item;
using world::Point;

class ModelTest : public BusTest {
 protected:
  explicit ModelTest(BusOptions options = {}) : BusTest(std::move(options)) {}

  // Notes each change as "previous>value".
  template <class E>
  void Watch(const SubscribeOptions& options = {}) {
    On<E>(options, [this](const E& e) {
      Note(testing::PrintToString(e.previous()) + ">" + testing::PrintToString(e.value()));
    });
  }

  Battle& battle = bus.Add<Battle>(bus.CreateRoot());
  Character& alice = battle.characters().Add("alice", {.health = 100});
};

}  // namespace eventbus

#endif  // EVENTBUS_TESTS_MODELS_MODEL_TEST_H_
