// A tracer's life, its limits and its outputs.

#include <chrono>
#include <cstdint>
#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <random>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "tests/trace/trace_test.h"

namespace eventbus {
namespace {

using namespace ::test;    // NOLINT(google-build-using-namespace)
using namespace ::traced;  // NOLINT(google-build-using-namespace)
using std::chrono::microseconds;

nlohmann::json EventsOf(const Tracer& tracer) {
  std::ostringstream out;
  tracer.WriteJson(out);
  return nlohmann::json::parse(out.str()).at("traceEvents");
}

// As in `outer@0( inner@1( )2 instant@2 )3`.
std::string SlicesOf(const Tracer& tracer) {
  std::string text;
  std::vector<nlohmann::json> open;
  for (const nlohmann::json& event : EventsOf(tracer)) {
    const double time = event.at("ts");
    if (event.at("ph") == "M") continue;
    if (!text.empty()) text += " ";
    if (event.at("ph") == "B") open.push_back(event);
    if (event.at("ph") == "E") {
      for (const char* key : {"name", "cat"}) {  // Viewers pair the two ends by these.
        EXPECT_EQ(event.value(key, ""), open.at(open.size() - 1).value(key, "none"));
      }
      open.pop_back();
      absl::StrAppend(&text, ")", time);
    } else {
      absl::StrAppend(&text, event.value("name", ""), "@", time, event.at("ph") == "B" ? "(" : "");
    }
  }
  return text;
}

class Tracing : public TraceTest {
 protected:
  // A Ping takes 7 microseconds, of which its Pong takes 2.
  void ListenAndTakeTime() {
    At<Ping>("a", {}, [this] {
      now += microseconds(1);
      Pong::Send(bus);
      Say::Send(bus);
    });
    At<Pong>("b", {}, [this] { now += microseconds(2); });
    At<Ping>("c", {}, [this] { now += microseconds(4); });
  }

