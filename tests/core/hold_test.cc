// Holding notifications back: rule H1.

#include "eventbus/hold.h"

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

#include "tests/bus_test.h"
#include "tests/core/events.eventbus.h"

namespace eventbus {
namespace {

using namespace ::test;  // NOLINT(google-build-using-namespace)

class Holding : public BusTest {
 protected:
  void NoteNumbers(const SubscribeOptions& options = {}) {
    On<Ping>(options, [this](const Ping& ping) { Note(ping.n()); });
  }

  Entity parent = bus.CreateEntity();
  Entity child = bus.CreateEntity(parent);
};

TEST_F(Holding, NotificationsWaitForTheOutermostHoldInOrderAndUnmerged) {
  NoteNumbers();
  On<Say>({}, [&](const Say& say) { Note(say.text()); });
  Ping::Send(bus, {.n = 0});
  {
    const Hold outer(bus);
    Ping::Send(bus, {.n = 1});
    {
      const Hold inner(bus);
      Say::Send(bus, GameId{1}, {.text = "a text that is too long to be inline"});
      Ping::Send(bus, child, {.n = 1});
    }
    EXPECT_EQ(Heard(), "0");
  }
  Ping::Send(bus, {.n = 2});
  EXPECT_EQ(Heard(), "1 a text that is too long to be inline 1 2");
}

TEST_F(Holding, TriggersAndCollectorsAreNeverHeld) {
  On<Order>({}, [](const Order&, auto& context) { context.Consume(); });
  On<Price>({}, [](Price& price) { price.amount().Add(1); });
  const Hold hold(bus);
  EXPECT_TRUE(Order::Send(bus).consumed());
  EXPECT_EQ(Price::Send(bus, child).amount().result(), 1);
}

TEST_F(Holding, ImmediateListenersHearAtOnceInAPassWhoseStopsAreItsOwn) {
  Listen<Alarm>("child", {.on = child});
  On<Alarm>({.on = child, .immediate = true}, [&](const Alarm&, auto& context) {
    Note("now");
    context.StopPropagation();
  });
  Listen<Alarm>("parent-now", {.on = parent, .immediate = true});
  Listen<Alarm>("parent", {.on = parent});
  {
    const Hold hold(bus);
    Alarm::Send(bus, child);
    EXPECT_EQ(Heard(), "now");
  }
  EXPECT_EQ(Heard(), "child parent");
  Alarm::Send(bus, child);
  EXPECT_EQ(Heard(), "child now");
}

TEST_F(Holding, AHeldEventKeepsTheListenersAndAncestorsThatItWasSentTo) {
  const Entity other = bus.CreateEntity();
  Listen<Alarm>("parent", {.on = parent});
  Listen<Alarm>("other", {.on = other});
  Listen<Hit>("base", {.on = parent});
  auto gone = Alarm::Subscribe(bus, Says("gone"));
  {
    const Hold hold(bus);
    Alarm::Send(bus, child);
    Burn::Send(bus, child);
    bus.SetParent(child, other);
    Listen<Alarm>("late", {.on = parent, .priority = kHigh});
    gone.Unsubscribe();
  }
  EXPECT_EQ(Heard(), "parent base");
}

TEST_F(Holding, AHeldEventReachesBusWideListenersIfItsTargetDies) {
  Listen<Ping>("own", {.on = child});
  Listen<Ping>("system");
  {
    const Hold hold(bus);
    Ping::Send(bus, child);
    bus.Destroy(child);
    Listen<Ping>("successor", {.on = bus.CreateEntity()});
  }
  EXPECT_EQ(Heard(), "system");
}

TEST_F(Holding, AHoldInsideAListenerEndsThereUnlessOlderEventsWait) {
  NoteNumbers();
  On<Pong>({}, [&] {
    {
      const Hold hold(bus);
      Ping::Send(bus, {.n = 2});
    }
    Note("pong");
  });
  Pong::Send(bus);
  EXPECT_EQ(Heard(), "2 pong");
  {
    const Hold hold(bus);
    Pong::Send(bus);
    Ping::Send(bus, {.n = 1});
  }
  EXPECT_EQ(Heard(), "pong 1 2");
}

TEST_F(Holding, ALoopThroughHoldsEndsWithOneError) {
  Bus limited(Collecting({.max_cascade = 100}));
  int calls = 0;
  const auto loop = Ping::Subscribe(limited, [&] {
    ++calls;
    const Hold hold(limited);
    Ping::Send(limited);
  });
  Ping::Send(limited);
  EXPECT_EQ(calls, 102);
  ExpectOneError("max_cascade (100)");
}

TEST_F(Holding, FlushInsideAHoldIsAnErrorAndDoesNothing) {
  Ping::Post(bus);
  const Hold hold(bus);
  EXPECT_EQ(bus.Flush(), 0U);
  ExpectOneError("Flush was called inside a Hold");
  EXPECT_EQ(bus.pending(), 1U);
}

TEST_F(Holding, AHoldMayOutliveItsBus) {
  auto brief = std::make_unique<Bus>();
  Say::Subscribe(*brief, Says("heard")).Detach();
  {
    const Hold hold(*brief);
    Say::Send(*brief, {.text = std::string(50, 'x')});
    brief.reset();
  }
  EXPECT_EQ(Heard(), "");
}

#if defined(__cpp_exceptions)
TEST_F(Holding, AListenersExceptionPassesOnAndTheRestWaitForFlush) {
  On<Pong>({}, [] { throw std::runtime_error("from a listener"); });
  NoteNumbers();
  const auto step = [&] {
    const Hold hold(bus);
    Ping::Send(bus, {.n = 1});
    Pong::Send(bus);
    Ping::Send(bus, {.n = 2});
  };
  Ping::Post(bus, {.n = 3});
  EXPECT_THROW(step(), std::runtime_error);
  EXPECT_EQ(Heard(), "1");
  EXPECT_EQ(bus.Flush(), 1U);
  EXPECT_EQ(Heard(), "2 3");
}

TEST_F(Holding, NothingIsDeliveredDuringUnwinding) {
  NoteNumbers();
  const auto step = [&] {
    const Hold hold(bus);
    Ping::Send(bus, {.n = 1});
    throw std::runtime_error("from the game");
  };
  EXPECT_THROW(step(), std::runtime_error);
  EXPECT_EQ(Heard(), "");
  bus.Flush();
  EXPECT_EQ(Heard(), "1");
}
#endif

}  // namespace
}  // namespace eventbus
