// What the plugin makes of contracts: its errors, the catalogue and the lint.
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/substitute.h"
#include "eventbus/before_destroy.h"
#include "eventbus/tree_events.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/codegen/run_plugin.h"

namespace eventbus::test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Key;
using ::testing::Not;
using ::testing::StartsWith;

std::string Rpc(const std::string& name, const std::string& input,
                const std::string& options = "") {
  return absl::Substitute(
      "rpc $0($1) returns (eventbus.Void) { option (eventbus.listener) = { $2 }; }", name, input,
      options);
}

std::string Sends(const std::string& names) {
  return absl::StrCat("option (eventbus.system) = { sends: [", names, "] };");
}

// The service is at 3:1, and its body starts at 4:1.
std::string Service(const std::string& body) {
  return Proto(
      "message E { TRIGGER; } message Plain {} message M { MODEL; int32 quiet = 1; "
      "int32 x = 2 [(eventbus.field).event_name = 'Changed']; message ComponentAdded {} }\n"
      "service S {\n" +
      body + " }");
}

TEST(Contracts, AMistakeIsRefusedWithItsPlaceAndRemedy) {
  const auto rpc = [](const std::string& body, const char* cause) {
    return Refusal{Service(body), "4:1", "p.S.F", cause};
  };
  const auto sends = [](const char* name, const char* cause) {
    return Refusal{Service(Sends(name)), "3:1", "p.S", cause};
  };
  ExpectRefused(
      {
          rpc(Rpc("F", "Plain"), "which is not an event"),
          rpc(Rpc("F", "eventbus.Void"), "which is not an event"),
          rpc(Rpc("F", "stream E"), "streams, but a listener"),
          rpc("rpc F(E) returns (stream eventbus.Void);", "streams, but a listener"),
          rpc("rpc F(E) returns (E);" + Sends(""), "returns a message"),
          rpc(Rpc("F", "E", "with: 'E'"), "which is not a model"),
          rpc(Rpc("F", "E", "with: 'N\\n'"), "names no message that this file can see"),
          rpc(Rpc("F", "E", "with: ''"), "names no message that this file can see"),
          rpc(Rpc("F", "E", "event: 'Changed'"), "has an `event`, but does not take a model"),
          rpc(Rpc("F", "E", "priority: LOW custom_priority: 1"), "has both `priority` and"),
          rpc(Rpc("F", "M"), "but none of its events"),
          rpc(Rpc("F", "M", "event: 'XChanged'"), "which is not an event of"),
          rpc(Rpc("F", "M", "event: 'Changed'"), "which means two things"),
          rpc(Rpc("F", "M", "event: 'ComponentAdded'"), "which means two things"),
          rpc(Rpc("F", "M", "event: 'QuietChanged'"), "which is silent"),
          sends("'Plain'", "which is not an event"),
          sends("'.E'", "names no message that this file can see"),
          sends("'E.Changed'", "names no message that this file can see"),
          sends("'eventbus.Added'", "names no message that this file can see"),
          sends("'M'", "but none of its events"),
          sends("'M.Moved'", "which is not an event of"),
          {Service(Rpc("new", "E") + "\n" + Rpc("new_", "E")), "5:1", "p.S.new_ and p.S.new",
           "both need the C++ name"},
          {Proto("message E { TRIGGER; }\nservice E_Fields {" + Sends("") + "}"), "3:1",
           "p.E_Fields and p.E", "both need the C++ name"},
      },
      "systems.md");
}

TEST(Contracts, NamesAreLookedUpAsProtobufLooksUpTypes) {
  const auto in = [](const char* package, const std::string& body) {
    return absl::StrReplaceAll(Proto(body), {{"package p", absl::StrCat("package ", package)}});
  };
  const auto heard_with = [&](const std::string& name) {
    Result result({{"far.proto", in("x", "message M { MODEL; } message Far { MODEL; }")},
                   {"hidden.proto", in("x.y", "message M { MODEL; } message Hidden { MODEL; }")},
                   {"near.proto", in("x.y.x",
                                     "import public 'far.proto'; import 'hidden.proto';"
                                     "message Near { MODEL; }")},
                   {"a.proto", in("x.y", "import 'near.proto'; message E { TRIGGER; } service S {" +
                                             Rpc("F", "E", "with: '" + name + "'") + "}")}});
    const std::vector<std::string> parts = absl::StrSplit(result.files["a.eventbus.h"], "With<");
    return parts.size() == 2 ? parts[1].substr(0, parts[1].find('>')) : "nothing";
  };
  EXPECT_EQ(heard_with("M"), "::x::M");
  EXPECT_EQ(heard_with(".x.Far"), "::x::Far");
  EXPECT_EQ(heard_with("x.Near"), "::x::y::x::Near");
  EXPECT_EQ(heard_with("y.x.Near"), "::x::y::x::Near");
  EXPECT_EQ(heard_with("x.Far"), "nothing");  // Here x is x.y.x.
  EXPECT_EQ(heard_with("Hidden"), "nothing");
}

