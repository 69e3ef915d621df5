// What the plugin writes for the schemas that it accepts, and says of those that it refuses.
#include "codegen/generator.h"

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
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

std::string Event(const std::string& options) {
  return Proto(absl::StrCat("message E { option (eventbus.event) = { ", options, " }; }"));
}

// The field is at 3:1.
std::string Field(const std::string& kind, const std::string& field, const std::string& options) {
  return Proto(absl::StrCat("message B { TRIGGER; } message M {} message E { ", kind, "\n", field,
                            " x = 1 [(eventbus.field) = { ", options, " }]; }"));
}

std::string External(const std::string& type, const std::string& include,
                     const std::string& rest = "") {
  return Proto(absl::StrCat("message V { option (eventbus.type) = { cpp_type: '", type,
                            "' cpp_include: '", include, "' };\n", rest, "}"));
}

TEST(Plugin, RefusesEventOptionsThatContradict) {
  ExpectRefused({
      {Event(""), "2:1", "p.E", "is an event without a kind"},
      {Event("kind: NOTIFICATION consumable: true"), "2:1", "p.E", "is a consumable notification"},
      {Event("kind: TRIGGER bubbles: true scope: GLOBAL"), "2:1", "p.E", "bubbles, but a GLOBAL"},
      {Event("kind: COLLECTOR route: TO_SERVER"), "2:1", "p.E", "is a collector with a route"},
      {Event("kind: TRIGGER route: TO_OWNER scope: GLOBAL"), "2:1", "p.E", "goes TO_OWNER, but"},
      {Event("kind: TRIGGER unreliable: true"), "2:1", "p.E", "is unreliable, but has no route"},
  });
}

TEST(Plugin, RefusesAModelThatCannotBeBuilt) {
  ExpectRefused({
      {Proto("message M { MODEL; TRIGGER; }"), "2:1", "p.M", "is both a model and an event"},
      {External("v", "v.h", "MODEL;"), "2:1", "p.V", "is both a model and a `cpp_type`"},
      {Proto("message M { MODEL;\nM m = 1; }"), "3:1", "p.M.m", "a singular child of itself"},
      {Proto("message M { MODEL; oneof o {\nM m = 1; } }"), "3:1", "p.M.m",
       "is a child in a oneof"},
      {Field("MODEL;", "int32", "event_name: 'a b'"), "3:1", "p.E.x", "which is not an identifier"},
      {Field("MODEL; int32 y = 2;", "int32", "event_name: 'YChanged'"), "3:1", "p.E.x",
       "both need the C++ name"},
      {Proto("message M { MODEL; int32 x = 1;\nint32 set_x = 2; }"), "3:1", "p.M.set_x",
       "both need the C++ name"},
  });
  const std::string loop = "message A { MODEL; B b = 1; } message B { MODEL; A a = 1; }";
  EXPECT_THAT(Result({{"a.proto", Proto(loop)}}).error, StartsWith("2 errors"));
}

TEST(Plugin, RefusesFieldOptionsWhereTheyMeanNothing) {
  const auto answer = [](const char* field, const char* options, const char* cause) {
    return Refusal{Field("COLLECTOR;", field, options), "3:1", "p.E.x", cause};
  };
  ExpectRefused({
      {Field("TRIGGER;", "int32", "mutable: true"), "3:1", "p.E.x", "only a collector's fields"},
      {Field("", "int32", "modifiers: true"), "3:1", "p.E.x", "only a collector's fields"},
      answer("int32", "mutable: true modifiers: true", "is `mutable` and has `modifiers`"),
      answer("string", "modifiers: true", "is not a single number"),
      answer("bool", "modifiers: true", "is not a single number"),
      answer("repeated float", "modifiers: true", "is not a single number"),
      answer("float", "mutable: true min: 0", "which limit only the result of modifiers"),
      answer("int32", "modifiers: true min: 0.5", "that its type cannot hold"),
      answer("int32", "modifiers: true max: 2147483648", "that its type cannot hold"),
      answer("uint64", "modifiers: true min: -1", "that its type cannot hold"),
      answer("float", "modifiers: true max: 1e39", "that its type cannot hold"),
      answer("double", "modifiers: true max: nan", "that its type cannot hold"),
      answer("float", "modifiers: true min: 2 max: 1", "has a `min` above its `max`"),
      answer("float", "bubbles: true", "which are for a model's fields"),
      {Proto("message E { COLLECTOR; oneof o { int32 y = 2;\n"
             "int32 x = 1 [(eventbus.field).mutable = true]; } }"),
       "3:1", "p.E.x", "would erase a read-only field of its oneof"},
  });
}