  template <class E>
  std::string Lineup(const Where& target = kGlobalOnly) {
    std::ostringstream out;
    for (const ListenerInfo& listener : ListenersOf<E>(bus, target)) out << listener << "; ";
    return out.str();
  }
};

TEST_F(Tracing, TimesEachSendAndListener) {
  ListenAndTakeTime();
  Trace();
  Ping::Send(bus);
  EXPECT_EQ(LogOf(*tracer, {}), R"(
test.Ping [7.00 us]
  a:1 [3.00 us]
    test.Pong [2.00 us]
      b:1 [2.00 us]
    test.Say: no listener ran
  c:1 [4.00 us]
)");
}

TEST_F(Tracing, WritesNestedSendsAsNestedSlices) {
  ListenAndTakeTime();
  Trace();
  Ping::Send(bus, GameId{2}, {.n = 1});
  EXPECT_EQ(SlicesOf(*tracer),
            "test.Ping@0( a:1@0( test.Pong@1( b:1@1( )3 )3 test.Say@3 )3 c:1@3( )7 )7");
  EXPECT_EQ(EventsOf(*tracer).back().at("name"), "test.Ping");
  EXPECT_EQ(EventsOf(*tracer)[1].dump(),
            R"({"args":{"fields":"n: 1","origin":"direct","target":"GameId{2}"},)"
            R"("cat":"send","name":"test.Ping","ph":"B","pid":1,"tid":1,"ts":0.0})");
}

TEST_F(Tracing, KeepsTextAsText) {
  Trace();
  const Named odd("é\"\n\xff");
  const auto subscription = odd.Subscribe(bus, [] {}, {"a\nb\xff", 1, "c\rd"});
  Say::Send(bus, {.text = "\"}]\n\xff"});
  odd.Send(bus, {"\\\n"});
  const nlohmann::json events = EventsOf(*tracer);
  EXPECT_EQ(events[1]["args"]["fields"], R"(text: "\"}]\n\377")");
  EXPECT_EQ(events[2]["name"], "\"é\\\"\\n\xef\xbf\xbd\"");
  EXPECT_EQ(events[3]["args"]["file"], "a\nb\xef\xbf\xbd");
  const std::string log = Log();
  EXPECT_EQ(std::ranges::count(log, '\n'), 4);
  EXPECT_EQ(std::ranges::count(log, '\r'), 0);
}

TEST_F(Tracing, CountsAndTimesEachEvent) {
  ListenAndTakeTime();
  At<Order>("again", {}, [this](const Order& order, auto& context) {
    now += microseconds(3);
    order.n() == 0 ? context.Consume() : void(Order::Send(bus));
  });
  Trace({.max_records = 0});
  Ping::Send(bus);
  Ping::Send(bus);
  Ping::Send(bus, Entity{});
  Order::Send(bus, {.n = 1});
  std::ostringstream out;
  tracer->WriteStats(out);
  EXPECT_EQ("\n" + out.str(), R"(
    sends   unheard   refused  consumed     calls     total us      self us   longest us  event
        3         0         1         0         4        14.00        10.00         7.00  test.Ping
        2         0         0         1         2         6.00         6.00         6.00  test.Order
        2         0         0         0         2         4.00         4.00         2.00  test.Pong
        2         2         0         0         0         0.00         0.00         0.00  test.Say
)");
  EXPECT_EQ(Log(), "\n(earlier records dropped: 17)\n");
}

TEST_F(Tracing, KeepsOnlyTheLastRecords) {
  ListenAndTakeTime();
  Trace({.max_records = 4});
  Ping::Send(bus);
  EXPECT_EQ(tracer->dropped(), 2U);
  EXPECT_EQ(SlicesOf(*tracer), "test.Pong@1( b:1@1( )3 )3 test.Say@3 c:1@3( )7");
  EXPECT_EQ(EventsOf(*tracer)[0]["args"]["name"], "eventbus (earlier records dropped: 2)");
  EXPECT_EQ(Log(), R"(
(earlier records dropped: 2)
... test.Pong
  b:1
... test.Say: no listener ran
... c:1, hearing test.Ping
)");
}

TEST_F(Tracing, IsBoundedByDefaultEvenIfNamesAreMadeUp) {
  Trace();
  for (int i = 0; i < 100'005; ++i) Named(std::to_string(i)).Send(bus);
  EXPECT_EQ(tracer->dropped(), 5U);
  const std::vector<EventStats> stats = tracer->Stats();
  EXPECT_EQ(stats.size(), 10'001U);
  EXPECT_EQ(stats.back().event, "other names");
  EXPECT_EQ(stats.back().sends, 90'005U);
}

TEST_F(Tracing, CanBeLimitedToChosenEvents) {
  At<Ping>("outer", {}, [&] { Pong::Send(bus, GameId{1}); });
  At<Pong>("unseen", {}, [&] { Burn::Send(bus); });
  At<Hit>("base");
  Trace({.events = NamesOf<Ping, Hit>()});
  const Tracer other(bus, {.events = {"test.Pong", "heal"}});
  Ping::Send(bus);
  Named("heal").Send(bus);
  Named("harm").Send(bus);
  EXPECT_EQ(Log(), "\ntest.Ping\n  outer:1\n    test.Burn\n      base:1\n");
  EXPECT_EQ(LogOf(other), "\ntest.Pong to GameId{1}\n  unseen:1\n\"heal\": no listener ran\n");
  Burn::Send(bus);  // Again, when the bus knows its way.
  EXPECT_EQ(Log(), "\ntest.Burn\n  base:1\n");
}

TEST_F(Tracing, MayBeginAndEndInsideAListener) {
  At<Ping>("switch", {}, [&](const Ping& ping) {
    if (ping.n() == 1) Trace();
    if (ping.n() == 3) tracer->Detach();
    now += microseconds(1);
    Pong::Send(bus);
  });
  for (int n = 0; n < 5; ++n) Ping::Post(bus, {.n = n});  // One burst.
  bus.Flush();
  EXPECT_EQ(
      SlicesOf(*tracer),
      "test.Pong@1 test.Ping@1( switch:1@1( test.Pong@2 )2 )2 test.Ping@2( switch:1@2( )2 )2");
  EXPECT_THAT(Log(), testing::EndsWith("{ n: 3 }, posted: unfinished\n  switch:1: unfinished\n"));
}

TEST_F(Tracing, MayBeReadClearedOrDestroyedInsideAListener) {
  Trace();
  At<Ping>("read", {}, [&] { Note(Log()); });
  At<Ping>("end", {}, [&] { Note(Log()), tracer.reset(); });
  Listen<Ping>("last");
  Ping::Send(bus);
  EXPECT_EQ(Heard(),
            "\ntest.Ping: unfinished\n  read:1: unfinished\n "
            "\n... end:1, hearing test.Ping: unfinished\n last");
}

TEST_F(Tracing, MayEndBeforeWithOrAfterItsBus) {
  auto brief = std::make_unique<Bus>();
  Bus& ending = *brief;
  Tracer outliving(ending);
  // The bus destroys this tracer, and is used afterwards.
  const auto end = [&ending](const Tracer* owned) {
    delete owned;
    Ping::Send(ending);
  };
  Pong::Subscribe(ending, [own = std::shared_ptr<Tracer>(new Tracer(ending), end)] {}).Detach();
  Say::Send(ending);
  brief.reset();
  outliving.Detach();
  EXPECT_EQ(LogOf(outliving), "\ntest.Say: no listener ran\n");
}

TEST_F(Tracing, LeavesThePlainSendAsItWas) {
  const auto is_plain = [&] {
    Ping::Send(bus);
    Outcome outcome;
    return detail::DispatcherOf(bus).TrySend(Ping(), outcome);
  };
  At<Ping>("a");
  EXPECT_TRUE(is_plain());
  Trace();
  EXPECT_FALSE(is_plain());
  tracer->Detach();
  EXPECT_TRUE(is_plain());
  Trace({.events = NamesOf<Pong>()});
  EXPECT_TRUE(is_plain());
}

TEST_F(Tracing, ListsListenersInTheOrderOfDelivery) {
  const Entity parent = bus.CreateEntity();
  const Entity child = bus.CreateEntity(parent);
  bus.SetKey(child, GameId{1});
  At<Burn>("wide", {.priority = 300});
  At<Burn>("parent", {.on = parent, .priority = 200});
  At<Burn>("child", {.on = child, .with = With<Armor>()});
  At<Hit>("base", {.on = child, .priority = 150});
  At<Burn>("global", {.on = kGlobalOnly});
  Subscription paused = Burn::Subscribe(bus, [] {}, {"last", 1});
  paused.Pause();
  Burn::Send(bus);
  const std::string wide = "wide:1, priority 300; ";
  const std::string above = "parent:1, on entity 1.1, priority 200; ";
  const std::string own =
      "base:1, on entity 2.1, priority 150; child:1, on entity 2.1, filtered out; ";
  const std::string last = "last:1, paused; ";
  EXPECT_EQ(Lineup<Burn>(child), own + above + wide + last);
  EXPECT_EQ(Lineup<Burn>(GameId{1}), own + above + wide + last);
  EXPECT_EQ(Lineup<Burn>(GameId{2}), wide + last);
  EXPECT_EQ(Lineup<Burn>(), wide + above + own + "global:1, global only; " + last);
  EXPECT_EQ(Lineup<Burn>(Entity{}), "");

  At<Ping>("own", {.on = child});
  At<Ping>("parent", {.on = parent});
  At<Ping>("wide", {.priority = 300});
  EXPECT_EQ(Lineup<Ping>(child), wide + "own:1, on entity 2.1; ");
}

// Does random things, also from inside its listeners, and notes all that they see.
class RandomGame {
 public:
  explicit RandomGame(unsigned seed) : random_(seed) {
    for (int i = 0; i < 4; ++i) {
      units_.push_back(&bus.Add<Unit>(bus.CreateEntity(i < 2 ? Entity{} : units_[1]->entity())));
    }
  }

  std::string Play() {
    for (int step = 0; step < 150; ++step) {
      fuel_ = 6;
#ifdef __cpp_exceptions
      try {
        Pick(10) == 0 ? void(bus.Flush()) : Act();
      } catch (const std::runtime_error&) {
        seen_ += "threw ";
      }
#else
      Pick(10) == 0 ? void(bus.Flush()) : Act();
#endif
      seen_ += "| ";
    }
    return seen_;
  }

  Bus bus;
  std::uint64_t calls = 0;

 private:
  unsigned Pick(std::size_t count) { return static_cast<unsigned>(random_() % count); }

  template <class E>
  void Subscribe(Entity entity) {
    const SubscribeOptions options{.on = Pick(2) == 0 ? kAnywhere : entity,
                                   .priority = static_cast<int>(Pick(3)),
                                   .with = Pick(4) == 0 ? With<Armor>() : Filter{},
                                   .once = Pick(5) == 0,
                                   .immediate = Pick(4) == 0};
    handles_.push_back(
        bus.Subscribe<E>(options, [this, number = handles_.size()](const E&, auto& context) {
          ++calls;
          absl::StrAppend(&seen_, number, "@", context.current().index(), " ");
          if constexpr (E::kTraits.bubbles) {
            if (Pick(6) == 0) context.StopPropagation();
          }
          if (--fuel_ > 0) Act();
#ifdef __cpp_exceptions
          if (Pick(20) == 0) throw std::runtime_error("no");
#endif
        }));
  }

  void Act() {
    Unit& unit = *units_[Pick(units_.size())];
    const Entity entity = unit.entity();
    Subscription& handle = handles_[Pick(handles_.size())];
    const std::function<void()> actions[] = {
        [&] { Subscribe<Ping>(entity); },
        [&] { Subscribe<Hit>(entity); },
        [&] { Subscribe<Unit::HealthChanged>(entity); },
        [&] { handle.Unsubscribe(); },
        [&] { Pick(2) == 0 ? handle.Pause() : handle.Resume(); },
        [&] { Pick(2) == 0 ? Ping::Send(bus) : Ping::Send(bus, entity); },
        [&] { Pick(2) == 0 ? Hit::Send(bus, entity) : Burn::Send(bus, entity); },
        [&] { Ping::Post(bus), Ping::Post(bus); },
        [&] { unit.set_health(static_cast<int>(Pick(9))); },
        [&] { unit.set_goal({.x = static_cast<int>(Pick(9))}); },
        [&] { bus.Remove<Armor>(entity) || bus.Add<Armor>(entity).removed(); },
        [&] {
          const Hold hold(bus);
          Act();
          Act();
        }};
    actions[Pick(std::size(actions))]();
  }

  std::mt19937 random_;
  std::vector<Unit*> units_;
  std::vector<Subscription> handles_ = std::vector<Subscription>(1);
  std::string seen_;
  int fuel_ = 0;
};

TEST_F(Tracing, ChangesNothingThatListenersSeeAndMissesNoCall) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    RandomGame game(seed);
    const Tracer watching(game.bus, {.max_records = seed});
    ASSERT_EQ(game.Play(), RandomGame(seed).Play()) << seed;
    std::uint64_t calls = 0;
    for (const EventStats& row : watching.Stats()) calls += row.calls;
    ASSERT_GT(calls, 0U);
    ASSERT_EQ(calls, game.calls) << seed;

    int depth = 0;
    double time = 0;
    for (const nlohmann::json& event : EventsOf(watching)) {
      depth += event.at("ph") == "B" ? 1 : event.at("ph") == "E" ? -1 : 0;
      ASSERT_GE(depth, 0);
      ASSERT_GE(event.at("ts"), time);
      time = event.at("ts");
    }
    ASSERT_EQ(depth, 0);
  }
}

}  // namespace
}  // namespace eventbus
