// Named events: their names, their arguments, and the routes that they take.

#include "eventbus/named.h"

#include <cstdint>
#include <limits>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "eventbus/hold.h"
#include "tests/bus_test.h"
#include "tests/core/events.eventbus.h"

namespace eventbus {
namespace {

constexpr Named kHeal("heal");

class Names : public BusTest {
 protected:
  using BusTest::BusTest;

  auto NotesHealing() {
    return [this](int amount, std::string_view why) {
      Note(amount);
      Note(std::string(why));
    };
  }
};

TEST_F(Names, AListenerTakesTheArguments) {
  const int alice = 0;
  std::string log;
  const Named heal("heal");
  auto healing = heal.Subscribe(bus, {.on = &alice}, [&](int amount, std::string_view why) {
    log = std::to_string(amount) + " from a " + std::string(why);
  });
  heal.Send(bus, &alice, {25, "potion"});
  EXPECT_EQ(log, "25 from a potion");
}

TEST_F(Names, EveryKindOfArgumentArrives) {
  enum class Side : std::uint8_t { kLeft, kRight };
  const Entity knight = bus.CreateEntity();
  auto all = kHeal.Subscribe(bus, [&](bool flag, std::int8_t small, std::uint64_t big, float whole,
                                      double real, const std::string& text, Entity who, Side side) {
    EXPECT_EQ(std::tuple(flag, small, big, whole, real, who, side),
              std::tuple(true, -128, UINT64_MAX, 3.0F, 0.5, knight, Side::kRight));
    Note(text);
  });
  kHeal.Send(bus, {true, -128, UINT64_MAX, 3, 0.5F, std::string("text"), knight, Side::kRight});
  EXPECT_EQ(Heard(), "text");
}

TEST(Values, FitOnlyWhatHoldsThem) {
  static_assert(Value(255).Fits<std::uint8_t>() && !Value(256).Fits<std::uint8_t>());
  static_assert(!Value(-1).Fits<std::uint64_t>() && !Value(UINT64_MAX).Fits<std::int64_t>());
  static_assert(Value(1).Fits<float>() && !Value(1.0).Fits<int>());
  static_assert(!Value(1).Fits<bool>() && !Value(true).Fits<int>() && !Value("1").Fits<bool>());
  static_assert(!std::is_constructible_v<Value, int*>);
  EXPECT_FALSE(Value(1e39).Fits<float>());
  EXPECT_TRUE(Value(3.4028235e38).Fits<float>());
  EXPECT_TRUE(Value(std::numeric_limits<double>::infinity()).Fits<float>());
  EXPECT_EQ(Value(static_cast<const char*>(nullptr)).As<std::string>(), "");
}

TEST_F(Names, AListenerThatDoesNotFitIsSkippedWithOneError) {
  auto picky = kHeal.Subscribe(bus, {.once = true}, [&](std::uint8_t n, bool) { Note(n); });
  auto easy = kHeal.Subscribe(bus, Says("easy"));
  kHeal.Send(bus, {300, true});
  ExpectOneError(
      R"("heal" was sent with (integer 300, bool), so a listener that takes (uint8, bool))");
  kHeal.Send(bus, {3});
  ExpectOneError("(integer 3)");
  kHeal.Send(bus, {3, true, "more"});
  ExpectOneError("(integer 3, bool, string)");
  EXPECT_EQ(Heard(), "easy easy easy");

  kHeal.Send(bus, {3, true});
  kHeal.Send(bus, {4, true});
  EXPECT_EQ(Heard(), "3 easy easy");  // It had kept its `once`.
}

struct Patient {
  void Heal(int amount) noexcept { health += amount; }
  void Look(BasicContext& context) const { EXPECT_EQ(context.key<const Patient*>(), this); }
  int health = 0;
};

void ExpectFive(int amount) { EXPECT_EQ(amount, 5); }

TEST_F(Names, AnyCallableListensWithOrWithoutAContext) {
  Patient alice;
  Subscriptions all;
  all.Add(kHeal.Subscribe<&Patient::Heal>(bus, alice));
  all.Add(kHeal.Subscribe<&Patient::Look>(bus, {.on = &alice}, &alice));
  all.Add(kHeal.Subscribe(bus, ExpectFive));
  all.Add(kHeal.Subscribe(bus, [&, n = std::make_unique<int>(1)]() mutable { Note(++*n); }));
  all.Add(kHeal.Subscribe(bus, [&](int n, auto& context) { Note(context.target() ? n : 0); }));
  all.Add(kHeal.Subscribe(
      bus, [&](Arguments list, Context<Named>&) { Note(*list.back().As<int>() + 1); }));
  kHeal.Send(bus, &alice, std::vector<Value>{5});
  EXPECT_EQ(Heard(), "2 5 6");
  EXPECT_EQ(alice.health, 5);

  EXPECT_EQ(Named("other").UnsubscribeOwner(bus, &alice), 0U);
  EXPECT_EQ(kHeal.UnsubscribeOwner(bus, &alice), 2U);
  EXPECT_EQ(kHeal.UnsubscribeAll(bus), 4U);
  EXPECT_FALSE(kHeal.Subscribe(bus, static_cast<void (*)()>(nullptr)).active());
  ExpectOneError("a listener of heal is null");
}

TEST_F(Names, EntitiesHearInOrderAndDeadOnesRefuse) {
  const Entity knight = bus.CreateEntity();
  auto low = kHeal.Subscribe(bus, {.on = knight, .priority = kLow}, Says("knight"));
  auto anywhere = kHeal.Subscribe(bus, Says("anywhere"));
  kHeal.Send(bus, knight);
  kHeal.Send(bus, knight);
  kHeal.Send(bus, bus.CreateEntity());
  EXPECT_EQ(Heard(), "anywhere knight anywhere knight anywhere");
  bus.Destroy(knight);
  EXPECT_TRUE(kHeal.Send(bus, knight).refused());
  EXPECT_FALSE(kHeal.Post(bus, knight));
  EXPECT_FALSE(kHeal.Post(bus, Entity{}));
  EXPECT_EQ(Heard(), "");
}

TEST_F(Names, AreEqualByTheirText) {
  EXPECT_TRUE(kHeal == Named(std::string("heal")));
  EXPECT_FALSE(kHeal == Named("heat"));
}

TEST_F(Names, AreASpaceApartFromTheSchemas) {
  Listen<test::Ping>("typed");
  auto named = Named("test.Ping").Subscribe(bus, Says("named"));
  Named("test.Ping").Send(bus);
  test::Ping::Send(bus);
  EXPECT_EQ(Heard(), "named typed");
}

TEST_F(Names, EveryBitAndTheLengthOfANameCount) {
  std::set<std::uint64_t> ids;
  std::set<std::uint64_t> layouts;
  std::size_t count = 0;
  const auto add = [&](const std::string& text) {
    const detail::HashedName name(text);
    EXPECT_EQ(name.text(), text);
    ids.insert(name.channel().id);
    layouts.insert(name.channel().layout);
    ++count;
  };
  for (std::size_t size = 0; size < 70; ++size) {
    add(std::string(size, '\0'));
    for (std::size_t bit = 0; bit < 8 * size; ++bit) {
      add(std::string(size, '\0').replace(bit / 8, 1, 1, static_cast<char>(1 << bit % 8)));
    }
  }
  EXPECT_EQ(ids.size(), count);
  EXPECT_EQ(layouts.size(), count);
}

TEST_F(Names, ANameOwnsItsText) {
  std::vector<Named> names;
  for (const std::size_t size : {0, 64, 65, 5000}) names.emplace_back(std::string(size, 'x'));
  names.push_back(kHeal);
  std::swap(names.front(), names[3]);
  for (const Named& name : names) {
    name.Subscribe(bus, Says(std::to_string(name.name().size()))).Detach();
  }
  for (const Named& name : names) Named(std::string(name.name())).Send(bus);
  EXPECT_EQ(Heard(), "5000 64 65 0 4");
}

TEST_F(Names, AnEventThatWaitsOwnsItsStrings) {
  auto healing = kHeal.Subscribe(bus, NotesHealing());
  for (const std::size_t size : {5, 5000}) {
    std::string why(size, 'a');
    const std::string expected = "1 " + why + " 2 " + why;
    {
      const Hold hold(bus);
      Named(std::string("heal")).Send(bus, {1, why});
      Named(std::string("heal")).Post(bus, Mask{3}, {2, why});
      why.assign(size, 'b');
      EXPECT_EQ(Heard(), "");
    }
    bus.Flush();
    EXPECT_EQ(Heard(), expected);
  }
}

TEST_F(Names, PostsKeepTheirOrderAmongTypedEvents) {
  auto healing = kHeal.Subscribe(bus, Says("heal"));
  Listen<test::Ping>("ping");
  kHeal.Post(bus);
  test::Ping::Post(bus);
  kHeal.Post(bus, bus.CreateEntity());
  EXPECT_EQ(bus.Flush(), 3U);
  EXPECT_EQ(Heard(), "heal ping heal");
}

TEST_F(Names, APosterPostsFromAnotherThread) {
  const Entity knight = bus.CreateEntity();
  auto healing = kHeal.Subscribe(bus, {.on = knight}, NotesHealing());
  std::thread([knight, poster = bus.MakePoster()]() mutable {
    EXPECT_TRUE(kHeal.Post(poster, knight, {1, std::string("herb")}));
    EXPECT_TRUE(kHeal.Post(poster, Mask{9}, {2, "unheard"}));
    EXPECT_TRUE(kHeal.Post(poster, {3, "rain"}));
    EXPECT_FALSE(kHeal.Post(poster, Entity{}));
  }).join();
  bus.Flush();
  EXPECT_EQ(Heard(), "1 herb 3 rain");

  Poster orphan = Bus().MakePoster();
  EXPECT_FALSE(kHeal.Post(orphan));
}

class NamesAtTheLimits : public Names {
 protected:
  NamesAtTheLimits() : Names({.max_depth = 8, .max_queued_bytes = 1 << 20}) {}
};

TEST_F(NamesAtTheLimits, ALoopIsReportedByName) {
  auto echo = kHeal.Subscribe(bus, [&] { kHeal.Send(bus); });
  kHeal.Send(bus);
  ExpectOneError("heal -> heal is a loop");
}

TEST_F(NamesAtTheLimits, StringsCountTowardsTheQueue) {
  EXPECT_FALSE(kHeal.Post(bus, {std::string(2 << 20, 'x')}));
  ExpectOneError("max_queued_bytes (1048576), so heal is refused");
  EXPECT_TRUE(kHeal.Post(bus, {"short"}));
}

}  // namespace
}  // namespace eventbus
