// Writes three random, valid schemas with awkward names, each importing the one before.
//
//   random_schemas SEED FOLDER
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <map>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/substitute.h"

namespace {

using Words = std::vector<std::string>;

// No two differ only in case or underscores, which proto3 would refuse.
constexpr char kNames[] = R"(
  class int new delete this template operator namespace union auto default export requires concept
  co_await and not static friend typeid NULL EOF errno assert stdin linux offsetof ERROR OPTIONAL
  DEBUG TRUE IN EINVAL INT_MAX SYS_read near far major minor min max None Status PlaySound std
  eventbus eventbus_generated detail Fields Stored Send Post Subscribe kType kTraits kFields kEvents
  consumed refused Event Outcome Entity Box Case Oneof Schema Modifiers Kind Bus value at index size
  reset emplace vector size_t int32_t time main final override import module _Upper _lower x Y
  EVENTBUS_API first second data type base result other T key removed Get Set Snapshot Assign Model
  ModelOf Table Member StateOf Raise)";

constexpr int kMessagesPerFile = 8;

struct Type {
  std::string name;  // Fully qualified.
  bool proto3 = false;
};

struct Message {
  std::string name;
  std::string full_name;
  std::string event;  // The option's value, or empty.
  bool is_model = false;
  Words free_names{};
  std::vector<Message> nested{};
  std::string enums{};
};

class Writer {
 public:
  explicit Writer(std::uint32_t seed) : random_(seed) {}

  std::string File(int index) {
    proto3_ = index == 1 || (index == 2 && OneIn(2));
    Words names = AllNames();
    const std::string package = absl::StrCat("random", index, ".", Take(names));
    std::string text = absl::Substitute(
        "syntax = \"proto$0\";\npackage $1;\nimport \"eventbus/options.proto\";\n"
        "import public \"google/protobuf/struct.proto\";\n",
        proto3_ ? 3 : 2, package);
    // Whatever the seed, a test can name the dispatch table.
    absl::StrAppend(&text, "option (.eventbus.file).cpp_namespace = \"random", index, "\";\n");
    if (index > 0) absl::StrAppend(&text, "import public \"random_", index - 1, ".proto\";\n");
    text += DeclareEnum("." + package, names);
    // All are declared first, so that a field can refer ahead, and to its own message.
    std::vector<Message> messages(kMessagesPerFile);
    for (Message& message : messages) message = Declare("." + package, names, /*depth=*/0);
    for (Message& message : messages) text += Define(message);
    return text;
  }

 private:
  static Words AllNames() {
    return absl::StrSplit(kNames, absl::ByAnyChar(" \n"), absl::SkipEmpty());
  }

  std::size_t Below(std::size_t end) { return random_() % end; }
  bool OneIn(std::size_t odds) { return Below(odds) == 0; }
  std::string Pick(const Words& words) { return words[Below(words.size())]; }

  std::string Take(Words& names) {
    std::swap(names[Below(names.size())], names.back());
    std::string name = std::move(names.back());
    names.pop_back();
    return name;
  }

  std::string Comment() {
    if (!OneIn(3)) return "";
    return absl::StrCat("// ", Pick({"\\", "\\  ", "?\?/", "*/ }", "\r}", "$0", "\u202E"}), "\n");
  }

  std::string DeclareEnum(const std::string& scope, Words& names) {
    const std::string name = Take(names);
    enums_.push_back({absl::StrCat(scope, ".", name), proto3_});
    std::string text = absl::StrCat(Comment(), "enum ", name, " {\n");
    for (const char* number : {proto3_ ? "0" : "5", "-2147483648", "2147483647"}) {
      absl::StrAppend(&text, "  ", Take(names), " = ", number, ";\n");
    }
    return text + "}\n";
  }

  Message Declare(const std::string& scope, Words& names, int depth) {
    Message message;
    message.name = Take(names);
    message.full_name = absl::StrCat(scope, ".", message.name);
    message.event = Pick({"", "", "kind: TRIGGER", "kind: NOTIFICATION bubbles: true",
                          "kind: COLLECTOR", "kind: COLLECTOR"});
    message.is_model = message.event.empty() && OneIn(2);
    if (message.is_model) models_[message.full_name] = false;
    message.free_names = AllNames();
    messages_.push_back(message.full_name);
    if (OneIn(4)) message.enums = DeclareEnum(message.full_name, message.free_names);
    if (depth < 2 && OneIn(3)) {
      message.nested.push_back(Declare(message.full_name, message.free_names, depth + 1));
    }
    return message;
  }

