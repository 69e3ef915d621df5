// The generated tables, against the classes that they describe and against protobuf's descriptors.
#include <algorithm>
#include <cstddef>
#include <memory>
#include <random>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "awkward.eventbus.h"
#include "combat.eventbus.h"
#include "eventbus/schema.h"
#include "gmock/gmock.h"
#include "google/protobuf/dynamic_message.h"
#include "google/protobuf/text_format.h"
#include "gtest/gtest.h"
#include "legacy.eventbus.h"
#include "physics.eventbus.h"
#include "random_2.eventbus.h"
#include "tests/codegen/reflection.h"
#include "tests/codegen/schema_set.h"
#include "types.eventbus.h"

namespace eventbus::test {
namespace {

namespace pb = google::protobuf;

static_assert(AnyMessage<combat::Point> && AnyMessage<combat::DoDamage::Fields> &&
              !AnyMessage<combat::DoDamage>);

const Schema* const kSchemas[] = {
    &combat::kCombatSchema,    &types::kTypesSchema,     &shared::kItemsSchema,
    &game::old::kLegacySchema, &physics::kPhysicsSchema, &system_::namespace_::kAwkwardSchema,
    &random0::kRandom0Schema,  &random1::kRandom1Schema, &random2::kRandom2Schema};

template <class E>
std::string PrintEvent(const E& event) {
  return Print(E::kType, &event);
}

const FieldType& Stored(const EventType& type, std::string_view name) {
  return *std::ranges::find(type.fields->stored, name, &FieldType::name);
}

TEST(Tables, ASchemaListsItsEventsAsDeclared) {
  EXPECT_EQ(combat::kCombatSchema.file, "combat.proto");
  EXPECT_THAT(std::vector(combat::kCombatSchema.events.begin(), combat::kCombatSchema.events.end()),
              testing::ElementsAre(&combat::DoDamage::kType, &combat::DoBurn::kType,
                                   &combat::BeforeDamage::kType, &combat::OnKilled::kType));
}

TEST(Tables, ALiveEventCanBeRead) {
  EXPECT_EQ(PrintEvent(combat::DoBurn(
                {.damage = {.amount = 2, .type = "fire", .from = {{.y = 4}}}, .seconds = 3})),
            "damage: { amount: 2 type: 'fire' attacker: { net_id: 0 } from: { x: 0 y: 4 } } "
            "seconds: 3 ");
  EXPECT_EQ(
      PrintEvent(types::Collections(
          {.blob = "b", .packed = {1, 2}, .flags = {true}, .teams = {{-1, shared::Team::BLUE}}})),
      "packed: 1 packed: 2 flags: true teams: { key: -1 value: BLUE } blob: 'b' ");
  EXPECT_EQ(PrintEvent(physics::OnCollided(
                {.body = {.mass = 9, .position = {1, 2, 3}, .motion = physics::Body::kMoving}})),
            "body: { motion: MOVING position: { x: 1 y: 2 z: 3 } mass: 9 } ");
}

TEST(Tables, ACollectorCanBeAnswered) {
  combat::BeforeDamage question({.amount = 5});
  void* const stored = combat::BeforeDamage::kType.fields->StoredIn(&question);
  const FieldType& amount = Stored(combat::BeforeDamage::kType, "amount");
  const FieldType& reasons = Stored(combat::BeforeDamage::kType, "reasons");
  ASSERT_EQ(amount.shape, Shape::kModifiers);
  EXPECT_TRUE(reasons.is_mutable && !amount.is_mutable);

  static_cast<Modifiers<float>*>(amount.In(stored))->Multiply(2);
  *static_cast<std::string*>(reasons.container->emplace(reasons.In(stored), nullptr)) = "rage";
  EXPECT_EQ(question.amount().result(), 10);
  EXPECT_THAT(question.reasons(), testing::ElementsAre("rage"));
  EXPECT_EQ(reasons.container->size(reasons.In(stored)), 1U);
  EXPECT_EQ(reasons.container->data(reasons.In(stored)), question.reasons().data());
}

TEST(Tables, ACaseIsClearedOnlyWhileItIsHeld) {
  types::Choices choices({.prize = types::Choices::GemsCase{4}});
  const FieldType& gold = Stored(types::Choices::kType, "gold");
  const FieldType& gems = Stored(types::Choices::kType, "gems");
  void* const prize = gold.In(types::Choices::kType.fields->StoredIn(&choices));
  gold.container->clear(prize);
  EXPECT_EQ(gold.container->data(prize), nullptr);
  EXPECT_EQ(*static_cast<std::int32_t*>(gems.container->emplace(prize, nullptr)), 4);
  gems.container->clear(prize);
  EXPECT_FALSE(choices.has_gems());
}

TEST(Tables, DefaultsAreGiven) {
  const EventType& type = game::old::OnSpawned::kType;
  EXPECT_EQ(*static_cast<const double*>(Stored(type, "drift").default_value), -0.1);
  EXPECT_EQ(*static_cast<const std::string_view*>(Stored(type, "name").default_value), "nobody");
  EXPECT_EQ(Stored(type, "extra").default_value, nullptr);
  EXPECT_TRUE(physics::OnCollided::Fields::kType.has_game_defaults);
  EXPECT_FALSE(type.fields->message->has_game_defaults);
}

ValueType TypeOf(const pb::FieldDescriptor& field) {
  using enum ValueType;
  constexpr ValueType kByNumber[] = {kDouble,  kFloat, kInt64,    kUint64,   kInt32,   kFixed64,
                                     kFixed32, kBool,  kString,   kMessage,  kMessage, kBytes,
                                     kUint32,  kEnum,  kSfixed32, kSfixed64, kSint32,  kSint64};
  const bool is_entity =
      field.message_type() && field.message_type()->full_name() == "eventbus.EntityRef";
  return is_entity ? kEntity : kByNumber[field.type() - 1];
}

void ExpectAgreement(const FieldType& ours, const pb::FieldDescriptor& theirs) {
  SCOPED_TRACE(std::string(theirs.full_name()));
  const pb::OneofDescriptor* oneof = theirs.real_containing_oneof();
  EXPECT_EQ(ours.name, std::string(theirs.name()));
  EXPECT_EQ(ours.type, TypeOf(theirs.is_map() ? *theirs.message_type()->map_value() : theirs));
  EXPECT_EQ(ours.shape == Shape::kMap, theirs.is_map());
  EXPECT_EQ(ours.shape == Shape::kList, theirs.is_repeated() && !theirs.is_map());
  EXPECT_EQ(ours.packed, theirs.is_packed());
  EXPECT_EQ(ours.presence == Presence::kRequired, theirs.is_required());
  EXPECT_EQ(ours.oneof, oneof ? std::string(oneof->name()) : "");
  if (theirs.is_map()) {
    EXPECT_EQ(ours.key_type, TypeOf(*theirs.message_type()->map_key()));
  } else if (theirs.message_type() == nullptr) {
    EXPECT_EQ(ours.presence != Presence::kImplicit, theirs.has_presence());
  }
}

void ExpectAgreement(const MessageType& ours, const pb::DescriptorPool& pool,
                     std::set<const MessageType*>& seen) {
  if (!seen.insert(&ours).second) return;
  const pb::Descriptor* theirs = pool.FindMessageTypeByName(std::string(ours.name));
  ASSERT_NE(theirs, nullptr) << ours.name;
  EXPECT_EQ(std::ssize(ours.fields), theirs->field_count());
  EXPECT_TRUE(std::ranges::is_sorted(ours.fields, {}, &FieldType::number));
  for (const FieldType& field : ours.fields) {
    ExpectAgreement(field, *theirs->FindFieldByNumber(static_cast<int>(field.number)));
    if (field.message != nullptr) ExpectAgreement(*field.message, pool, seen);
  }
}

TEST(Tables, AgreeWithProtobufsDescriptors) {
  SchemaSet schemas;
  std::set<const MessageType*> seen;
  for (const Schema* schema : kSchemas) {
    const pb::FileDescriptor* file = schemas.Import(std::string(schema->file));
    ASSERT_NE(file, nullptr) << schema->file;
    for (const EventType* event : schema->events) {
      ExpectAgreement(*event->fields->message, *file->pool(), seen);
    }
  }
  EXPECT_GT(seen.size(), 40U);
}

// Gives the text of an event that was built from random fields, through its tables alone.
std::string BuildAndPrint(const EventType& type, std::mt19937& random) {
  const MessageType& message = *type.fields->message;
  std::vector<std::byte> fields(message.size);
  std::vector<std::byte> event(type.storage.size);
  message.construct(fields.data());
  FillAtRandom(message, fields.data(), random);
  std::string text = Print(message, fields.data());
  type.fields->build(event.data(), fields.data());
  message.destroy(fields.data());
  EXPECT_EQ(Print(type, event.data()), text);
  type.storage.destroy(event.data());
  return text;
}

TEST(Tables, AnyEventCanBeBuiltAndPrintedAsTextThatProtobufReads) {
  SchemaSet schemas;
  std::mt19937 random(1);
  pb::DynamicMessageFactory factory;
  pb::TextFormat::Parser parser;
  parser.AllowPartialMessage(true);  // A required field may be absent where a message recurses.
  for (const Schema* schema : kSchemas) {
    const pb::DescriptorPool& pool = *schemas.Import(std::string(schema->file))->pool();
    for (const EventType* type : schema->events) {
      const std::unique_ptr<pb::Message> parsed(
          factory.GetPrototype(pool.FindMessageTypeByName(std::string(type->name)))->New());
      for (int round = 0; round < 10; ++round) {
        const std::string text = BuildAndPrint(*type, random);
        EXPECT_TRUE(parser.ParseFromString(text, parsed.get())) << type->name << ": " << text;
      }
    }
  }
}

}  // namespace
}  // namespace eventbus::test
