// How generated structs and event classes behave.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <ostream>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "awkward.eventbus.h"
#include "combat.eventbus.h"
#include "eventbus/modifiers.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "legacy.eventbus.h"
#include "physics.eventbus.h"
#include "tests/codegen/protoc_side.h"
#include "types.eventbus.h"

namespace combat {
inline void PrintTo(const Point& /*point*/, std::ostream* out) { *out << "a point"; }
inline void PrintTo(Element /*element*/, std::ostream* out) { *out << "an element"; }
}  // namespace combat

namespace eventbus {
namespace {

using ::testing::ElementsAre;

const std::string kLong(100, 'x');  // Too long to be stored inside a std::string.

template <class E>
constexpr bool kIsValue =
    std::is_copy_constructible_v<E> && std::is_copy_assignable_v<E> &&
    std::is_nothrow_move_constructible_v<E> && std::is_nothrow_move_assignable_v<E> &&
    !std::is_polymorphic_v<E> && std::is_aggregate_v<typename E::Fields>;

static_assert(kIsValue<combat::DoBurn> && kIsValue<types::Choices> && kIsValue<types::OnGrown>);
static_assert(std::is_trivially_copyable_v<types::Scalars> &&
              std::is_trivially_copyable_v<game::old::GetSpeed> &&
              std::is_trivially_copyable_v<physics::OnMoved>);

template <class E>
concept CanSetAmount = requires(E event) { event.set_amount(1); };
template <class E>
concept CanAddToAmount = requires(E event) { event.amount().Add(1); };

static_assert(!CanSetAmount<combat::DoDamage> && !CanSetAmount<combat::BeforeDamage>);
static_assert(CanAddToAmount<combat::BeforeDamage> && !CanAddToAmount<const combat::BeforeDamage>);

TEST(Generated, AnEventIsBuiltFromItsFields) {
  const Entity knight = Entity::FromBits(7);
  const combat::DoDamage event({.amount = 10, .type = "pierce", .attacker = knight});
  EXPECT_EQ(event.amount(), 10);
  EXPECT_EQ(event.type(), "pierce");
  EXPECT_EQ(event.attacker(), knight);
  EXPECT_EQ(combat::DoDamage({}).amount(), 0);
  EXPECT_EQ(combat::DoBurn({}).seconds(), 0);
}

TEST(Generated, BuildingMovesFromATemporaryAndCopiesOtherwise) {
  combat::DoBurn::Fields fields{.damage = {.type = kLong}};
  const char* const text = fields.damage.type.data();
  EXPECT_EQ(combat::DoBurn(fields).type(), kLong);
  EXPECT_TRUE(combat::DoBurn(std::move(fields)).type().data() == text);
}

TEST(Generated, TraitsFollowTheOptions) {
  EXPECT_EQ(combat::DoDamage::kTraits.id, IdOf("combat.DoDamage"));
  EXPECT_EQ(combat::DoDamage::kTraits.scope, Scope::kAny);
  EXPECT_EQ(combat::BeforeDamage::kTraits.scope, Scope::kTargeted);
  EXPECT_TRUE(combat::BeforeDamage::kTraits.consumable);
  EXPECT_TRUE(combat::OnKilled::kTraits.bubbles);
  EXPECT_EQ(types::OnTick::kTraits.scope, Scope::kGlobal);
  EXPECT_EQ(types::OnSaved::kTraits.route, Route::kToOwner);
  EXPECT_TRUE(types::OnSaved::kTraits.unreliable);
  EXPECT_EQ(game::old::GetSpeed::kTraits.id, IdOf("legacy.GetSpeed"));
}

TEST(Generated, AnOptionalSetToZeroDiffersFromAnUnsetOne) {
  types::Choices choices;
  EXPECT_FALSE(choices.has_count());
  EXPECT_EQ(choices.note(), "");
  choices.set_count(0);
  EXPECT_TRUE(choices.has_count());
  choices.clear_count();
  EXPECT_FALSE(choices.has_count());
  EXPECT_NE(types::Choices::Fields{.count = 0}, types::Choices::Fields{});
}

TEST(Generated, AOneofHoldsOneCaseAndLeavesOptionalsAlone) {
  types::Choices choices({.count = 1, .prize = types::Choices::GoldCase{5}});
  EXPECT_EQ(choices.gold(), 5);
  choices.set_gems(0);
  EXPECT_TRUE(choices.has_gems() && !choices.has_gold() && choices.has_count());
  EXPECT_EQ(choices.gold(), 0);
  choices.clear_gold();
  EXPECT_TRUE(choices.has_gems());

  choices.mutable_item().name = "sword";
  choices.mutable_item().found.seconds = 9;
  EXPECT_EQ(choices.item(), (shared::Item{.name = "sword", .found = {.seconds = 9}}));
  choices.clear_item();
  EXPECT_EQ(choices.prize().index(), 0U);
}

TEST(Generated, ACollectorsMutableFieldsCanBeWritten) {
  combat::BeforeDamage question({.reasons = {"armor"}});
  question.set_element(combat::Element::FIRE);
  question.mutable_reasons().emplace_back("shield");
  EXPECT_EQ(question.element(), combat::Element::FIRE);
  EXPECT_THAT(question.reasons(), ElementsAre("armor", "shield"));
}

TEST(Generated, ChangesThroughABaseShowInTheDerivedEvent) {
  types::GetClearancePrice price({.base = {.percent = 50, .price = {.item = "axe", .coins = 10}}});
  static_cast<shared::GetPrice&>(price).coins().Add(5);
  price.base().percent().Multiply(3);
  EXPECT_EQ(price.item(), "axe");
  EXPECT_EQ(price.coins().result(), 15);
  EXPECT_EQ(price.percent().result(), 100);

  const EventType& type = types::GetClearancePrice::kType;
  ASSERT_EQ(type.base, &types::GetSalePrice::kType);
  ASSERT_EQ(type.base->base, &shared::GetPrice::kType);
  EXPECT_EQ(type.base->to_base(type.to_base(&price)), static_cast<shared::GetPrice*>(&price));
}

TEST(Generated, ARecursiveMessageIsCopiedAndComparedDeeply) {
  const types::Node leaf{.name = "leaf"};
  const types::Forest forest{.groves = {{.forests = {{"north", {.nodes = {leaf}}}}}}};
  const types::Node root{
      .next = leaf, .children = {leaf}, .extra = types::Node::ForestCase{forest}};
  types::Node copy = root;
  EXPECT_EQ(copy, root);
  EXPECT_EQ(copy.forest().groves[0].forests.at("north").nodes[0].name, "leaf");
  EXPECT_EQ(copy.twin(), types::Node{});

  copy.next->name = "changed";
  EXPECT_EQ(root.next->name, "leaf");
  EXPECT_NE(copy, root);

  copy.next->next = leaf;
  copy.next = std::move(copy.next->next);
  EXPECT_EQ(copy, root);
}

TEST(Generated, Proto2FieldsReadAsTheirDefaults) {
  const game::old::OnSpawned event;
  EXPECT_EQ(event.health(), 100);
  EXPECT_EQ(event.name(), "nobody");
  EXPECT_FALSE(event.has_size());
  EXPECT_EQ(event.size(), game::old::Size::SMALL);
  EXPECT_TRUE(std::isinf(event.range()));
  EXPECT_EQ(event.drift(), -0.1);
  EXPECT_EQ(event.lowest(), INT64_MIN);
  EXPECT_EQ(event.highest(), UINT64_MAX);
  EXPECT_TRUE(event.alive());
  EXPECT_EQ(event.motto(), std::string("\"a\0b\"?\?/\377\\", 10));

  game::old::GetSpeed speed;
  speed.speed().Multiply(2);
  EXPECT_EQ(speed.speed().unclamped(), 10);
  EXPECT_EQ(speed.speed().result(), 8);
}

// This file includes neither "eventbus/print.h" nor a `using` for it.
TEST(Generated, GoogleTestPrintsEventsStructsAndEnums) {
  using testing::PrintToString;
  const combat::DoDamage::Fields fields = {.amount = 2, .type = "a\"b"};
  EXPECT_EQ(PrintToString(combat::DoDamage(fields)),
            R"(combat.DoDamage { amount: 2 type: "a\"b" })");
  EXPECT_EQ(PrintToString(fields), PrintToString(combat::DoDamage(fields)));
  EXPECT_EQ(PrintToString(system_::namespace_::class_{.int_ = 1}),
            "system.namespace.class { int: 1 }");
  using system_::namespace_::Level;
  EXPECT_EQ(PrintToString(std::vector{Level::delete_, Level{9}}), "{ delete, 9 }");
  EXPECT_EQ(PrintToString(BeforeDestroy()), "eventbus.BeforeDestroy { }");
}

TEST(Generated, TheGamesOwnPrintToIsPreferred) {
  EXPECT_EQ(testing::PrintToString(std::pair(combat::Point{}, combat::Element::FIRE)),
            "(a point, an element)");
}

TEST(Generated, ACppTypeIsTheGamesOwn) {
  const physics::OnCollided event({.body = {.mass = 3}, .contacts = {glm::vec3(1, 2, 3)}});
  static_assert(std::is_same_v<decltype(event.body()), const physics::Body&>);
  EXPECT_EQ(event.body().mass, 3);
  EXPECT_EQ(event.contacts()[0] * 2.0f, physics::Vec3(2, 4, 6));
}

TEST(Generated, ReservedNamesGainAnUnderscoreInEveryDerivedName) {
  namespace awkward = system_::namespace_;
  awkward::PlaySound sound({.near = 1, .major = 2, .consumed_ = true, .PlaySound_ = true});
  sound.set_new_(4);
  EXPECT_TRUE(sound.has_new_());
  EXPECT_EQ(sound.major(), 2);
  EXPECT_TRUE(sound.consumed_() && !sound.consumed());
  EXPECT_EQ(awkward::class_{.int_ = 1}.int_, 1);
  EXPECT_EQ(awkward::Level::ERROR, awkward::Level::ERROR_);
  EXPECT_EQ(awkward::Level{}, awkward::Level::NULL_);
  EXPECT_EQ(awkward::Post_::kType.name, "system.namespace.Post");
  static_assert(std::is_same_v<awkward::static_::cast, awkward::static_cast_>);
}

TEST(Generated, OneProgramUsesOurClassesAndProtocs) {
  const combat::DoDamage ours({.amount = 3, .type = "fire"});
  EXPECT_EQ(test::EncodeWithProtoc(ours.type()),
            "\x12\x04"
            "fire");
  EXPECT_TRUE(test::DefaultsAgreeWithProtoc());
}

template <class E>
std::size_t HeapBytesOf(typename E::Fields fields) {
  const E event(std::move(fields));
  return E::kType.heap_bytes(&event);
}

TEST(Generated, HeapBytesCountsWhatAnEventOwnsAtAnyDepth) {
  const auto about = [](std::size_t strings) {
    return testing::AllOf(testing::Ge(strings * 10'000), testing::Lt(strings * 10'000 + 5'000));
  };
  const std::string text(10'000, 'x');
  const types::Node leaf{.name = text};
  EXPECT_EQ(types::Scalars::kType.heap_bytes, nullptr);
  EXPECT_EQ(HeapBytesOf<combat::DoDamage>({.type = "short"}), 0U);
  EXPECT_THAT(HeapBytesOf<combat::DoBurn>({.damage = {.type = text}}), about(1));
  EXPECT_THAT(HeapBytesOf<combat::OnKilled>({.loot = combat::OnKilled::ItemCase{text}}), about(1));
  EXPECT_THAT(HeapBytesOf<types::Collections>({.packed = std::vector<std::int32_t>(2'500),
                                               .flags = std::vector<bool>(80'000),
                                               .words = {text},
                                               .items = {{text}},
                                               .by_name = {{text, {text}}}}),
              about(6));
  EXPECT_THAT(HeapBytesOf<types::OnGrown>(
                  {.root = {.next = leaf,
                            .by_id = {{1, leaf}},
                            .extra = types::Node::ForestCase{types::Forest{.nodes = {leaf}}}}}),
              about(3));
}

TEST(Modifiers, TheResultIsTheSameInAnyOrder) {
  std::string order = "amp";
  do {
    Modifiers<std::int32_t> value(5);
    for (const char step : order) {
      if (step == 'a') value.Add(-10);
      if (step == 'm') value.Multiply(2);
      if (step == 'p') value.PostAdd(3);
    }
    EXPECT_EQ(value.result(), -7) << order;
    EXPECT_EQ(value.base(), 5);
  } while (std::next_permutation(order.begin(), order.end()));
}

TEST(Modifiers, OnlyAStatedLimitClamps) {
  combat::BeforeDamage question({.amount = 1});
  question.amount().Add(-3);
  EXPECT_EQ(question.amount().result(), 0);
  EXPECT_EQ(question.amount().unclamped(), -2);
  question.amount().PostAdd(HUGE_VALF);
  EXPECT_EQ(question.amount().result(), HUGE_VALF);
}

template <class T>
constexpr T Times(T base, double factor) {
  Modifiers<T> value(base);
  value.Multiply(factor);
  return value.result();
}

TEST(Modifiers, AnIntegerRoundsToNearestAndSaturates) {
  EXPECT_EQ(Times(5, 0.5), 3);
  EXPECT_EQ(Times(-5, 0.5), -3);
  EXPECT_EQ(Times(1, 0.49999999999999994), 0);
  EXPECT_EQ(Times(INT32_MAX, 2), INT32_MAX);
  EXPECT_EQ(Times<std::int64_t>(2, 0x1p62), INT64_MAX);
  EXPECT_EQ(Times<std::int64_t>(1, -HUGE_VAL), INT64_MIN);
  EXPECT_EQ(Times<std::uint64_t>(2, 0x1p63), UINT64_MAX);
  EXPECT_EQ(Times(5U, -1), 0U);
  EXPECT_EQ(Times(0, HUGE_VAL), 0);
  EXPECT_EQ(Times<std::int64_t>(INT64_MAX - 1, 1), INT64_MAX - 1);
}

}  // namespace
}  // namespace eventbus
