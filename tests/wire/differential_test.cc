// The codec against libprotobuf: both must accept the same bytes, and find the same values in them.

#include <gmock/gmock.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <gtest/gtest.h>

#include <bit>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/escaping.h"
#include "eventbus/wire.h"
#include "tests/wire/fields.eventbus.h"
#include "tests/wire/fields.pb.h"

namespace eventbus {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using google::protobuf::Reflection;

class Differential : public testing::Test {
 protected:
  std::size_t Below(std::size_t limit) { return random_() % limit; }

  // Of every length, as a varint, and of both signs.
  std::uint64_t Bits() {
    const std::uint64_t bits = Below(8) == 0 ? 0 : random_() >> Below(64);
    return Below(4) == 0 ? ~bits : bits;
  }

  std::string Text(bool utf8) {
    constexpr const char* kLetters[] = {"a", "\x7f", "\xc3\xa9", "\xe2\x82\xac",
                                        "\xf0\x9f\x92\xa5"};
    std::string text;
    for (std::size_t left = Below(Below(20) == 0 ? 300 : 4); left > 0; --left) {
      text += utf8 ? kLetters[Below(5)] : std::string(1, static_cast<char>(random_()));
    }
    return text;
  }

  void Fill(Message& message, int depth) {
    for (int i = 0; i < message.GetDescriptor()->field_count(); ++i) {
      const FieldDescriptor* field = message.GetDescriptor()->field(i);
      const bool is_entry = message.GetDescriptor()->options().map_entry();
      std::size_t count =
          field->is_required() || is_entry ? 1 : Below(field->is_repeated() ? 3 : 2);
      if (depth > 3 && field->message_type() != nullptr && !is_entry) count = 0;
      for (; count > 0; --count) AddValue(message, field, depth);
    }
  }

  void AddValue(Message& message, const FieldDescriptor* field, int depth) {
    const Reflection& access = *message.GetReflection();
    const auto put = [&](auto set, auto add, auto value) {
      (access.*(field->is_repeated() ? add : set))(&message, field, value);
    };
    const std::uint64_t bits = Bits();
    const auto low = static_cast<std::uint32_t>(bits);
    using R = Reflection;
    switch (field->cpp_type()) {
      case FieldDescriptor::CPPTYPE_INT32:
        return put(&R::SetInt32, &R::AddInt32, static_cast<std::int32_t>(low));
      case FieldDescriptor::CPPTYPE_INT64:
        return put(&R::SetInt64, &R::AddInt64, static_cast<std::int64_t>(bits));
      case FieldDescriptor::CPPTYPE_UINT32:
        return put(&R::SetUInt32, &R::AddUInt32, low);
      case FieldDescriptor::CPPTYPE_UINT64:
        return put(&R::SetUInt64, &R::AddUInt64, bits);
      case FieldDescriptor::CPPTYPE_DOUBLE:
        return put(&R::SetDouble, &R::AddDouble, std::bit_cast<double>(bits));
      case FieldDescriptor::CPPTYPE_FLOAT:
        return put(&R::SetFloat, &R::AddFloat, std::bit_cast<float>(low));
      case FieldDescriptor::CPPTYPE_BOOL:
        return put(&R::SetBool, &R::AddBool, bits % 2 == 1);
      case FieldDescriptor::CPPTYPE_ENUM:
        return put(&R::SetEnumValue, &R::AddEnumValue, static_cast<int>(low));
      case FieldDescriptor::CPPTYPE_STRING: {
        const std::string text = Text(field->type() == FieldDescriptor::TYPE_STRING);
        return field->is_repeated() ? access.AddString(&message, field, text)
                                    : access.SetString(&message, field, text);
      }
      case FieldDescriptor::CPPTYPE_MESSAGE:
        return Fill(field->is_repeated() ? *access.AddMessage(&message, field)
                                         : *access.MutableMessage(&message, field),
                    depth + 1);
    }
  }

  std::string RandomBytes() {
    reference::Everything message;
    Fill(message, 0);
    return message.SerializeAsString();
  }

