// The part of the test program that uses protoc's own classes for the same schemas.
#ifndef EVENTBUS_TESTS_CODEGEN_PROTOC_SIDE_H_
#define EVENTBUS_TESTS_CODEGEN_PROTOC_SIDE_H_

#include <string>

namespace eventbus::test {

// The bytes of protoc's combat::DoDamage with this type.
std::string EncodeWithProtoc(const std::string& type);

// Compares both classes for legacy.OnSpawned, which `cpp_namespace` lets one file see.
bool DefaultsAgreeWithProtoc();

}  // namespace eventbus::test

#endif  // EVENTBUS_TESTS_CODEGEN_PROTOC_SIDE_H_