  std::string Define(Message& message) {
    std::string text = absl::StrCat(Comment(), "message ", message.name, " {\n", message.enums);
    for (Message& nested : message.nested) text += Define(nested);
    number_ = 0;
    if (!message.event.empty()) {
      absl::StrAppend(&text, "  option (.eventbus.event) = { ", message.event, " };\n",
                      Base(message));
    }
    if (message.is_model) text += "  option (.eventbus.model) = {};\n";
    const bool answers = message.event == "kind: COLLECTOR";
    for (std::size_t count = Below(7); count > 0; --count) {
      absl::StrAppend(&text, Comment(),
                      OneIn(6) ? Oneof(message, answers) : Field(message, answers));
    }
    // Only such an event is used as a base, as no name of its own can meet those that it passes on.
    if (!message.event.empty() && message.nested.empty() && message.enums.empty()) {
      bases_.push_back(message);
    }
    if (message.is_model) models_[message.full_name] = true;
    return text + "}\n";
  }

  std::string Base(Message& derived) {
    if (bases_.empty() || !derived.nested.empty() || !derived.enums.empty()) return "";
    const Message& base = bases_[Below(bases_.size())];
    const bool name_is_free = std::erase(derived.free_names = base.free_names, derived.name) == 1;
    if (base.event != derived.event || !name_is_free || derived.free_names.size() < 30) {
      derived.free_names = AllNames();
      return "";
    }
    return Line(derived, Singular(), base.full_name, "(.eventbus.field).base = true");
  }

  std::string Oneof(Message& owner, bool answers) {
    const char* option = answers && OneIn(2) ? "(.eventbus.field).mutable = true" : "";
    std::string text = absl::StrCat("  oneof ", Take(owner.free_names), " {\n");
    for (std::size_t count = 1 + Below(3); count > 0; --count) {
      const std::string type = AnyType();
      text += Line(owner, "", owner.is_model && models_.contains(type) ? "bytes" : type, option);
    }
    return text + "  }\n";
  }

  std::string Field(Message& owner, bool answers) {
    if (answers && OneIn(3)) {
      const std::string limits = Pick({"", "min: 1", "max: 4294", "min: 0 max: 2"});
      return Line(owner, Singular(),
                  Pick({"float", "double", "sint32", "uint32", "int64", "fixed64"}),
                  absl::StrCat("(.eventbus.field) = { modifiers: true ", limits, " }"));
    }
    const char* option = answers && OneIn(2) ? "(.eventbus.field).mutable = true" : "";
    if (owner.is_model && OneIn(2)) option = "(.eventbus.field).event = true";
    if (OneIn(6)) {
      const std::string key = Pick({"string", "bool", "sint32", "fixed64"});
      // In proto2 the enums start at 5, and a map's must start at 0.
      return Line(owner, "", absl::StrCat("map<", key, ", ", AnyType(/*open_enums=*/true), ">"),
                  option);
    }
    if (!proto3_ && OneIn(4)) {
      const Words parts = absl::StrSplit(
          Pick({"float nan", "float 1e-40", "double -inf", "double -0.0", "int32 -2147483648",
                "uint32 4294967295", "bool true", R"(string "??=\"")", R"(bytes "\0\3777")"}),
          ' ');
      return Line(owner, Singular(), parts[0], "default = " + parts[1]);
    }
    const std::string type = AnyType();
    const bool may_loop = owner.is_model && models_.contains(type) && !models_[type];
    return Line(owner, may_loop || OneIn(4) ? "repeated " : Singular(), type, option);
  }

  std::string Singular() { return Pick({"optional ", proto3_ ? "" : "required "}); }

  std::string AnyType(bool open_enums = false) {
    if (OneIn(4)) return Pick(messages_);
    const Type& type = enums_[Below(enums_.size())];
    if (OneIn(5) && (type.proto3 || !(proto3_ || open_enums))) return type.name;
    return Pick({"double", "float", "int32", "int64", "uint32", "uint64", "sint32", "sint64",
                 "fixed32", "fixed64", "sfixed32", "sfixed64", "bool", "string", "bytes",
                 ".eventbus.EntityRef", ".google.protobuf.Value", ".google.protobuf.ListValue"});
  }

  std::string Line(Message& owner, const std::string& label, const std::string& type,
                   const std::string& option) {
    // Out of order, and never the same twice.
    const int number = 1 + (++number_ * 37) % 101;
    return absl::StrCat("  ", label, type, " ", Take(owner.free_names), " = ", number,
                        option.empty() ? "" : absl::StrCat(" [", option, "]"), ";\n");
  }

  std::mt19937 random_;
  bool proto3_ = false;
  int number_ = 0;
  Words messages_;
  std::map<std::string, bool> models_;  // Whether each is defined yet.
  std::vector<Type> enums_;
  std::vector<Message> bases_;
};

}  // namespace

int main(int argc, char* argv[]) {
  std::uint32_t seed = 0;
  if (argc != 3 || !absl::SimpleAtoi(argv[1], &seed)) {
    std::cerr << "Usage: random_schemas SEED FOLDER\n";
    return EXIT_FAILURE;
  }
  Writer writer(seed);
  for (int index = 0; index < 3; ++index) {
    const std::string path = absl::StrCat(argv[2], "/random_", index, ".proto");
    if (!(std::ofstream(path, std::ios::binary) << writer.File(index) << std::flush)) {
      std::cerr << "Cannot write " << path << "\n";
      return EXIT_FAILURE;
    }
  }
}