TEST(Contracts, AListenersCallSiteIsItsRpc) {
  Result result({{"a.proto", Service(Rpc("F", "E"))}});
  EXPECT_THAT(result.files["a.eventbus.h"], HasSubstr(R"({"a.proto", 4, "S::F"});)"));
}

TEST(Contracts, AnotherToolsServiceIsPassedOver) {
  Result result(
      Texts{{"rpc.proto", "syntax = 'proto3'; message __Refused {}"},
            {"a.proto", Proto("import 'rpc.proto'; message E { TRIGGER; }"
                              "service Remote { rpc F(stream E) returns (__Refused); }")}});
  EXPECT_EQ(result.error, "");
  EXPECT_THAT(result.files["a.eventbus.h"],
              AllOf(HasSubstr("class E "), Not(HasSubstr("Remote")), Not(HasSubstr("rpc."))));
}

std::string CatalogueOf(const std::string& body) {
  Result result({{"a.proto", Proto(body)}}, {"a.proto"}, "catalogue=c.md");
  EXPECT_THAT(result.files, ElementsAre(Key("c.md"))) << result.error;
  return result.files["c.md"];
}

TEST(Catalogue, IsTheCheckedInPageInAnyOrderOfFiles) {
  const Result result({}, {"battle.proto", "systems.proto"}, "catalogue=catalogue.md,lint=error");
  ASSERT_EQ(result.files.size(), 1U) << result.error;
  ExpectCheckedIn(result);
  EXPECT_EQ(Result({}, {"systems.proto", "battle.proto"}, "catalogue=catalogue.md").files,
            result.files);
}

TEST(Catalogue, ListsListenersInOrderOfDeliveryWithThoseOfEveryBase) {
  const std::string base = " base = 1 [(eventbus.field).base = true]; }";
  const std::string page = CatalogueOf(absl::StrCat(
      "message A { TRIGGER; } message B { TRIGGER; A", base, "message C { TRIGGER; B", base,
      "service S {", Rpc("Last", "C", "custom_priority: -1"), Rpc("Z", "A"), Rpc("Y", "C"),
      "} service T {", Rpc("First", "B", "priority: HIGH once: true"), "}"));
  EXPECT_THAT(page, HasSubstr("| Heard by | Method | Priority | Options | As |\n"
                              "|---|---|---|---|---|\n"
                              "| [`T`](#t) | `First` | HIGH | once | [`B`](#b) |\n"
                              "| [`S`](#s) | `Z` | NORMAL |  | [`A`](#a) |\n"
                              "| [`S`](#s) | `Y` | NORMAL |  |  |\n"
                              "| [`S`](#s) | `Last` | -1 |  |  |\n\n"));
}

template <class E>
void ExpectDescribed(const std::string& name) {
  EXPECT_EQ(E::kTraits.id, IdOf("eventbus." + name));
  EXPECT_THAT(
      CatalogueOf("service S {" + Rpc("F", "eventbus.BuiltIn." + name) + "}"),
      HasSubstr(absl::StrCat("A **", E::kTraits.kind == Kind::kTrigger ? "trigger" : "notification",
                             "**: ", E::kTraits.bubbles ? "bubbles, " : "", "targeted.")));
}

TEST(Catalogue, DescribesEachBuiltInEventAsItsClassDoes) {
  ExpectDescribed<BeforeDestroy>("BeforeDestroy");
  ExpectDescribed<NameChanged>("NameChanged");
  ExpectDescribed<AddedToRoot>("AddedToRoot");
  ExpectDescribed<RemovedFromRoot>("RemovedFromRoot");
  ExpectDescribed<AddedToParent>("AddedToParent");
  ExpectDescribed<RemovedFromParent>("RemovedFromParent");
  ExpectDescribed<Added>("Added");
  ExpectDescribed<Removed>("Removed");
}

TEST(Catalogue, ACommentStaysText) {
  const std::pair<const char*, const char*> comments[] = {
      {"a | `b` <i>&amp;</i> [c](d) *e* _f_ ~g~ $h$ \\",
       R"(a \| \`b\` \<i\>\&amp;\</i\> \[c\](d) \*e\* \_f\_ \~g\~ \$h\$ \\)"},
      {"# one\r\n// ```\r\n//\r\n//     ===\r", R"(\# one \`\`\`<br>===)"},
      {"---", "\\---"},
      {"12. a", "12\\. a"},
      {"http://localhost/a_b", "http\\://localhost/a\\_b"},
      {"caf\xc3\xa9\r|\xe2\x80\xae", "caf\xc3\xa9 \\|"},  // NOLINT(misc-misleading-bidirectional)
      {"caf\xe9", "caf\\\\xe9"},
  };
  for (const auto& [comment, text] : comments) {
    EXPECT_THAT(
        CatalogueOf(absl::Substitute("// $0\nmessage E { TRIGGER;\n// $0\nbool b = 1; }", comment)),
        AllOf(HasSubstr(absl::StrCat("### `E`\n\n", text, "\n\n")),
              HasSubstr(absl::StrCat("| `b` | `bool` | ", text, " |\n"))));
  }
}