TEST(Plugin, RefusesABaseThatCannotBeOne) {
  const std::string base = " [(eventbus.field).base = true];";
  ExpectRefused({
      {Field("", "B", "base: true"), "3:1", "p.E.x", "only an event can have one"},
      {Field("TRIGGER;", "M", "base: true"), "3:1", "p.E.x", "is not a single event"},
      {Field("TRIGGER;", "repeated B", "base: true"), "3:1", "p.E.x", "is not a single event"},
      {Field("TRIGGER; B y = 2" + base, "B", "base: true"), "3:1", "p.E.x", "is a second `base`"},
      {Field("TRIGGER;", "E", "base: true"), "3:1", "p.E.x", "a base of itself"},
      {Field("COLLECTOR;", "B", "base: true"), "3:1", "p.E.x", "differ in `kind`"},
      {Proto("message B { COLLECTOR; } message E { COLLECTOR;\n"
             "B x = 1 [(eventbus.field) = { base: true mutable: true }]; }"),
       "3:1", "p.E.x", "is a `base` and `mutable`"},
  });
}

TEST(Plugin, RefusesACppTypeThatItCannotUse) {
  ExpectRefused({
      {External("int; int", "v.h"), "2:1", "p.V", "does not name a class"},
      {External("V", "v.h\"\\n#error"), "2:1", "p.V", "does not name a header"},
      {External("V", ""), "2:1", "p.V", "does not name a header"},
      {External("V", "v.h", "TRIGGER;"), "2:1", "p.V", "is both an event and a `cpp_type`"},
      {External("V", "v.h", "V v = 1;"), "2:1", "p.V", "is a `cpp_type` that contains itself"},
      {External("V", "v.h", "oneof o { bool b = 1; }"), "3:1", "p.V.o",
       "is a oneof in a `cpp_type`"},
  });
}

TEST(Plugin, RefusesWhatItDoesNotSupport) {
  ExpectRefused({
      {Proto("message E { TRIGGER; optional M m = 1; } message M {\noptional group G = 1 {} }",
             "proto2"),
       "3:1", "p.M.g", "is a group or DELIMITED"},
      {Proto("message E { TRIGGER; extensions 1; } extend E {\noptional bool x = 1; }", "proto2"),
       "3:1", "p.x", "extends the event"},
      {Proto("message M {\neventbus.TypeOptions x = 1; }"), "3:1", "p.M.x",
       "has the type of an eventbus option"},
  });
}

TEST(Plugin, RefusesTwoDeclarationsWithOneCppNameAndNamesBoth) {
  const auto clash = [](const std::string& body, const char* subjects) {
    return Refusal{Proto(body), "3:1", subjects, "both need the C++ name"};
  };
  ExpectRefused({
      clash("message A_B { message C {} } message A {\nmessage B_C {} }",
            "p.A.B_C and p.A_B.C (a.proto:2:15)"),
      clash("message E { TRIGGER; optional bool x = 1;\nbool has_x = 2; }", "p.E.has_x and p.E.x"),
      clash("message E { TRIGGER; }\nmessage E_Fields {}", "p.E_Fields and p.E "),
      clash("enum E { A = 0; } message class {}\nmessage class_ {}", "p.class_ and p.class "),
      clash("\nmessage kASchema {}", "p.kASchema and the dispatch table of a.proto"),
      clash("message B { TRIGGER; bool x = 1; } message E { TRIGGER;"
            "B b = 1 [(eventbus.field).base = true];\nbool x = 2; }",
            "p.E.x and p.B.x"),
  });
}

TEST(Plugin, RefusesNamesThatBelongToOthers) {
  ExpectRefused({
      {Proto("message __LINE__ {}"), "2:1", "p.__LINE__", "begins with two underscores"},
      {Proto("option (eventbus.file).cpp_namespace = 'a {';"), "2:1", "\"a {\"",
       "cannot be a C++ namespace"},
      {"syntax = 'proto3';\npackage eventbus; message Bus {}", "2:1", "The namespace eventbus",
       "belongs to the library"},
  });
  EXPECT_THAT(Result({{"a\".proto", Proto("")}}, {"a\".proto"}).error,
              HasSubstr("cannot stand in an #include"));
}

TEST(Plugin, ListsEveryErrorInOrderAndWritesNothing) {
  const Result result(
      {{"a.proto", Proto("message Good { TRIGGER; }")},
       {"b.proto", Proto("message F { int32 x = 1 [(eventbus.field).mutable = true]; }\n"
                         "  message E { option (eventbus.event) = {}; }")}},
      {"a.proto", "b.proto"});
  EXPECT_EQ(result.error,
            "2 errors\n"
            "b.proto:2:13: error: p.F.x is `mutable`, but only a collector's fields can change. "
            "Make F a COLLECTOR, or remove the option.\n"
            "b.proto:3:3: error: p.E is an event without a kind. "
            "Set (eventbus.event).kind to TRIGGER, NOTIFICATION or COLLECTOR.");
  EXPECT_THAT(result.files, IsEmpty());
}

TEST(Plugin, RefusesAnUnknownParameter) {
  for (const char* parameter : {"export=X", "export_macro=a b", "export_include=a\"b", "catalogue",
                                "catalogue=/a.md", "catalogue=../a.md", "lint=loud"}) {
    EXPECT_THAT(Result({{"a.proto", Proto("")}}, {"a.proto"}, parameter).error,
                StartsWith("Cannot use the parameter"));
  }
}

