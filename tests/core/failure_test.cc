// Exceptions and runaways: rules D11 and D12.

#include <cstdint>
#include <stdexcept>
#include <string>

#include "tests/bus_test.h"
#include "tests/core/events.eventbus.h"

namespace eventbus {
namespace {

using namespace ::test;  // NOLINT(google-build-using-namespace)

#if defined(__cpp_exceptions)
using Exceptions = BusTest;

void Throw() { throw std::runtime_error("from a listener"); }

TEST_F(Exceptions, ReachTheSenderAndLeaveTheBusUsable) {
  const Entity entity = bus.CreateEntity(bus.CreateEntity());
  const auto token = std::make_shared<int>();
  Listen<Alarm>("before", {.on = entity});
  On<Alarm>({.on = entity, .once = true}, [token] { Throw(); });
  Listen<Alarm>("after");
  On<Ping>({}, [&] { Alarm::Send(bus, entity); });
  EXPECT_THROW(Ping::Send(bus), std::runtime_error);
  EXPECT_EQ(token.use_count(), 1);
  Ping::Post(bus);
  EXPECT_EQ(bus.Flush(), 1U);
  EXPECT_EQ(Heard(), "before before after");
}

TEST_F(Exceptions, KeepTheRestOfTheQueueInOrder) {
  On<Say>({}, [&](const Say& say) { say.text().size() > 1 ? Throw() : Note(say.text()); });
  Poster poster = bus.MakePoster();
  for (const char* text : {"a", "long enough to be on the heap", "b"}) Say::Post(bus, {text});
  Say::Post(poster, {"c"});
  EXPECT_THROW(bus.Flush(), std::runtime_error);
  EXPECT_EQ(bus.pending(), 2U);
  EXPECT_EQ(bus.Flush(), 2U);
  EXPECT_EQ(Heard(), "a b c");
}

TEST_F(Exceptions, DoNotStopADestroy) {
  const Entity parent = bus.CreateEntity();
  const Entity child = bus.CreateEntity(parent);
  const auto handle = BeforeDestroy::Subscribe(bus, {.on = child}, Throw);
  EXPECT_THROW(bus.Destroy(parent), std::runtime_error);
  EXPECT_FALSE(bus.IsAlive(parent) || bus.IsAlive(child) || handle.active());
}

TEST(ErrorHandler, MayThrow) {
  Bus bus({.max_depth = 4, .on_error = [](const Error&) { Throw(); }});
  int calls = 0;
  const auto loop = Ping::Subscribe(bus, [&] {
    ++calls;
    Ping::Send(bus);
  });
  EXPECT_THROW(Ping::Send(bus), std::runtime_error);
  EXPECT_THROW(Ping::Send(bus), std::runtime_error);
  EXPECT_EQ(calls, 8);
}
#endif

using Runaways = BusTest;

TEST_F(Runaways, ALoopIsNamedOnceAndEndsEvenIfItBranches) {
  int calls = 0;
  On<Order>({}, [&] {
    Ping::Send(bus);
    EXPECT_TRUE(Pong::Send(bus).refused());
    EXPECT_FALSE(Say::Send(bus).refused());
  });
  On<Ping>({}, [&] {
    ++calls;
    for (int i = 0; i < 3; ++i) Pong::Send(bus);
  });
  On<Pong>({}, [&] {
    ++calls;
    for (int i = 0; i < 3; ++i) Ping::Send(bus);
  });
  Listen<Say>("innocent");
  for (int round = 1; round <= 2; ++round) {
    Order::Send(bus);
    EXPECT_EQ(calls, 511 * round);
    ExpectOneError("max_depth (512): test.Pong -> test.Ping -> test.Pong is a loop");
    EXPECT_EQ(Heard(), "innocent");
  }
}

TEST_F(Runaways, ARefusedQuestionNeverReadsAsApproval) {
  const Entity entity = bus.CreateEntity();
  On<Price>({}, [&](Price&, auto& context) {
    if (Price::Send(bus, entity).consumed()) context.Consume();
  });
  EXPECT_TRUE(Price::Send(bus, entity).consumed());
  ExpectOneError("test.Price -> test.Price");
}

TEST_F(Runaways, ALoopOfADerivedEventIsNamedAsThat) {
  const Entity entity = bus.CreateEntity();
  On<Hit>({.on = entity}, [&] { Burn::Send(bus, entity); });
  Burn::Send(bus, entity);
  ExpectOneError("test.Burn -> test.Burn");
}

#if defined(__GNUC__)
TEST_F(Runaways, ALoopsStackDoesNotGrowWithTheListenersAheadOfIt) {
  const auto stack_behind = [&](int pairs) {
    for (int i = 0; i < pairs; ++i) {
      On<Ping>({}, [] {});
      On<Ping>({}, [](const Ping& /*ping*/) {});
    }
    const auto top = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
    std::uintptr_t bottom = 0;
    On<Ping>({}, [&] {
      bottom = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
      Ping::Send(bus);
    });
    Ping::Send(bus);
    ExpectOneError("is a loop");
    bus.UnsubscribeAll<Ping>();
    return top - bottom;
  };
  EXPECT_LT(stack_behind(15), stack_behind(4) * 3 / 2);
}
#endif

TEST_F(Runaways, AChainThatIsMerelyTooLongIsNamedWhole) {
  Bus shallow(Collecting({.max_depth = 2}));
  const auto a = Ping::Subscribe(shallow, [&] { Pong::Send(shallow); });
  const auto b = Pong::Subscribe(shallow, [&] { EXPECT_TRUE(Say::Send(shallow).refused()); });
  const auto c = Say::Subscribe(shallow, [] { ADD_FAILURE(); });
  Ping::Send(shallow);
  ExpectOneError("test.Ping -> test.Pong -> test.Say, which is refused");
}

TEST_F(Runaways, ABaseIsNotALoopWithTheEventThatIsHeardAsIt) {
  Bus shallow(Collecting({.max_depth = 2}));
  int hits = 0;
  const auto a = Hit::Subscribe(shallow, [&] {
    if (++hits > 1) return;
    Ping::Send(shallow);
    EXPECT_FALSE(Hit::Send(shallow).refused());
  });
  const auto b = Ping::Subscribe(shallow, [&] { EXPECT_TRUE(Hit::Send(shallow).refused()); });
  Burn::Send(shallow);
  EXPECT_EQ(hits, 2);
  ExpectOneError("test.Burn -> test.Ping -> test.Hit, which is refused");
}

TEST(ErrorHandler, WritesToStandardErrorByDefault) {
  Bus bus({});
  const auto listener = Ping::Subscribe(bus, [&] { bus.Flush(); });
  testing::internal::CaptureStderr();
  Ping::Send(bus);
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              testing::StartsWith("eventbus: Flush was called inside a listener"));
}

}  // namespace
}  // namespace eventbus