TEST(Catalogue, ANameStaysTextAndLinksToItsOwnHeading) {
  EXPECT_THAT(
      CatalogueOf("message end { TRIGGER; } message End { TRIGGER; } message Flow { TRIGGER; }"
                  "service _x_ {" +
                  Sends("'end', 'End', 'Flow'") + "}"),
      AllOf(HasSubstr("n1[\"#95;x#95;\"]:::system\n  n2[/\"end\"/]:::trigger\n"),
            HasSubstr("Sends [`end`](#end-1), [`End`](#end), [`Flow`](#flow-1).")));
  EXPECT_THAT(CatalogueOf("message Added { TRIGGER; } service S {" +
                          Sends("'Added', 'eventbus.BuiltIn.Added'") + "}"),
              HasSubstr("Sends [`p.Added`](#padded), [`eventbus.Added`](#eventbusadded)."));
}

TEST(Catalogue, AGraphThatMermaidWouldRefuseIsSplit) {
  std::string schema = "message E { TRIGGER; }";
  for (int i = 0; i < 501; ++i) absl::StrAppend(&schema, "service S", i, "{", Rpc("F", "E"), "}");
  const std::string page = CatalogueOf(schema);
  std::vector<int> edges;
  for (const absl::string_view line : absl::StrSplit(page, '\n')) {
    if (line == "```mermaid") edges.push_back(0);
    if (absl::StartsWith(line, "  n1 --> n")) ++edges.back();
  }
  EXPECT_THAT(edges, ElementsAre(400, 101));
}

std::string Findings(const std::string& body) {
  const Result result({{"a.proto", Proto(body)}}, {"a.proto"}, "lint");
  EXPECT_EQ(result.files.size(), 2U) << result.error;
  return result.warnings.str();
}

TEST(Lint, IsOptInAndWarnsOrFails) {
  const Texts texts = {{"a.proto", Proto("  message DoIt { TRIGGER; }")}};
  const std::string finding =
      ": p.DoIt is a trigger that no system hears. Add an rpc for it to a contract, or remove it.";
  EXPECT_EQ(Result(texts).warnings.str(), "");
  EXPECT_EQ(Result(texts, {"a.proto"}, "lint").warnings.str(),
            "a.proto:2:3: warning" + finding + "\n");
  const Result failed(texts, {"a.proto"}, "lint=error");
  EXPECT_EQ(failed.error, "1 error\na.proto:2:3: error" + finding);
  EXPECT_THAT(failed.files, IsEmpty());
  EXPECT_EQ(Findings("message It { TRIGGER; option (eventbus.event).no_lint = true; }"), "");
}

TEST(Lint, ATriggerIsHeardThroughItsBaseAndABaseNeedNotBe) {
  const std::string events =
      "message DoA { TRIGGER; } message DoB { TRIGGER; DoA a = 1 [(eventbus.field).base = true]; }";
  EXPECT_EQ(Findings(events + "service S {" + Rpc("F", "DoA") + "}"), "");
  EXPECT_EQ(Findings(events + "service S {" + Rpc("F", "DoB") + "}"), "");
  EXPECT_THAT(Findings(events + "service S {" + Rpc("F", "DoB") + Sends("'DoA'") + "}"),
              HasSubstr("p.DoA is a trigger that no system hears"));
}

TEST(Lint, AConsumableTriggersFlowHasNoCollector) {
  const auto findings = [](const char* consumable, const char* sent) {
    return Findings(
        absl::Substitute("message DoIt { TRIGGER; option (eventbus.event).consumable = $0; }"
                         "message GetIt { COLLECTOR; } service S { $1 $2 }",
                         consumable, Rpc("F", "DoIt"), Sends(sent)));
  };
  EXPECT_THAT(findings("true", "'GetIt'"),
              StartsWith("a.proto:2:1: warning: p.DoIt is a consumable trigger whose flow also has "
                         "a collector: p.S hears it and sends p.GetIt."));
  EXPECT_EQ(findings("false", "'GetIt'"), "");
  EXPECT_EQ(findings("true", "'DoIt'"), "");
}

TEST(Lint, ANameFollowsItsKindsConvention) {
  struct Names {
    const char* kind;
    const char* good;
    const char* bad;
  };
  const Names all[] = {
      {"TRIGGER", "DoDamage DoReset do_jump", "Door Do Damage OnJump"},
      {"NOTIFICATION",
       "OnHit Moved MovedEvent PlayerDied ItemPickedUp DamageDealt DoorBroken EnemyHit Hit "
       "HitEvent "
       "TookDamage HPChanged2 SlotFreed WallRebuilt",
       "Online Collision SpeedBoost RedAlert SetHealth DoMoved BeforeDestroyed _1"},
      {"COLLECTOR", "BeforeDamage AffectSpeed GetRange", "Getaway Damage OnDamage"},
  };
  for (const auto& [kind, good, bad] : all) {
    for (const char* names : {good, bad}) {
      for (const absl::string_view name : absl::StrSplit(names, ' ')) {
        const std::string found = Findings(
            absl::Substitute("message $0 { option (eventbus.event) = { kind: $1 }; }", name, kind));
        EXPECT_EQ(absl::StrContains(found, "is not named as a"), names == bad) << name;
      }
    }
  }
}

}  // namespace
}  // namespace eventbus::test
