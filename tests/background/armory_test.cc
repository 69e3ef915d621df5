// Armory's events: any name, and masks that restrict who hears it.

#include <cstdint>
#include <string>

#include "eventbus/named.h"
#include "tests/bus_test.h"

namespace eventbus {
namespace {

class Armory : public BusTest {
 protected:
  void Add(std::string_view name, std::int64_t mask, const std::string& word) {
    Named(name).Subscribe(bus, {.on = Mask{mask}}, Says(word)).Detach();
  }
};

TEST_F(Armory, AnEventReachesOnlyListenersOfItsName) {
  for (const char* name : {"next_lap", "Next_Lap", "next lap", "nächste Runde", ""}) {
    Named(name).Subscribe(bus, Says(std::string("<") + name + ">")).Detach();
  }
  for (const char* name : {"next_lap", "nächste Runde", "", "unheard"}) Named(name).Send(bus);
  EXPECT_EQ(Heard(), "<next_lap> <nächste Runde> <>");
}

TEST_F(Armory, ListenersAreNotifiedImmediately) {
  Add("next_lap", -1, "ui");
  Named("next_lap").Send(bus);
  Note("returned");
  EXPECT_EQ(Heard(), "ui returned");
}

TEST_F(Armory, AMaskedEventNotifiesAllWithExactlyThatMask) {
  Add("abc", 42, "first");
  Add("abc", 43, "other-mask");
  Add("xyz", 42, "other-name");
  Add("abc", 42, "second");
  Named("abc").Send(bus, Mask{42});
  Named("abc").Send(bus, Mask{44});
  EXPECT_EQ(Heard(), "first second");
}

TEST_F(Armory, AnEventIsGlobalByDefaultOrWithMaskMinusOne) {
  Add("xyz", 42, "42");
  Add("xyz", -1, "-1");
  Add("xyz", 7, "7");
  Named("xyz").Send(bus);
  EXPECT_EQ(Heard(), "42 -1 7");
  Named("xyz").Send(bus, Mask{-1});
  EXPECT_EQ(Heard(), "42 -1 7");
}

TEST_F(Armory, AListenerWithMaskMinusOneHearsOnlyGlobalEvents) {
  Add("abc", -1, "global");
  Named("abc").Send(bus, Mask{42});
  EXPECT_EQ(Heard(), "");
  Named("abc").Send(bus);
  EXPECT_EQ(Heard(), "global");
}

TEST_F(Armory, AMaskIsAnySignedNumber) {
  const std::int64_t masks[] = {0, -2, 2, INT64_MIN, INT64_MAX};
  for (const std::int64_t mask : masks) Add("abc", mask, std::to_string(mask));
  for (const std::int64_t mask : masks) {
    Named("abc").Send(bus, Mask{mask});
    EXPECT_EQ(Heard(), std::to_string(mask));
  }
}

// The nodes On Event, Send Event to Object and Send Global Event.
TEST_F(Armory, AnObjectHearsGlobalEventsAndThoseSentToItsUid) {
  const Entity car = bus.CreateEntity();
  bus.SetKey(car, Mask{1});
  auto on_event = Named("honk").Subscribe(bus, {.on = car}, Says("car"));
  Add("honk", 2, "truck");
  Named("honk").Send(bus, Mask{1});
  EXPECT_EQ(Heard(), "car");
  Named("honk").Send(bus);
  EXPECT_EQ(Heard(), "car truck");
}

}  // namespace
}  // namespace eventbus
