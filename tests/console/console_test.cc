// The console: what a line sends, what a mistake says, and what completes a word.

#include "eventbus/console.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "eventbus/spy.h"
#include "tests/bus_test.h"
#include "tests/console/game.eventbus.h"
#include "tests/core/events.eventbus.h"
#include "tests/named/legacy.eventbus.h"
#include "tests/named/samples.h"

namespace eventbus {
namespace {

using combat::DoDamage;
using reflect::Everything;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;
using testing::SizeIs;
using Status = Console::Status;

std::string Repeat(std::string_view text, std::size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

class Typing : public BusTest {
 protected:
  Typing() {
    for (const Schema* schema : {&combat::kGameSchema, &test::kEventsSchema,
                                 &reflect::kReflectSchema, &reflect::kLegacySchema}) {
      registrations.push_back(bus.Register(*schema));
    }
    bus.SetKey(knight, NetId{7});
    Named("hurt").Subscribe(bus, {.on = knight}, [&](std::uint8_t n) { Note(n); }).Detach();
  }

  std::string Text(std::string_view line) { return console.Run(line).text; }

  // What the line sends.
  template <class E>
  E Sent(std::string_view line) {
    const Spy<E> spy(bus);
    const std::string text = Text(line);
    EXPECT_THAT(spy.events(), SizeIs(1)) << line << "\n" << text;
    return spy.events().empty() ? E() : spy.events().front();
  }

  std::vector<Registration> registrations;
  Entity knight = bus.EntityFor(GameId{42});
  Console console{bus};
};

TEST_F(Typing, ALineSendsItsEvent) {
  const Spy<DoDamage> spy(bus);
  eventbus::Console prompt(bus);
  const auto result = prompt.Run(R"(combat.DoDamage @42 amount: 10 type: "fire")");
  EXPECT_EQ(result.text, R"(sent combat.DoDamage @42 amount: 10 type: "fire")");
  EXPECT_EQ(result.status, Status::kSent);
  EXPECT_THAT(spy.sends(), ElementsAre(Pair(knight, DoDamage({.amount = 10, .type = "fire"}))));
}

TEST_F(Typing, TheResultSaysHowTheSendWent) {
  On<DoDamage>({}, [](auto&, auto& context) { context.Consume(); });
  On<reflect::Quote>({}, [](reflect::Quote& e) { e.price().Add(-3); });
  EXPECT_EQ(Text("DoDamage"), "consumed combat.DoDamage");
  EXPECT_EQ(console.Run("DoDamage").status, Status::kConsumed);
  EXPECT_EQ(Text("Quote @42 price: 5"), "sent reflect.Quote @42 price: 5 -> price: 2");
  EXPECT_EQ(Text("Quote @42 price: 2"), "sent reflect.Quote @42 price: 2 -> price: 0");
  EXPECT_EQ(Text(R"(Say text: "épée \\303\t")"), R"(sent test.Say text: "épée \\303\t")");

  Bus shallow(Collecting({.max_depth = 4}));
  const Registration registered = shallow.Register(test::kEventsSchema);
  Console looping(shallow);
  std::vector<std::string> texts;
  auto loop = test::Pong::Subscribe(shallow, [&] { texts.push_back(looping.Run("Pong").text); });
  looping.Run("Pong");
  EXPECT_EQ(texts.front(), "refused test.Pong");
  ExpectOneError("test.Pong");
}

TEST_F(Typing, EveryShapeOfFieldReadsAsItPrints) {
  Everything::Fields fields = reflect::Full();
  EXPECT_EQ(Sent<Everything>(std::string("Everything ") + reflect::kFullText), Everything(fields));
  fields.source = knight;
  EXPECT_EQ(Sent<Everything>(testing::PrintToString(Everything(fields))), Everything(fields));
  EXPECT_EQ(Sent<Everything>("Everything f32: -1.5f, text: 'a' \"\\303\" '\\251'; at: <x: 0x10> "
                             "elements: [ICE, -1] path: [{x: 1}, {}] tags: [] gold: 0 "
                             "scores: [{key: 'a' value: 1}, {key: 'a' value: 2}] # and so on"),
            Everything({.f32 = -1.5F,
                        .text = "aé",
                        .at = {.x = 16},
                        .path = {{.x = 1}, {}},
                        .elements = {reflect::Element::ICE, reflect::Element{-1}},
                        .scores = {{"a", 2}},
                        .reward = Case<26, std::int32_t>{0}}));
  EXPECT_EQ(Sent<reflect::Legacy>("Legacy id: 0").title(), "squire");
}

TEST_F(Typing, ABasesFieldsAreGivenDirectlyOrInBraces) {
  for (const char* line : {"Inferno amount: 1 heat: 2", "Inferno burn { heat: 2 amount: 1 }",
                           "Inferno hit { amount: 1 } heat: 2"}) {
    EXPECT_EQ(Sent<test::Inferno>(line), test::Inferno({{{.amount = 1}, 2}}));
  }
}

TEST_F(Typing, AGamesOwnTypeStartsFromTheSchemasDefaults) {
  EXPECT_EQ(Sent<combat::DoPose>("DoPose bones { x: 2 } bones { w: 3 }"),
            combat::DoPose({.body = {0, 0}, .bones = {{2, 0}, {0, 3}}}));
}

TEST_F(Typing, EveryKindOfTargetHasASpelling) {
  bus.SetKey(knight, Mask{-3});
  bus.SetKey(knight, reinterpret_cast<const void*>(0x1f0));
  for (const std::string target :
       {"@42", "@0x2a", "@net:7", "@mask:-3", "@address:0x1f0", "@entity:1", "@entity:1.1"}) {
    const Spy<combat::DoPose> spy(bus);
    EXPECT_TRUE(console.Run("DoPose" + target + " crowd: " + target).ok());
    EXPECT_THAT(spy.sends(),
                ElementsAre(Pair(knight, combat::DoPose({.body = {0, 0}, .crowd = {knight}}))));
  }
  const auto pose = Sent<combat::DoPose>(
      "DoPose @global crowd: [@null, {net_id: 7}, {}] roles { key: 'king' value: @42 }");
  EXPECT_THAT(pose.crowd(), ElementsAre(Entity{}, knight, Entity{}));
  EXPECT_THAT(pose.roles(), ElementsAre(Pair("king", knight)));
}

TEST_F(Typing, TheGameCanVouchForAKeyThatHasNoEntity) {
  const Spy<DoDamage> spy(bus);
  Console ecs(bus, {.knows_key = [](Key key) { return key == GameId{5}; }});
  EXPECT_TRUE(ecs.Run("DoDamage @5").ok());
  EXPECT_FALSE(ecs.Run("DoDamage @6").ok());
  EXPECT_THAT(spy.targets(), ElementsAre(GameId{5}));
  EXPECT_FALSE(bus.FindEntity(GameId{5}));
}

TEST_F(Typing, ANamedEventTakesArguments) {
  const Spy heal(bus, Named("heal"));
  const Spy odd(bus, Named("next lap"));
  const Spy foreign(bus, Named("治す/l'été#2"));
  EXPECT_EQ(Text(R"(heal 25 "potion" true 1.5)"), R"(sent heal 25 "potion" true 1.5)");
  Text("heal @42 @42, -9223372036854775808, 18446744073709551615 -.5 'a' 'b' @null");
  EXPECT_THAT(
      heal.sends(),
      ElementsAre(Pair(kGlobalOnly, Payload{25, "potion", true, 1.5}),
                  Pair(knight, Payload{knight, INT64_MIN, UINT64_MAX, -0.5, "a", "b", Entity{}})));
  Text(R"("next lap" 2)");
  Text("治す/l'été#2");
  EXPECT_EQ(Text("hurt @42 0xff"), "sent hurt @42 255");
  EXPECT_THAT(odd.events(), ElementsAre(Payload{2}));
  EXPECT_THAT(foreign.events(), ElementsAre(Payload{}));
  EXPECT_EQ(Heard(), "255");
}

TEST_F(Typing, AWholeNameComesBeforeAShortOne) {
  const Spy short_name(bus, Named("Say"));
  const Spy full_name(bus, Named("test.Say"));
  EXPECT_EQ(Text("Say"), "sent Say");
  EXPECT_EQ(Text("test.Say"), "sent test.Say");
  EXPECT_THAT(full_name.events(), IsEmpty());
  Text("'test.Say'");
  EXPECT_THAT(full_name.events(), SizeIs(1));
}

TEST_F(Typing, TextAsPeopleSaveAndPasteItWorks) {
  const std::string bom = "\xef\xbb\xbf";
  const std::string no_break = "\xc2\xa0";
  const std::string text = "é\t火" + no_break + "#@";
  for (const std::string& line :
       {"  Say \t text :  '" + text + "'  \r\n", bom + "Say text:\"" + text + "\"\r",
        "\r\n\nSay" + no_break + "text:" + no_break + "'" + text + "' # l'été\n\n"}) {
    EXPECT_EQ(Sent<test::Say>(line).text(), text);
  }
  for (const std::string& line : {std::string(), bom + " \t\r\n", std::string("  # Say")}) {
    EXPECT_EQ(console.Run(line).status, Status::kBlank);
    EXPECT_TRUE(console.Run(line).ok());
  }
}

TEST_F(Typing, AMistakeIsLocatedAndSendsNothing) {
  struct Row {
    std::string line;  // With `^` before the mistake.
    const char* says;
    const char* nearest = "";
  };
  const Row rows[] = {
      {"^combat.DoDamag amount: 1", "is neither a registered event", "combat.DoDamage"},
      {"^dodamage", "nor a name that has a listener", "combat.DoDamage"},
      {"^hrut 1", "did you mean", "hurt"},
      {"^xyzzy", "is neither a registered event"},
      {"^Ping", "could be combat.Ping or test.Ping"},
      {"^@42 DoDamage", "begins with an event's name"},
      {"DoDamage\t^amont: 1", "combat.DoDamage has no field \"amont\"", "amount"},
      {"DoDamage type: 'é\t火' ^amöunt: 1", "no field \"amöunt\"", "amount"},
      {"DoDamage type: '\t' amount: ^ten tpye: 1", "not \"ten\""},
      {"DoDamage ^10", "expected a field of combat.DoDamage"},
      {"DoDamage amount ^10", "expected \":\", not \"10\""},
      {"DoDamage amount:^ \r\n", "before the end of the line"},
      {"DoDamage amount: ^1e39f", "too large for the field \"amount\""},
      {"Everything f64: -^1e309", "too large"},
      {"DoDamage amount: ^@42", "takes a number"},
      {"DoDamage amount: ^[1]", "is not a list"},
      {"DoDamage amount: ^{ }", "not \"{\""},
      {"DoDamage amount: 0 ^amount: 1", "is given twice"},
      {"DoDamage type: ^fire", "text in straight quotes"},
      {"DoDamage type: ^“fire”", "text in straight quotes"},
      {"DoDamage type: ^\"fire", "end of string"},
      {"DoDamage type: ^'\\377'", "takes UTF-8"},
      {"DoDamage type: 'caf^\xe9'", "not UTF-8"},
      {"DoDamage ^\x1b[A", "control character \"\\033\""},
      {"DoDamage^\r\nDoDamage", "another line follows"},
      {"DoDamage ^}", "closes nothing"},
      {"DoDamage { } ^amount: 1", "the event has ended"},
      {"DoDamage { amount: 1^", "expected \"}\""},
      {"DoDamage ^@43", "no live entity is @43"},
      {"DoDamage ^@entity:2", "no live entity"},
      {"DoDamage ^@entity:2.1", "no live entity"},
      {"DoDamage ^@entity:4000000000", "no live entity"},
      {"DoDamage ^@null", "no live entity"},
      {"DoDamage ^@nte:7", "is not a target", "net"},
      {"DoDamage ^@18446744073709551616", "is not a target"},
      {"Poke^", "TARGETED"},
      {"Poke ^@mask:-1", "TARGETED"},
      {"Dawn ^@42", "GLOBAL"},
      {"Everything tree { left { ^lable: '' } }", "reflect.Tree has no field", "label"},
      {"Everything element: FIRE elements: [ICE, ^fire]", "a value of reflect.Element", "FIRE"},
      {"Everything flag: ^ture", "true or false", "true"},
      {"Everything source: @42 i32: ^2147483648", "out of range"},
      {"Everything gold: 1 ^chest { }", "cannot go with the field \"gold\""},
      {"Everything at: ^3", "takes fields in braces"},
      {"Everything at { x: 1^", "expected \"}\""},
      {"Everything source: ^42", "takes an entity"},
      {"Everything source: ^@43", "no live entity"},
      {"Everything source ^{ net_id: 8 }", "no live entity has this net_id"},
      {"Everything source ^{ index: 2 generation: 1 }", "no live entity"},
      {"Inferno heat: 1 ^burn { }", "cannot go with"},
      {"Legacy title: ''^", "requires the field \"id\""},
      {"hurt ^potion", "is not a number"},
      {"hurt ^18446744073709551616", "does not fit"},
      {"hurt ^1e309", "does not fit"},
      {"hurt @42 ^256", "no listener of \"hurt\" takes these arguments: (integer)"},
  };
  bus.Destroy(bus.CreateEntity());
  const Spy<DoDamage> damage(bus);
  const Spy<Everything> everything(bus);
  for (Row row : rows) {
    SCOPED_TRACE(row.line);
    const std::size_t offset = row.line.find('^');
    const Console::Result result = console.Run(row.line.erase(offset, 1));
    EXPECT_EQ(result.status, Status::kMistake);
    EXPECT_EQ(result.offset, offset);
    EXPECT_THAT(result.text, HasSubstr(row.says));
    EXPECT_EQ(result.nearest, row.nearest);
  }
  EXPECT_THAT(damage.events(), IsEmpty());
  EXPECT_THAT(everything.events(), IsEmpty());
  EXPECT_EQ(Heard(), "");
}

TEST_F(Typing, AColumnCountsCharacters) {
  EXPECT_EQ(Text("\xef\xbb\xbf\tDoDamage type: '火é' amont: 1"),
            R"(column 22: combat.DoDamage has no field "amont"; did you mean "amount"?)");
  EXPECT_EQ(console.Run("\r\n  nonsense").column, 3);
}

TEST_F(Typing, ALineMayReachTheLimitsButNotPassThem) {
  const auto nested = [](std::size_t depth) {
    return "Everything tree {" + Repeat("left {", depth - 1) + Repeat("}", depth);
  };
  EXPECT_TRUE(console.Run(nested(Console::kMaxNesting)).ok());
  EXPECT_THAT(Text(nested(Console::kMaxNesting + 1)), HasSubstr("nested more than 100 deep"));
  EXPECT_THAT(Text(nested(9000)), HasSubstr("nested more than 100 deep"));

  const std::string longest = "Say text:'" + Repeat("x", Console::kMaxLineBytes - 11) + "'";
  EXPECT_TRUE(console.Run(longest).ok());
  EXPECT_THAT(Text(longest + " "), HasSubstr("longer than 65536 bytes"));
  for (const char* start : {"", "Say ", "Say @", "Say text: ", "Pong n: 1", "hurt "}) {
    EXPECT_LT(Text(start + Repeat("9", 60'000)).size(), 250) << start;
  }
}

TEST_F(Typing, CompletesEventsFieldsAndValuesAtTheCursor) {
  // `|` is the cursor. Each candidate is shown in the line that it makes.
  const std::pair<std::string, std::vector<std::string>> rows[] = {
      {"combat.Do|", {"combat.DoDamage", "combat.DoPose"}},
      {" h|", {" hurt", " reflect.Haggle", " test.Hit"}},
      {"dod|xx @42", {"combat.DoDamage @42"}},
      {"nex|", {"\"next lap\""}},
      {"DoDamage @43 |", {"DoDamage @43 amount", "DoDamage @43 type"}},
      {"DoDamage type: 'é' |", {"DoDamage type: 'é' amount"}},
      {"DoDamage a|mt: 1", {"DoDamage amount: 1"}},
      {"Inferno h|", {"Inferno heat", "Inferno hit"}},
      {"Everything tree{left{la|}}", {"Everything tree{left{label}}"}},
      {"Everything flags { value { y: 1 |", {"Everything flags { value { y: 1 x"}},
      {"Everything path: [{}] sou|", {"Everything path: [{}] source"}},
      {"Everything element: f|", {"Everything element: FIRE"}},
      {"Everything elements: [FIRE, I|]", {"Everything elements: [FIRE, ICE]"}},
      {"Everything flag:|", {"Everything flag:false", "Everything flag:true"}},
      {"DoDamage type: 'a |", {}},
      {"DoDamage amount: 1|", {}},
      {"DoDamage # a|", {}},
      {"Nonsense |", {}},
      {"hurt |", {}},
  };
  const Spy odd(bus, Named("next lap"));
  for (auto [line, expected] : rows) {
    const std::size_t cursor = line.find('|');
    const Console::Completion found = console.Complete(line.erase(cursor, 1), cursor);
    std::vector<std::string> lines;
    for (const std::string& word : found.candidates) {
      lines.push_back(line.substr(0, found.begin) + word + line.substr(found.end));
    }
    EXPECT_EQ(lines, expected) << line;
  }
  EXPECT_THAT(console.Complete("").candidates, SizeIs(DynamicEvent::List(bus).size() + 2));
}

TEST_F(Typing, AnyJumbleIsSentOrLocated) {
  const char* const pieces[] = {"{",   "}",   "[",      "]",    "<",      ">",       ":",
                                ",",   "-",   " ",      "\t",   "'",      "'a'",     "\\",
                                "é",   "#",   "@42",    "@",    "1",      "1.5",     " FIRE",
                                " at", " x:", " path:", " key", " flags", " source", " elements"};
  std::mt19937 random(1);
  const Spy<Everything> spy(bus);
  std::size_t sent = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string line = "Everything ";
    for (auto count = random() % 8; count > 0; --count)
      line += pieces[random() % std::size(pieces)];
    const Console::Result result = console.Run(line);
    sent += result.ok() ? 1 : 0;
    ASSERT_EQ(spy.events().size(), sent) << line;
    ASSERT_LE(result.offset, line.size()) << line;
    const std::size_t cursor = random() % (line.size() + 1);
    const Console::Completion completion = console.Complete(line, cursor);
    ASSERT_TRUE(completion.begin <= cursor && cursor <= completion.end) << line;
  }
}

// As after a module's reload: the same addresses hold another table.
TEST_F(Typing, FollowsASchemaThatComesGoesAndChanges) {
  registrations.clear();
  EXPECT_THAT(Text("test.Ping n: 1"), HasSubstr("neither a registered event"));
  EventType row = test::Ping::kType;
  const EventType* const rows[] = {&row};
  const Schema schema{.file = "module.proto", .events = rows};
  Registration loaded = bus.Register(schema);
  EXPECT_EQ(Text("Ping n: 1"), "sent test.Ping n: 1");

  loaded.Unregister();
  row = test::Say::kType;
  row.name = test::Ping::kType.name;
  row.traits.id = test::Ping::kTraits.id;
  loaded = bus.Register(schema);
  EXPECT_THAT(Text("Ping n: 1"), HasSubstr("has no field \"n\""));
  EXPECT_EQ(Text("Ping text: 'a'"), "sent test.Ping text: \"a\"");
}

TEST_F(Typing, ConsoleSchemaAndBusMayEndInAnyOrder) {
  std::optional<Console> doomed(bus);
  On<reflect::Quote>({}, [&] {
    doomed.reset();
    registrations.clear();
  });
  EXPECT_EQ(doomed->Run("Quote @42 price: 1").text, "sent reflect.Quote @42 price: 1 -> price: 1");

  std::optional<Bus> brief(std::in_place);
  const Registration registered = brief->Register(test::kEventsSchema);
  console = Console(*brief);
  EXPECT_TRUE(console.Run("Ping").ok());
  brief.reset();
  EXPECT_EQ(console.Run("Ping").status, Status::kRefused);
  EXPECT_THAT(console.Complete("Pi").candidates, IsEmpty());
}

}  // namespace
}  // namespace eventbus
