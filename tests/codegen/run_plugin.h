// Runs the plugin in the test's own process.
#ifndef EVENTBUS_TESTS_CODEGEN_RUN_PLUGIN_H_
#define EVENTBUS_TESTS_CODEGEN_RUN_PLUGIN_H_

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "codegen/generator.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/codegen/schema_set.h"

namespace eventbus::test {

struct Result : google::protobuf::compiler::GeneratorContext {
  google::protobuf::io::ZeroCopyOutputStream* Open(const std::string& path) override {
    return new google::protobuf::io::StringOutputStream(&files[path]);
  }

  explicit Result(Texts texts, const std::vector<std::string>& paths = {"a.proto"},
                  const std::string& parameter = "") {
    SchemaSet schemas(std::move(texts));
    std::vector<const google::protobuf::FileDescriptor*> descriptors;
    for (const std::string& path : paths) {
      descriptors.push_back(schemas.Import(path));
      if (descriptors.back() == nullptr) error = "protoc refuses " + path;
    }
    if (!error.empty()) return;
    const bool accepted =
        codegen::Generator(warnings).GenerateAll(descriptors, parameter, this, &error);
    EXPECT_EQ(accepted, error.empty());
  }

  Texts files;
  std::string error;
  std::ostringstream warnings;
};

// The body starts on line 2. In it, TRIGGER; and its like stand for the whole option.
inline std::string Proto(const std::string& body, const std::string& syntax = "proto3") {
  return absl::StrCat(
      "syntax = '", syntax, "'; package p; import 'eventbus/options.proto';\n",
      absl::StrReplaceAll(body, {{"TRIGGER;", "option (eventbus.event).kind = TRIGGER;"},
                                 {"COLLECTOR;", "option (eventbus.event).kind = COLLECTOR;"},
                                 {"MODEL;", "option (eventbus.model) = {};"}}));
}

inline std::string ReadFile(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

struct Refusal {
  std::string schema;
  std::string place;
  std::string subject;
  std::string cause;  // Or its start. The reference has the same words.
};

inline void ExpectRefused(const std::vector<Refusal>& refusals,
                          const std::string& page = "schema.md") {
  const std::string reference = ReadFile("../../docs/" + page);
  for (const Refusal& refusal : refusals) {
    const Result result({{"a.proto", refusal.schema}});
    EXPECT_THAT(result.error,
                testing::AllOf(testing::StartsWith(absl::StrCat("1 error\na.proto:", refusal.place,
                                                                ": error: ", refusal.subject)),
                               testing::HasSubstr(refusal.cause),
                               testing::ContainsRegex("\\. [A-Z].+\\.$")))
        << refusal.schema;
    EXPECT_THAT(result.files, testing::IsEmpty());
    EXPECT_NE(reference.find(refusal.cause), std::string::npos)
        << "Undocumented: " << refusal.cause;
  }
}

inline void ExpectCheckedIn(const Result& result) {
  for (const auto& [path, text] : result.files) {
    if (std::getenv("EVENTBUS_UPDATE") != nullptr) std::ofstream("golden/" + path) << text;
    EXPECT_EQ(text, ReadFile("golden/" + path))
        << "If the change is meant, run the test again with EVENTBUS_UPDATE=1.";
  }
}

}  // namespace eventbus::test

#endif  // EVENTBUS_TESTS_CODEGEN_RUN_PLUGIN_H_