TEST(Plugin, DoesNotReadAnotherToolsOptionAsOurs) {
  const std::string tool = R"(syntax = "proto2"; package tool;
      import "google/protobuf/descriptor.proto";
      message Rule { optional int32 level = 1; }
      extend google.protobuf.MessageOptions { optional Rule rule = 78341; })";
  const std::string user = "import 'tool.proto'; message M { option (tool.rule).level = 1; }";

  Result result({{"tool.proto", tool}, {"a.proto", "syntax = 'proto3';" + user}});
  EXPECT_THAT(result.files["a.eventbus.h"],
              AllOf(HasSubstr("struct M {"), Not(HasSubstr("kTraits")), Not(HasSubstr("tool."))));
  // Some versions of protoc refuse this themselves.
  EXPECT_THAT(Result({{"tool.proto", tool}, {"a.proto", Proto(user)}}).error,
              testing::AnyOf(HasSubstr("(eventbus.event) and (tool.rule) both have the number"),
                             "protoc refuses a.proto"));
}

TEST(Plugin, LeavesOutAMessageWithAGroupThatNoEventNeeds) {
  Result result({}, {"legacy.proto"});
  EXPECT_THAT(result.files["legacy.eventbus.h"],
              AllOf(HasSubstr("legacy.Report is left out, because it holds the group"),
                    Not(HasSubstr("struct Report "))));
}

TEST(Plugin, KeepsACommentThatIsNotUtf8AsText) {
  Result result({{"a.proto", Proto("// caf\xe9\nmessage A {}\n// caf\xc3\xa9\r\nmessage B {}")}});
  EXPECT_THAT(result.files["a.eventbus.h"],
              AllOf(HasSubstr("// caf\\xe9\nstruct A"), HasSubstr("// caf\xc3\xa9\nstruct B")));
}

TEST(Plugin, WritesTheSameTogetherAndOneFileAtATime) {
  const std::vector<std::string> paths = {"types.proto", "shared/items.proto"};
  Texts apart;
  for (const std::string& path : paths) apart.merge(Result({}, {path}).files);
  EXPECT_THAT(apart, ElementsAre(Key("shared/items.eventbus.cc"), Key("shared/items.eventbus.h"),
                                 Key("types.eventbus.cc"), Key("types.eventbus.h")));
  EXPECT_TRUE(Result({}, paths).files == apart);
}

TEST(Plugin, ChangesALayoutExactlyWhenItsMeaningChanges) {
  const std::string schema =
      "enum C { R = 0; G = 1; } message Inner { int32 n = 1; C c = 2; Inner again = 3; }"
      "message B { TRIGGER; bool b = 1; } message Other {}"
      "message E { TRIGGER; B base = 1 [(eventbus.field).base = true]; repeated Inner all = 2; }";
  const auto layout_with = [&](const char* from, const char* to) {
    Result result({{"a.proto", Proto(absl::StrReplaceAll(schema, {{from, to}}))}});
    const std::string& header = result.files["a.eventbus.h"];
    return header.substr(header.find(".layout", header.find("class E ")), 28);
  };
  const std::string original = layout_with("", "");
  EXPECT_EQ(layout_with("Other {}", "Other { bool more = 1; } // A comment.\n"), original);
  EXPECT_NE(layout_with("int32 n", "float n"), original);
  EXPECT_NE(layout_with("int32 n", "optional int32 n"), original);
  EXPECT_NE(layout_with("G = 1", "G = 2"), original);
  EXPECT_NE(layout_with("bool b = 1;", "bool b = 1; bool c = 2;"), original);
  EXPECT_NE(layout_with("TRIGGER;", "TRIGGER; option (eventbus.event).bubbles = true;"), original);
}

#if GOOGLE_PROTOBUF_VERSION >= 5027000
TEST(Plugin, FollowsTheFeaturesOfEdition2023) {
  const std::string start =
      "edition = '2023'; import 'eventbus/options.proto'; message M {}"
      "message E { option (eventbus.event).kind = TRIGGER;";
  Result result({{"a.proto", start + "int32 a = 1 [default = 7];"
                                     "int32 b = 2 [features.field_presence = IMPLICIT];"
                                     "int32 c = 3 [features.field_presence = LEGACY_REQUIRED];"
                                     "repeated int32 d = 4; }"}});
  EXPECT_THAT(result.files["a.eventbus.h"],
              AllOf(HasSubstr("std::optional<std::int32_t> a{}"), HasSubstr("std::int32_t{7}"),
                    HasSubstr("std::int32_t b{}"), HasSubstr("std::int32_t c{}")));
  EXPECT_THAT(result.files["a.eventbus.cc"], AllOf(HasSubstr("kRequired"), HasSubstr("packed")));
  EXPECT_THAT(
      Result({{"a.proto", start + "M m = 1 [features.message_encoding = DELIMITED]; }"}}).error,
      HasSubstr("is a group or DELIMITED"));
}
#endif

TEST(Plugin, WritesTheCheckedInOutput) {
  const Result result({}, {"combat.proto"});
  ASSERT_EQ(result.files.size(), 2U) << result.error;
  ExpectCheckedIn(result);
}

}  // namespace
}  // namespace eventbus::test
