// An event with every field set, and its text as protobuf prints it.
#ifndef EVENTBUS_TESTS_NAMED_SAMPLES_H_
#define EVENTBUS_TESTS_NAMED_SAMPLES_H_

#include <cstdint>
#include <string>

#include "tests/named/reflect.eventbus.h"

namespace reflect {

inline Everything::Fields Full() {
  return {.f64 = 0.1,
          .f32 = 2.5F,
          .i32 = INT32_MIN,
          .s32 = -4,
          .sf32 = -5,
          .i64 = INT64_MIN,
          .s64 = -7,
          .sf64 = -8,
          .u32 = UINT32_MAX,
          .uf32 = 10,
          .u64 = UINT64_MAX,
          .uf64 = 12,
          .flag = true,
          .text = "say \"hi\"\n",
          .blob = std::string("\0\xff", 2),
          .element = Element::FIRE,
          .at = {.x = 1},
          .level = 0,
          .goal = Point{},
          .tags = {"a", ""},
          .bits = {true, false},
          .path = {{.x = 2}, {.y = 3}},
          .elements = {Element::ICE, Element{9}},
          .scores = {{"bob", 0}, {"", 4}},
          .flags = {{-1, {.y = 5}}},
          .reward = eventbus::Case<27, Point>{{.x = 6}},
          .tree = {.label = "root", .left = Tree{.label = "leaf"}}};
}

constexpr char kFullText[] =
    R"(f64: 0.1 f32: 2.5 i32: -2147483648 s32: -4 sf32: -5 i64: -9223372036854775808 s64: -7 )"
    R"(sf64: -8 u32: 4294967295 uf32: 10 u64: 18446744073709551615 uf64: 12 flag: true )"
    R"(text: "say \"hi\"\n" blob: "\000\377" element: FIRE at { x: 1 } level: 0 goal { } )"
    R"(tags: "a" tags: "" bits: true bits: false path { x: 2 } path { y: 3 } elements: ICE )"
    R"(elements: 9 scores { key: "" value: 4 } scores { key: "bob" value: 0 } )"
    R"(flags { key: -1 value { y: 5 } } chest { x: 6 } )"
    R"(tree { label: "root" left { label: "leaf" } })";

}  // namespace reflect

#endif  // EVENTBUS_TESTS_NAMED_SAMPLES_H_
