// Compares our text with what libprotobuf's TextFormat prints for the same schema and values.

#include <google/protobuf/compiler/importer.h>
#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/dynamic_message.h>
#include <google/protobuf/text_format.h>
#include <gtest/gtest.h>

#include <bit>
#include <cstdint>
#include <limits>
#include <memory>
#include <random>
#include <string>

#include "eventbus/print.h"
#include "tests/named/samples.h"

namespace eventbus {
namespace {

namespace pb = google::protobuf;
using reflect::Everything;

class TextFormat : public testing::Test {
 protected:
  void SetUp() override {
    sources_.MapPath("", "../..");
    sources_.MapPath("", "../../proto");
    const pb::Descriptor* type = pool_.FindFileByName("tests/named/reflect.proto") != nullptr
                                     ? pool_.FindMessageTypeByName("reflect.Everything")
                                     : nullptr;
    ASSERT_NE(type, nullptr);
    theirs.reset(factory_.GetPrototype(type)->New());
  }

  std::string TheirText() const {
    pb::TextFormat::Printer printer;
    printer.SetSingleLineMode(true);
    std::string text;
    printer.PrintToString(*theirs, &text);
    return text.substr(0, text.size() - 1);  // It ends with a space.
  }

  void ExpectSameText(double f64, float f32, const std::string& blob) {
    const auto field = [&](const char* name) {
      return theirs->GetDescriptor()->FindFieldByName(name);
    };
    theirs->GetReflection()->SetDouble(theirs.get(), field("f64"), f64);
    theirs->GetReflection()->SetFloat(theirs.get(), field("f32"), f32);
    theirs->GetReflection()->SetString(theirs.get(), field("blob"), blob);
    EXPECT_EQ(ToText(Everything({.f64 = f64, .f32 = f32, .blob = blob})), TheirText());
  }

 private:
  pb::compiler::DiskSourceTree sources_;
  pb::DescriptorPoolDatabase built_in_{*pb::FileDescriptorProto::descriptor()->file()->pool()};
  pb::compiler::SourceTreeDescriptorDatabase files_{&sources_, &built_in_};
  pb::DescriptorPool pool_{&files_};
  pb::DynamicMessageFactory factory_;

 protected:
  std::unique_ptr<pb::Message> theirs;
};

TEST_F(TextFormat, ReadsAndPrintsEveryShapeAsWeDo) {
  const std::string ours = ToText(Everything(reflect::Full()));
  ASSERT_TRUE(pb::TextFormat::ParseFromString(ours, theirs.get())) << ours;
  EXPECT_EQ(TheirText(), ours);
  EXPECT_EQ(TheirText(), reflect::kFullText);
}

TEST_F(TextFormat, SpellsRealsAndBytesAsWeDo) {
  using Limits = std::numeric_limits<float>;
  for (const float special : {0.0F, -0.0F, 1e6F, 1e-5F, 1 / 3.0F, Limits::max(), Limits::min(),
                              Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN()}) {
    ExpectSameText(special, special, "'\\?\t\r\x7f");
  }
  std::mt19937_64 random(1);
  for (int i = 0; i < 2000 && !HasFailure(); ++i) {
    const std::uint64_t bits = random();
    ExpectSameText(std::bit_cast<double>(bits),
                   std::bit_cast<float>(static_cast<std::uint32_t>(random())),
                   std::string(reinterpret_cast<const char*>(&bits), sizeof(bits)));
  }
}

}  // namespace
}  // namespace eventbus