  void Damage(std::string& bytes) {
    const std::size_t at = Below(bytes.size() + 1);
    const std::size_t way = at == bytes.size() ? 0 : Below(8);
    if (way == 0) bytes.insert(at, 1, static_cast<char>(random_()));
    if (way == 1) bytes.erase(at, 1);
    if (way == 2) bytes.resize(at);
    if (way == 3) bytes[at] = static_cast<char>(random_());
    if (way >= 4) bytes[at] = static_cast<char>(bytes[at] ^ (1 << Below(8)));
  }

  // Bytes that are equal exactly when the values are, NaNs included.
  static std::string Canonical(reference::Everything message) {
    message.DiscardUnknownFields();
    // Here a message field has presence only if it is marked `optional`.
    message.mutable_scalars();
    message.mutable_lists();
    message.mutable_tree();
    std::string bytes;
    {
      google::protobuf::io::StringOutputStream stream(&bytes);
      google::protobuf::io::CodedOutputStream coded(&stream);
      coded.SetSerializationDeterministic(true);
      message.SerializePartialToCodedStream(&coded);
    }
    return absl::BytesToHexString(bytes);
  }

  // Returns whether the bytes are a message.
  static bool ExpectAgreement(const std::string& bytes) {
    SCOPED_TRACE(absl::BytesToHexString(bytes));
    reference::Everything theirs;
    const bool valid = theirs.ParsePartialFromString(bytes) && theirs.IsInitialized();
    const absl::StatusOr<ours::Everything> decoded = Decode<ours::Everything>(bytes);
    EXPECT_EQ(decoded.ok(), valid) << decoded.status();
    if (valid && decoded.ok()) {
      reference::Everything echo;
      EXPECT_TRUE(echo.ParseFromString(Encode(*decoded)));
      EXPECT_EQ(Canonical(echo), Canonical(theirs));
    }
    return valid;
  }

