// The queue and its limits: rule D9.

#include <cstddef>
#include <memory>
#include <optional>
#include <string>

#include "eventbus/hold.h"
#include "tests/bus_test.h"
#include "tests/core/events.eventbus.h"

namespace eventbus {
namespace {

using namespace ::test;  // NOLINT(google-build-using-namespace)

using Queue = BusTest;

TEST_F(Queue, FlushDeliversInPostingOrderAcrossTypes) {
  std::vector<std::string> heard;
  On<Ping>({}, [&](const Ping& ping) { heard.push_back(std::to_string(ping.n())); });
  On<Say>({}, [&](const Say& say) { heard.push_back(say.text()); });
  const Entity entity = bus.CreateEntity();
  std::vector<std::string> posted;
  for (int i = 0; i < 3000; ++i) {
    if (i % 7 < 3) {
      posted.push_back(std::to_string(i));
      ASSERT_TRUE(i % 2 == 0 ? Ping::Post(bus, {.n = i}) : Ping::Post(bus, GameId{1}, {.n = i}));
    } else {
      posted.emplace_back(i % 50, 'x');
      ASSERT_TRUE(Say::Post(bus, entity, {.text = posted.back()}));
    }
  }
  EXPECT_EQ(bus.pending(), 3000U);
  EXPECT_THAT(heard, testing::IsEmpty());
  EXPECT_EQ(bus.Flush(), 3000U);
  EXPECT_EQ(heard, posted);
  EXPECT_EQ(bus.Flush(), 0U);
}

TEST_F(Queue, AnEventPostedDuringAFlushWaitsForTheNext) {
  On<Ping>({}, [&] { Ping::Post(bus); });
  Ping::Post(bus);
  for (int frame = 0; frame < 1000; ++frame) {
    ASSERT_EQ(bus.Flush(), 1U);
    ASSERT_EQ(bus.pending(), 1U);
  }
}

TEST_F(Queue, APostedEventCountsAsSentWhenFlushReachesIt) {
  Ping::Post(bus);
  Pong::Post(bus);
  On<Ping>({}, [&] { Listen<Pong>("late"); });
  bus.Flush();
  EXPECT_EQ(Heard(), "late");
}

TEST_F(Queue, EachEventOfABurstIsASendOfItsOwn) {
  const auto token = std::make_shared<int>();
  std::optional<Hold> hold;
  On<Order>({.once = true}, [token] {});
  On<Order>({}, [&](const Order& order, auto& context) {
    EXPECT_EQ(token.use_count(), order.n() == 0 ? 2 : 1);
    if (order.n() == 1) context.Consume();
    if (order.n() == 3) Listen<Order>("new", {.priority = kHigh});
  });
  On<Order>({}, [&](const Order& order) { Note(order.n()); });
  On<Ping>({}, [&](const Ping& ping) { ping.n() == 1 ? void(hold.emplace(bus)) : Note(ping.n()); });
  Ping::Send(bus, {.n = 9});
  for (int n = 0; n < 5; ++n) Order::Post(bus, {.n = n});
  for (int n = 0; n < 3; ++n) Ping::Post(bus, {.n = n});
  bus.Flush();
  EXPECT_EQ(Heard(), "9 0 2 3 new 4 0");
  hold.reset();
  EXPECT_EQ(Heard(), "2");
}

TEST_F(Queue, DestroyLaterTakesItsTurn) {
  const Entity entity = bus.CreateEntity();
  On<Ping>({.on = entity}, [&](const Ping& ping) { Note(ping.n()); });
  Listen<Ping>("system");
  Ping::Post(bus, entity, {.n = 1});
  EXPECT_TRUE(bus.DestroyLater(entity));
  Ping::Post(bus, entity, {.n = 2});
  EXPECT_EQ(bus.Flush(), 3U);
  EXPECT_EQ(Heard(), "1 system system");
}

TEST_F(Queue, FlushInsideAListenerIsAnErrorAndDoesNothing) {
  On<Ping>({}, [&] { EXPECT_EQ(bus.Flush(), 0U); });
  Pong::Post(bus);
  Ping::Send(bus);
  ExpectOneError("Flush was called inside a listener");
  EXPECT_EQ(bus.pending(), 1U);
}

TEST_F(Queue, ClearQueueDropsWhatIsQueuedEvenDuringAFlush) {
  Poster poster = bus.MakePoster();
  On<Say>({}, [&](const Say& say) {
    bus.ClearQueue();
    EXPECT_EQ(bus.pending(), 0U);
    Ping::Post(bus);
    Note(say.text());
  });
  Listen<Ping>("ping");
  const std::string first(30, 'a');
  Say::Post(bus, {.text = first});
  for (int i = 0; i < 500; ++i) Say::Post(bus, {.text = std::string(30, 'b')});
  Say::Post(poster);
  EXPECT_EQ(bus.Flush(), 1U);
  EXPECT_EQ(bus.pending(), 1U);
  EXPECT_EQ(bus.Flush(), 1U);
  EXPECT_EQ(Heard(), first + " ping");

  Ping::Post(bus);
  Ping::Post(poster);
  bus.ClearQueue();
  EXPECT_EQ(bus.Flush(), 0U);
}

struct alignas(64) Bulky {
  static constexpr EventTraits kTraits{.id = IdOf("Bulky"), .layout = 1};
  static const EventType kType;
  char bytes[20'000];
};
const EventType Bulky::kType = detail::BuiltInType<Bulky>("Bulky");

TEST_F(Queue, KeepsEventsThatAreLargeAndOverAligned) {
  On<Bulky>({}, [&](const Bulky& bulky) {
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(&bulky) % 64, 0U);
    Note(bulky.bytes[19'999]);
  });
  for (char i = 0; i < 3; ++i) {
    Bulky bulky{};
    bulky.bytes[19'999] = i;
    Ping::Post(bus);
    bus.Post(bulky);
    if (i == 0) bus.Flush();
  }
  bus.Flush();
  EXPECT_EQ(Heard(), "0 1 2");
}

TEST(QueueLimit, AFullQueueRefusesAndReportsOnceEvenIfTheHandlerPosts) {
  int reports = 0;
  Bus* self = nullptr;
  Bus bus({.max_queued_bytes = 1000, .on_error = [&](const Error& error) {
             EXPECT_EQ(error.code(), Error::Code::kQueueFull);
             EXPECT_THAT(error.message(), testing::HasSubstr("max_queued_bytes (1000)"));
             ++reports;
             EXPECT_FALSE(Pong::Post(*self));
           }});
  self = &bus;
  for (int round = 1; round <= 3; ++round) {
    std::size_t accepted = 0;
    for (int i = 0; i < 100; ++i) accepted += Ping::Post(bus) ? 1 : 0;
    EXPECT_EQ(accepted, 25U);
    EXPECT_EQ(reports, round);
    EXPECT_EQ(bus.Flush(), accepted);
  }
}

TEST_F(Queue, TheLimitCountsWhatEventsOwn) {
  Bus small(Collecting({.max_queued_bytes = 10'000}));
  const Say::Fields fields{.text = std::string(4000, 'x')};
  for (int round = 0; round < 2; ++round) {
    EXPECT_TRUE(Say::Post(small, fields) && Say::Post(small, GameId{1}, fields));
    EXPECT_FALSE(Say::Post(small, fields));
    ExpectOneError("test.Say is refused");
    EXPECT_EQ(small.Flush(), 2U);
  }
}

TEST_F(Queue, APostersEventsOutliveItAndADeadTargetCountsAsDyingLater) {
  const Entity dead = bus.CreateEntity();
  bus.Destroy(dead);
  Listen<Ping>("system");
  Listen<Ping>("key", {.on = GameId{3}});
  {
    Poster first = bus.MakePoster();
    Poster poster = std::move(first);
    EXPECT_TRUE(poster.Post(dead, Ping()));
    EXPECT_TRUE(poster.Post(GameId{3}, Ping()));
    EXPECT_FALSE(poster.Post(Entity{}, Ping()));
  }
  EXPECT_EQ(bus.pending(), 2U);
  EXPECT_EQ(bus.Flush(), 2U);
  EXPECT_EQ(Heard(), "system system key");
}

TEST_F(Queue, AFullPosterRefusesAndTheNextFlushReports) {
  Bus small(Collecting({.max_queued_bytes = 100}));
  Poster poster = small.MakePoster();
  EXPECT_TRUE(Ping::Post(poster) && Ping::Post(poster));
  EXPECT_FALSE(Ping::Post(poster) || Ping::Post(poster));
  EXPECT_EQ(small.Flush(), 2U);
  ExpectOneError("a Poster's queue reached max_queued_bytes");
  EXPECT_TRUE(Ping::Post(poster));
}

}  // namespace
}  // namespace eventbus
