// What Encode and Decode promise beyond agreeing with libprotobuf.

#include <string>
#include <utility>

#include "absl/strings/escaping.h"
#include "eventbus/wire.h"
#include "tests/bus_test.h"
#include "tests/wire/fields.eventbus.h"

namespace eventbus {
namespace {

using ours::Hit;
using testing::HasSubstr;

std::string Hex(const std::string& bytes) { return absl::BytesToHexString(bytes); }

std::string Bytes(std::string_view hex) {
  std::string bytes;
  for (std::size_t i = 0; i < hex.size(); i += 2) {
    bytes += static_cast<char>(std::stoi(std::string(hex.substr(i, 2)), nullptr, 16));
  }
  return bytes;
}

template <class T>
std::string FaultIn(std::string_view bytes) {
  return std::string(Decode<T>(bytes).status().message());
}

ours::Tree Chain(int nesting) {
  ours::Tree tree{.value = 1};
  for (int i = 0; i < nesting; ++i) tree = ours::Tree{.next = std::move(tree)};
  return tree;
}

using Codec = BusTest;

TEST_F(Codec, AnEventSurvivesTheRoundTrip) {
  const std::string bytes = eventbus::Encode(Hit({.amount = 150}));
  const absl::StatusOr<Hit> hit = eventbus::Decode<Hit>(bytes);
  ASSERT_TRUE(hit.ok());
  EXPECT_EQ(hit->amount(), 150);
  EXPECT_EQ(Hex(bytes), "089601");
  EXPECT_EQ(Encode(Hit::Fields{.amount = 150}), bytes);
}

TEST_F(Codec, ZerosAreLeftOutUnlessTheyWereSet) {
  EXPECT_EQ(Encode(ours::Everything()), "");
  EXPECT_EQ(Hex(Encode(ours::Everything({.maybe_number = 0}))), "1800");
  EXPECT_EQ(Hex(Encode(ours::Scalars{.f32 = -0.0F})), "1500000080");
}

TEST_F(Codec, AppendingStaysInsideABufferThatIsJustLargeEnough) {
  for (const std::size_t length : {1, 120, 130, 500, 520, 20'000}) {
    const ours::Everything event({.scalars = {.text = std::string(length, 'x')}, .tree = Chain(3)});
    const std::string expected = "head" + Encode(event);
    std::string buffer;
    buffer.reserve(expected.size());
    buffer += "head";
    const std::size_t capacity = buffer.capacity();
    EncodeTo(event, buffer);
    EXPECT_EQ(buffer, expected);
    EXPECT_EQ(buffer.capacity(), capacity);
  }
}

TEST_F(Codec, ABaseIsAnOrdinaryField) {
  const std::string bytes = Encode(ours::CriticalHit({.factor = 2, .hit = {.amount = 7}}));
  EXPECT_EQ(Hex(bytes), "0d0000004012020807");
  EXPECT_EQ(Decode<ours::CriticalHit>(bytes)->amount(), 7);
}

TEST_F(Codec, ACollectorIsWrittenAsItWasAsked) {
  ours::Price price({.coins = -3, .weight = 0.5});
  price.coins().Add(10);
  const absl::StatusOr<ours::Price> copy = Decode<ours::Price>(Encode(price));
  EXPECT_EQ(copy->coins().result(), -3);
  EXPECT_EQ(copy->weight().result(), 0.5);
}

TEST_F(Codec, AGameTypesZeroIsNotReplacedByItsConstructor) {
  constexpr game::Rotation kHalfTurn{.x = 1, .w = 0};
  const ours::Pose pose{.body = {0, 0}, .bones = {kHalfTurn}, .head = kHalfTurn};
  EXPECT_EQ(*Decode<ours::Pose>(Encode(pose)), pose);
  const std::string split = Bytes("1a050d0000803f1a051500000040");
  EXPECT_EQ(Decode<ours::Pose>(split)->head, (game::Rotation{1, 2}));
}

TEST_F(Codec, AModelIsSavedAndLoadedAsItsFields) {
  auto& party = bus.Add<ours::Party>(bus.CreateEntity());
  party.leader().set_health(1);
  party.members().Add("a", {.health = 2});
  party.reserves().Add({.health = 3});
  const std::string bytes = Encode(party.Snapshot());
  EXPECT_EQ(Hex(bytes), "0a02080112070a0161120208021a020803");
  auto& loaded = bus.Add<ours::Party>(bus.CreateEntity(), *Decode<ours::Party::Fields>(bytes));
  EXPECT_EQ(loaded.members().Find("a")->health(), 2);
  EXPECT_EQ(Encode(loaded.Snapshot()), bytes);
}

TEST_F(Codec, OlderAndNewerSchemasReadEachOther) {
  const ours::NewerHit newer({.amount = 9, .details = {.text = "x"}, .path = {1, 2}, .time = 5});
  EXPECT_EQ(Decode<Hit>(Encode(newer))->amount(), 9);
  const absl::StatusOr<ours::NewerHit> older = Decode<ours::NewerHit>(Encode(Hit({.amount = -4})));
  EXPECT_EQ(older->amount(), -4);
  EXPECT_THAT(older->path(), testing::IsEmpty());
}

TEST_F(Codec, AnUnknownEnumNumberIsKept) {
  const ours::Scalars scalars{.colour = ours::Colour{77}};
  EXPECT_EQ(*Decode<ours::Scalars>(Encode(scalars)), scalars);
}

TEST_F(Codec, AFaultIsNamed) {
  EXPECT_EQ(FaultIn<ours::Scalars>(Bytes("7201ff")),
            "cannot decode reference.Scalars: the field \"text\" is not UTF-8");
  EXPECT_THAT(FaultIn<ours::Scalars>(Bytes("720561")), HasSubstr("cut short"));
  EXPECT_THAT(FaultIn<ours::Range>(Bytes("0801")), HasSubstr("\"high\" is required"));
}

TEST_F(Codec, NestingIsLimited) {
  EXPECT_TRUE(Decode<ours::Tree>(*Encode(bus, Chain(kMaxNesting))).ok());
  EXPECT_THAT(FaultIn<ours::Tree>(Encode(Chain(kMaxNesting + 1))), HasSubstr("more than 100 deep"));
  EXPECT_FALSE(Encode(bus, Chain(kMaxNesting + 1)).ok());
  EXPECT_FALSE(Decode<ours::Tree>(std::string(1'000'000, '\x23')).ok());  // Groups in groups.
}

TEST_F(Codec, AnEntityTravelsAsItsNetId) {
  const Entity dead = bus.EntityFor(NetId{5});
  bus.Destroy(dead);
  const Hit hit({.attacker = bus.EntityFor(NetId{0}), .witnesses = {dead, Entity{}}});
  const std::string bytes = *Encode(bus, hit);
  EXPECT_EQ(Hex(bytes), "120208001a001a00");

  Bus other;
  other.CreateEntity();
  EXPECT_TRUE(absl::IsNotFound(Decode<Hit>(other, bytes).status()));
  EXPECT_FALSE(other.FindEntity(NetId{0}));
  const Entity twin = other.EntityFor(NetId{0});
  EXPECT_EQ(Decode<Hit>(other, bytes)->attacker(), twin);
  EXPECT_THAT(FaultIn<Hit>(bytes), HasSubstr("needs the bus"));
}

TEST_F(Codec, WhatCannotTravelIsAnErrorAndLeavesTheBufferAlone) {
  std::string buffer = "head";
  EXPECT_THAT(EncodeTo(bus, Hit({.attacker = bus.CreateEntity()}), buffer).ToString(),
              HasSubstr("\"attacker\" holds an entity that has no NetId"));
  EXPECT_THAT(EncodeTo(bus, ours::Scalars{.text = std::string(900, '\xff')}, buffer).ToString(),
              HasSubstr("\"text\" is not UTF-8"));
  EXPECT_EQ(buffer, "head");
}

TEST_F(Codec, AnEntityIsNeverDroppedForWantOfABus) {
  const Hit hit({.attacker = bus.EntityFor(NetId{1})});
  EXPECT_DEATH_IF_SUPPORTED(Encode(hit), "Encode needs the bus");
}

}  // namespace
}  // namespace eventbus