 private:
  std::mt19937_64 random_{2027};  // NOLINT(*-msc32-c,*-msc51-cpp): a failure must repeat.
#if GOOGLE_PROTOBUF_VERSION < 4000000
  google::protobuf::LogSilencer silencer_;  // It logs each string that it refuses.
#endif
};

// The other tests go through Decode and then Encode, where two mistakes could cancel.
TEST_F(Differential, EveryScalarHasTheSameValueAndBytes) {
  const auto same = [](auto a, auto b) { return a == b || (a != a && b != b); };  // NOLINT
  for (int round = 0; round < 300 && !HasFailure(); ++round) {
    reference::Scalars theirs;
    Fill(theirs, 0);
    const std::string bytes = theirs.SerializeAsString();
    const ours::Scalars mine = *Decode<ours::Scalars>(bytes);
    EXPECT_TRUE(same(mine.f64, theirs.f64()) && same(mine.f32, theirs.f32()));
    EXPECT_EQ(std::tuple(mine.i32, mine.s32, mine.sx32, mine.i64, mine.s64, mine.sx64),
              std::tuple(theirs.i32(), theirs.s32(), theirs.sx32(), theirs.i64(), theirs.s64(),
                         theirs.sx64()));
    EXPECT_EQ(std::tuple(mine.u32, mine.x32, mine.u64, mine.x64, mine.flag),
              std::tuple(theirs.u32(), theirs.x32(), theirs.u64(), theirs.x64(), theirs.flag()));
    EXPECT_EQ(std::tuple(mine.text, mine.data, static_cast<int>(mine.colour)),
              std::tuple(theirs.text(), theirs.data(), static_cast<int>(theirs.colour())));
    EXPECT_EQ(Encode(mine), bytes);
  }
}

TEST_F(Differential, EveryListHasTheSameBytes) {
  for (int round = 0; round < 200 && !HasFailure(); ++round) {
    reference::Lists theirs;
    Fill(theirs, 0);
    const std::string bytes = theirs.SerializeAsString();
    const ours::Lists mine = *Decode<ours::Lists>(bytes);
    EXPECT_THAT(mine.s64, testing::ElementsAreArray(theirs.s64()));
    EXPECT_EQ(Encode(mine), bytes);
  }
}

TEST_F(Differential, RandomMessagesAgreeAloneAndMerged) {
  for (int round = 0; round < 300 && !HasFailure(); ++round) {
    const std::string first = RandomBytes();
    EXPECT_TRUE(ExpectAgreement(first));
    EXPECT_TRUE(ExpectAgreement(first + RandomBytes()));
  }
}

TEST_F(Differential, DamagedBytesAgree) {
  int accepted = 0;
  int refused = 0;
  for (int round = 0; round < 200 && !HasFailure(); ++round) {
    const std::string whole = RandomBytes();
    for (int variant = 0; variant < 25; ++variant) {
      std::string bytes = whole;
      for (std::size_t left = 1 + Below(2); left > 0; --left) Damage(bytes);
      ++(ExpectAgreement(bytes) ? accepted : refused);
    }
  }
  EXPECT_GT(accepted, 500);
  EXPECT_GT(refused, 500);
}

TEST_F(Differential, TheCornersOfTheEncodingAgree) {
  const struct {
    const char* what;
    std::vector<int> bytes;
    bool valid;
  } cases[] = {
      {"a packed list, unpacked", {0x12, 4, 0x18, 1, 0x18, 2}, true},
      {"an unpacked list, packed", {0x12, 5, 0x92, 1, 2, 1, 2}, true},
      {"a packed list with half a float", {0x12, 4, 0x12, 2, 0, 0}, false},
      {"the last value wins", {0x18, 1, 0x18, 2}, true},
      {"the last case of a oneof wins", {0x42, 2, 0x18, 1, 0x30, 1, 0x42, 2, 0x20, 1}, true},
      {"a known number with another wire type", {0x1d, 1, 2, 3, 4}, true},
      {"unknown groups", {0x7b, 0x08, 1, 0x73, 0x74, 0x7c, 0x18, 1}, true},
      {"a group that ends as another", {0x7b, 0x74}, false},
      {"a group that never ends", {0x7b}, false},
      {"the end of no group", {0x7c}, false},
      {"field number 0", {0, 0}, false},
      {"wire type 6", {0x1e}, false},
      {"a padded varint", {0x18, 0x81, 0x80, 0x80, 0}, true},
      {"a varint of 11 bytes", {0x18, 128, 128, 128, 128, 128, 128, 128, 128, 128, 128, 1}, false},
      {"a size of 2 GiB", {0x22, 0x80, 0x80, 0x80, 0x80, 8}, false},
      {"a map's value before its key", {0x52, 5, 0x12, 1, 'a', 0x08, 3}, true},
      {"an empty map entry", {0x4a, 0}, true},
      {"a repeated map key", {0x52, 5, 0x08, 3, 0x12, 1, 'a', 0x52, 2, 0x08, 3}, true},
      {"an overlong UTF-8 sequence", {0x22, 2, 0xc0, 0x80}, false},
      {"a surrogate", {0x22, 3, 0xed, 0xa0, 0x80}, false},
      {"a required field missing", {0x82, 0x7d, 0}, false},
      {"a required field in a later part", {0x82, 0x7d, 0, 0x82, 0x7d, 2, 8, 1}, true},
      {"a map's required value missing", {0x82, 0x7d, 4, 8, 1, 0x32, 0}, false},
      {"an incomplete case, replaced", {0x82, 0x7d, 6, 8, 1, 0x3a, 0, 0x40, 1}, true},
  };
  for (const auto& [what, numbers, valid] : cases) {
    SCOPED_TRACE(what);
    std::string bytes;
    for (const int number : numbers) bytes += static_cast<char>(number);
    EXPECT_EQ(ExpectAgreement(bytes), valid);
  }
}

TEST_F(Differential, OlderAndNewerSchemasAgree) {
  for (int round = 0; round < 100 && !HasFailure(); ++round) {
    reference::NewerHit newer;
    Fill(newer, 0);
    reference::Hit older;
    ASSERT_TRUE(older.ParseFromString(newer.SerializeAsString()));
    const ours::Hit mine = *Decode<ours::Hit>(newer.SerializeAsString());
    EXPECT_EQ(mine.amount(), older.amount());
    ASSERT_TRUE(newer.ParseFromString(Encode(mine)));
    EXPECT_EQ(newer.amount(), older.amount());
  }
}

TEST_F(Differential, AnEntityIsAnEntityRef) {
  Bus bus;
  reference::Hit theirs;
  ASSERT_TRUE(
      theirs.ParseFromString(*Encode(bus, ours::Hit({.attacker = bus.EntityFor(NetId{9})}))));
  EXPECT_EQ(theirs.attacker().net_id(), 9U);
}

}  // namespace
}  // namespace eventbus
