#include "codegen/emit_system.h"

#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/substitute.h"
#include "codegen/cpp_text.h"
#include "codegen/cpp_types.h"
#include "codegen/names.h"

namespace eventbus::codegen {
namespace {

std::string ClassOf(const EventRef& event) {
  const Message& message = *event.message;
  if (message.built_in) return "::eventbus::" + message.name;
  if (!message.is_model) return QualifiedName(message);
  if (event.field != nullptr) return absl::StrCat(QualifiedName(message), "::", event.member);
  return absl::Substitute("::eventbus::$0<$1>", event.member, QualifiedName(message));
}

std::string OptionsOf(const Listener& listener) {
  std::vector<std::string> options;
  if (listener.priority() != kNormal) {
    options.push_back(absl::StrCat(".priority = ", listener.priority()));
  }
  std::vector<std::string> components;
  for (const Message* component : listener.with) components.push_back(QualifiedName(*component));
  if (!components.empty()) {
    options.push_back(
        absl::StrCat(".with = ::eventbus::With<", absl::StrJoin(components, ", "), ">()"));
  }
  if (listener.options.once) options.emplace_back(".once = true");
  if (listener.options.immediate) options.emplace_back(".immediate = true");
  if (listener.options.force) options.emplace_back(".force = true");
  return absl::StrCat("{", absl::StrJoin(options, ", "), "}");
}

// A tracer shows the listener as its rpc.
std::string SiteOf(const System& system, const Listener& listener) {
  return absl::Substitute("{$0, $1, \"$2::$3\"}", StringLiteral(listener.location.file),
                          listener.location.line, system.name, listener.name);
}

// What the compiler says where the object has no fitting method.
std::string Complaint(const System& system, const Listener& listener) {
  const std::string type =
      absl::StrReplaceAll(ClassOf(listener.event).substr(2),
                          {{absl::StrCat(kInlineNamespace, "::"), ""}, {"<::", "<"}});
  return StringLiteral(absl::Substitute(
      "eventbus: $0 needs the method $1($2$3&), which may add a context or take nothing",
      system.name, listener.cpp_name, listener.event.message->is_collector() ? "" : "const ",
      type));
}

std::string EmitListener(const System& system, const Listener& listener, int number) {
  return absl::Substitute(R"(
$0    const auto method$1 = EVENTBUS_METHOD_NAMED(object, $2);
    static_assert(::eventbus::detail::Hears<decltype(method$1), $3>,
                  $4);
    connection.Add<$3>(
        method$1, $5,
        $6);
)",
                          Comment(listener.comment, "    "), number, listener.cpp_name,
                          ClassOf(listener.event), Complaint(system, listener), OptionsOf(listener),
                          SiteOf(system, listener));
}

}  // namespace

std::string EmitSystem(const System& system) {
  std::string listeners;
  int number = 0;
  for (const Listener& listener : system.listeners) {
    listeners += EmitListener(system, listener, ++number);
  }
  return absl::Substitute(R"(
$0struct $1 {
  // `object` is a reference or a pointer, and must outlive the subscriptions.
  template <class Object>
  static ::eventbus::Subscriptions Connect(::eventbus::Bus& bus, Object&& object,
                                           const ::eventbus::ConnectOptions& options = {}) {
    ::eventbus::detail::Connection connection(bus, static_cast<Object&&>(object), options);
$2
    return connection.Finish();
  }
};
)",
                          Comment(system.comment), system.cpp_name, listeners);
}

}  // namespace eventbus::codegen
