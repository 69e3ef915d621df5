// A registered schema's events by name, and their text.

#include <cstdint>
#include <functional>
#include <optional>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "eventbus/dynamic_event.h"
#include "eventbus/print.h"
#include "tests/bus_test.h"
#include "tests/core/events.eventbus.h"
#include "tests/named/legacy.eventbus.h"
#include "tests/named/samples.h"

namespace eventbus {
namespace {

using reflect::Everything;
using reflect::Quote;

class ByName : public BusTest {
 protected:
  template <class F>
  void Hear(std::string_view name, F listener, const SubscribeOptions& options = {}) {
    DynamicEvent::Subscribe(bus, name, options, std::move(listener)).Detach();
  }

  Registration loaded = bus.Register(reflect::kReflectSchema);
  Registration core_events = bus.Register(test::kEventsSchema);
  Entity knight = bus.CreateEntity();
};

void FillAsFull(DynamicEvent& event) {
  event.Set("f64", 0.1).Set("f32", 2.5).Set("i32", INT32_MIN).Set("s32", -4).Set("sf32", -5);
  event.Set("i64", INT64_MIN).Set("s64", -7).Set("sf64", -8).Set("u32", UINT32_MAX);
  event.Set("uf32", 10).Set("u64", UINT64_MAX).Set("uf64", 12).Set("flag", true).Set("level", 0);
  event.Set("text", "say \"hi\"\n").Set("blob", std::string("\0\xff", 2)).Set("element", "FIRE");
  event.Mutable("at").Set("x", 1);
  event.Mutable("goal").Emplace();
  for (const char* tag : {"a", ""}) event.Mutable("tags").Append(tag);
  for (const bool bit : {true, true}) event.Mutable("bits").Append(bit);
  event.Mutable("bits").At(1).Set(false);
  event.Mutable("path").Emplace().Set("x", 2);
  event.Mutable("path").Emplace();
  event.Mutable("path").At(1).Set("y", 3);
  for (const Value element : {Value("ICE"), Value(9)}) event.Mutable("elements").Append(element);
  for (const char* name : {"bob", ""}) event.Mutable("scores").Put(name, 0);
  event.Mutable("scores").At("").Set(4);
  event.Mutable("flags").Emplace(-1).Set("y", 5);
  event.Set("gold", 100).Mutable("chest").Set("x", 6);  // The later case wins.
  event.Mutable("tree").Set("label", "root");
  event.Mutable("tree").Mutable("left").Set("label", "leaf");
}

TEST_F(ByName, EveryKindOfFieldIsWritten) {
  On<Everything>({}, [&](const Everything& e) { Note(ToText(e)); });
  DynamicEvent event(bus, "reflect.Everything");
  FillAsFull(event);
  EXPECT_FALSE(event.Send().refused());
  EXPECT_EQ(Heard(), reflect::kFullText);
  EXPECT_TRUE(event.Post(Mask{1}));  // Sending left its fields as they were.
  bus.Flush();
  EXPECT_EQ(Heard(), reflect::kFullText);
}

TEST_F(ByName, EveryKindOfFieldIsRead) {
  Hear("reflect.Everything", [&](const FieldRef& e) {
    EXPECT_EQ(e.Get("source").As<Entity>(), knight);
    EXPECT_EQ(e.Get("u64").As<std::uint64_t>(), UINT64_MAX);
    EXPECT_EQ(e.Get("element").As<reflect::Element>(), reflect::Element::FIRE);
    EXPECT_EQ(e.Get("bits").At(0).As<bool>(), true);
    EXPECT_EQ(e.Get("path").At(1).Get("y").As<int>(), 3);
    EXPECT_EQ(e.Get("flags").At(-1).Get("y").As<double>(), 5);
    EXPECT_EQ(e.Get("tags").size(), 2U);
    EXPECT_TRUE(e.Get("level").has() && e.Get("chest").has() && e.Get("scores").At("bob").has());
    EXPECT_FALSE(e.Get("gold").has() || e.Get("scores").At("eve").has());
    EXPECT_EQ(e.Get("tree").Get("left").Get("left").Get("label").As<std::string>(), "");
    e.Get("scores").ForEach([&](const Value& key, const FieldRef& score) {
      Note(*key.As<std::string>() + "=" + std::to_string(*score.As<int>()));
    });
  });
  Everything::Fields fields = reflect::Full();
  fields.source = knight;
  Everything::Send(bus, fields);
  EXPECT_EQ(Heard(), "=4 bob=0");
}

TEST_F(ByName, ClearRestoresEachDefault) {
  DynamicEvent event(bus, "reflect.Everything");
  FillAsFull(event);
  event.Set("source", knight);
  for (const FieldType& field : event.fields().fields()) event.Mutable(field.name).Clear();
  EXPECT_EQ(ToText(event.fields()), "");

  const Registration legacy = bus.Register(reflect::kLegacySchema);
  DynamicEvent old(bus, "reflect.Legacy");
  old.Set("id", 0).Set("speed", 9).Mutable("speed").Clear();
  const Answer sent = old.Send();
  EXPECT_EQ(sent.Get("title").As<std::string>(), "squire");
  EXPECT_EQ(sent.Get("speed").As<double>(), 1.5);
  EXPECT_EQ(ToText(sent.fields()), "id: 0");
}

TEST_F(ByName, ACollectorsAnswerComesBack) {
  On<Quote>({}, [](Quote& quote) { quote.price().Add(10); });
  auto market = DynamicEvent::Subscribe(bus, "reflect.Quote", [](const FieldRef& quote) {
    if (quote.Get("item").As<std::string_view>() == "sword") quote.Mutable("price").Multiply(2);
    quote.Set("seller", "smith");
    quote.Mutable("stalls").Emplace().Set("x", 4);
  });

  DynamicEvent quote(bus, "reflect.Quote");
  const Answer answer = quote.Set("item", "sword").Set("price", 5).Send(knight);
  EXPECT_EQ(answer.Get("price").As<int>(), 30);
  EXPECT_EQ(answer.Get("price").base()->As<int>(), 5);
  EXPECT_EQ(ToText(answer.fields()), R"(price: 30 item: "sword" seller: "smith" stalls { x: 4 })");
  EXPECT_FALSE(answer.consumed());
  EXPECT_EQ(Quote::Send(bus, knight, {.item = "sword"}).price().result(), 20);
}

TEST_F(ByName, ABasesFieldsAndListenersAreReached) {
  Hear("test.Hit", [&](const FieldRef& hit) { Note(ToText(hit)); });
  Hear("test.Inferno", [&](const FieldRef& e) { Note(*e.Get("amount").As<int>()); });
  DynamicEvent inferno(bus, "test.Inferno");
  inferno.Set("amount", 7).Mutable("burn").Set("heat", 2);
  EXPECT_EQ(ToText(inferno.Send().fields()), "burn { hit { amount: 7 } heat: 2 }");
  EXPECT_EQ(Heard(), "amount: 7 7");

  Hear("reflect.Haggle", [](const FieldRef& haggle) {
    haggle.Mutable("price").Add(1);
    haggle.Mutable("quote").Mutable("price").PostAdd(2);
    haggle.Set("item", "fake");
  });
  EXPECT_EQ(reflect::Haggle::Send(bus, knight).price().result(), 3);
  ExpectOneError("the field item is not marked `mutable`");
}

TEST_F(ByName, AListenerConsumesAndStopsOnlyWhereItMay) {
  const Entity sword = bus.CreateEntity(knight);
  const auto consume = [](const FieldRef&, auto& context) { context.Consume(); };
  const auto stop = [](const FieldRef&, auto& context) { context.StopPropagation(); };
  Hear("test.Order", consume);
  EXPECT_TRUE(DynamicEvent(bus, "test.Order").Send().consumed());
  Hear("test.Click", stop, {.on = sword});
  Hear("test.Click", Says("knight"), {.on = knight});
  DynamicEvent(bus, "test.Click").Send(sword);
  EXPECT_EQ(Heard(), "");

  Hear("test.Ping", consume);
  Hear("test.Ping", Says("next"));
  EXPECT_FALSE(test::Ping::Send(bus).consumed());
  ExpectOneError("test.Ping is not consumable");
  EXPECT_EQ(Heard(), "next");
  Hear("test.Pong", stop);
  test::Pong::Send(bus);
  ExpectOneError("test.Pong does not bubble");
}

TEST_F(ByName, AListenerKnowsItsTypeAndMayStopAtOnce) {
  const auto halt = [&](const FieldRef&, auto& context) {
    Note(std::string(context.type().name));
    context.StopImmediatePropagation();
  };
  Hear("test.Click", halt, {.on = knight});
  Hear("test.Click", Says("skipped"), {.on = knight});
  test::Click::Send(bus, knight);
  EXPECT_EQ(Heard(), "test.Click");
}

TEST_F(ByName, AnOperandMustFitAFloatField) {
  Hear("test.Price", [](const FieldRef& price) { price.Mutable("amount").Add(1e300); });
  EXPECT_EQ(test::Price::Send(bus, knight, {.amount = 2}).amount().result(), 2);
  ExpectOneError("takes float, not real 1e+300");
}

TEST_F(ByName, KindsScopesAndMutabilityAreEnforced) {
  Hear("test.Order", [](const FieldRef& order) { EXPECT_FALSE(order.Set("n", 2)); });
  EXPECT_EQ(DynamicEvent(bus, "test.Order").Set("n", 1).Send().Get("n").As<int>(), 1);
  ExpectOneError("test.Order is immutable");

  Hear("reflect.Quote", [](const FieldRef& quote) { quote.Set("price", 1); }, {.once = true});
  Hear("reflect.Quote", [](const FieldRef& q) { q.Get("seller").Set("x"); }, {.once = true});
  EXPECT_EQ(ToText(Quote::Send(bus, knight)), "");
  EXPECT_THAT(Errors(), testing::ElementsAre(testing::HasSubstr("price has modifiers"),
                                             testing::HasSubstr("seller is read-only")));

  EXPECT_FALSE(DynamicEvent(bus, "reflect.Quote").Post(knight));
  ExpectOneError("reflect.Quote is a collector");
  EXPECT_TRUE(DynamicEvent(bus, "test.Poke").Send().refused());
  ExpectOneError("TARGETED");
  EXPECT_FALSE(DynamicEvent(bus, "reflect.Dawn").Post(knight));
  ExpectOneError("GLOBAL");

  bus.Destroy(knight);
  EXPECT_TRUE(DynamicEvent(bus, "test.Ping").Send(knight).refused());
  EXPECT_FALSE(DynamicEvent(bus, "test.Ping").Post(Entity{}));
}

TEST_F(ByName, AMistakeGivesOneErrorAndSendsNothing) {
  using E = const FieldRef&;
  const std::pair<void (*)(E), const char*> mistakes[] = {
      {[](E e) { e.Mutable("nope").Mutable("x").Set(1); }, R"(no field "nope"; it has: f64 f32)"},
      {[](E e) { e.Mutable("goal").Set("z\n", 1); }, R"(goal has no field "z\n"; it has: x y)"},
      {[](E e) { e.Set("u32", -1); }, "Everything: the field u32 takes uint32, not integer -1"},
      {[](E e) { e.Set("i32", 1.5); }, "takes int32, not real 1.5"},
      {[](E e) { e.Set("f32", 1e39); }, "takes float, not real 1e+39"},
      {[](E e) { e.Set("gold", "1"); }, "takes int32, not string"},
      {[](E e) { e.Set("source", 1); }, "takes entity"},
      {[](E e) { e.Set("element", "MUD"); }, R"(reflect.Element, which has no value "MUD")"},
      {[](E e) { e.Set("at", 1); }, "at is not a single value"},
      {[](E e) { e.Mutable("i32").Set("x", 1); }, "i32 is not a message"},
      {[](E e) { e.Mutable("i32").Add(1); }, "is not a number with modifiers"},
      {[](E e) { e.Mutable("tags").Append(1); }, "takes string"},
      {[](E e) { e.Mutable("bits").Append(1); }, "takes bool"},
      {[](E e) { e.Mutable("bits").Emplace(); }, "is not a list of messages"},
      {[](E e) { e.Mutable("path").Append(1); }, "is not a list of values"},
      {[](E e) { e.Mutable("path").At(0).Set("x", 1); }, "has 0 elements, and none at integer 0"},
      {[](E e) { e.Mutable("scores").Put(1, 1); }, "has keys of string, not integer 1"},
      {[](E e) { e.Mutable("scores").Put("a", "b"); }, "takes int32"},
      {[](E e) { e.Mutable("flags").At(3).Set("x", 1); }, "has no such entry"},
      {[](E e) { e.Clear(); }, "is not a field that can be cleared"},
  };
  Listen<Everything>("heard");
  for (const auto& [mistake, error] : mistakes) {
    DynamicEvent event(bus, "reflect.Everything");
    mistake(event.fields());
    EXPECT_EQ(ToText(event.fields()), "") << error;
    EXPECT_TRUE(!event.ok() && event.Send().refused() && !event.Post()) << error;
    ExpectOneError(error);
  }
  EXPECT_EQ(DynamicEvent(bus, "reflect.Everything").Send().Get("text").As<int>(), std::nullopt);
  ExpectOneError("holds string, which does not fit int32");
  EXPECT_EQ(Heard(), "heard");
}

TEST_F(ByName, OnlyRegisteredEventsAreKnown) {
  EXPECT_EQ(DynamicEvent::Find(bus, "reflect.Quote"), &Quote::kType);
  EXPECT_EQ(DynamicEvent::Find(bus, "reflect.Legacy"), nullptr);
  EXPECT_FALSE(DynamicEvent(bus, "Quote").Set("item", "x").Send(knight).Get("item"));
  ExpectOneError(R"(no registered schema has the event "Quote")");
  EXPECT_FALSE(DynamicEvent::Subscribe(bus, "Quote", Says("never")).active());
  ExpectOneError("no registered schema");
  Hear("test.Ping", std::function<void()>());
  ExpectOneError("is null");

  core_events.Unregister();
  const Registration again = bus.Register(reflect::kReflectSchema);
  for (const EventType* type : DynamicEvent::List(bus)) Note(std::string(type->name));
  EXPECT_EQ(Heard(), "reflect.Dawn reflect.Everything reflect.Haggle reflect.Quote");
}

TEST_F(ByName, EverythingEndsWithTheRegistrationOrTheBus) {
  const Subscription dawn = DynamicEvent::Subscribe(bus, "reflect.Dawn", Says("dawn"));
  const DynamicEvent event(bus, "reflect.Dawn");
  event.Post();
  loaded.Unregister();
  EXPECT_FALSE(dawn.active());
  EXPECT_EQ(bus.pending(), 0U);
  EXPECT_TRUE(event.Send().refused());
  ExpectOneError("no registered schema");

  auto brief = std::make_unique<Bus>();
  const Registration registration = brief->Register(test::kEventsSchema);
  DynamicEvent say(*brief, "test.Say");
  const Answer answer = say.Set("text", "bye").Send();
  brief.reset();
  EXPECT_TRUE(say.Send().refused());
  EXPECT_FALSE(answer.Get("nope"));
  EXPECT_EQ(answer.Get("text").As<std::string>(), "bye");
}

TEST(Printing, AStreamAndGoogleTestShowTheFields) {
  std::ostringstream out;
  out << test::Say({.text = "hi"}) << ", " << test::Click() << ", " << BeforeDestroy();
  EXPECT_EQ(out.str(), R"(test.Say { text: "hi" }, test.Click { }, eventbus.BeforeDestroy { })");
  EXPECT_EQ(testing::PrintToString(test::Ping({.n = 1})), "test.Ping { n: 1 }");
  EXPECT_EQ(testing::PrintToString(reflect::Point{.y = 2}), "reflect.Point { y: 2 }");
  EXPECT_EQ(ToText(reflect::Full()), reflect::kFullText);
  EXPECT_EQ(ToText(Everything({.source = Entity::FromBits(0x100000003)})),
            "source { index: 3 generation: 1 }");
}

}  // namespace
}  // namespace eventbus
