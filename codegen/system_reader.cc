#include "codegen/system_reader.h"

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "codegen/cpp_text.h"
#include "codegen/descriptors.h"

namespace eventbus::codegen {
namespace {

namespace pb = google::protobuf;

bool ReturnsVoid(const pb::MethodDescriptor& rpc) {
  return rpc.output_type()->full_name() == "eventbus.Void";
}

template <class T>
void AddOnce(std::vector<T>& all, const T& one) {
  if (!absl::c_linear_search(all, one)) all.push_back(one);
}

class SystemReader {
 public:
  SystemReader(const pb::FileDescriptor& file, OptionReader& options, MessageFinder find,
               Errors& errors)
      : file_(file), names_(file), options_(options), find_(find), errors_(errors) {}

  std::optional<System> Read(const pb::ServiceDescriptor& service) {
    System system;
    Declare(service, file_, system);
    const auto sends = options_.ReadSends(service, system.location);
    bool is_contract = sends.has_value();
    for (int i = 0; i < service.method_count(); ++i) {
      Listener& listener = system.listeners.emplace_back();
      Declare(*service.method(i), file_, listener);
      const auto options = options_.ReadListener(*service.method(i), listener.location);
      listener.options = options.value_or(ListenerOptions{});
      is_contract = is_contract || options || ReturnsVoid(*service.method(i));
    }
    if (!is_contract) return std::nullopt;

    for (int i = 0; i < service.method_count(); ++i) {
      CheckForm(*service.method(i), system.listeners[i]);
      ReadHeard(*service.method(i)->input_type(), system.listeners[i]);
      ReadComponents(system.listeners[i]);
    }
    for (const std::string& name : sends.value_or(std::vector<std::string>())) {
      ReadSent(name, system);
    }
    return system;
  }

 private:
  void CheckForm(const pb::MethodDescriptor& rpc, const Listener& listener) {
    if (rpc.client_streaming() || rpc.server_streaming()) {
      errors_.Add(listener, "streams, but a listener is called once for each event",
                  "Remove `stream`");
    }
    if (!ReturnsVoid(rpc)) {
      errors_.Add(listener, "returns a message, but a listener gives nothing back",
                  "Write `returns (eventbus.Void)`, and list what the system sends in `sends`");
    }
  }

  void ReadHeard(const pb::Descriptor& input, Listener& listener) {
    const Message* heard = find_(input);
    if (heard == nullptr || !heard->is_class()) {
      errors_.Add(listener, absl::StrCat("takes ", input.full_name(), ", which is not an event"),
                  "Give that message an (eventbus.event), or take another");
    } else if (!heard->is_model && !listener.options.event.empty()) {
      errors_.Add(listener, "has an `event`, but does not take a model", "Remove the option");
    } else {
      listener.event = {heard, listener.options.event};
    }
  }

  void ReadComponents(Listener& listener) {
    for (const std::string& name : listener.options.with) {
      const Message* component = Find(names_.Resolve(name));
      if (component != nullptr && component->is_model) {
        AddOnce(listener.with, component);
      } else {
        Refuse(listener, "is `with`", name, "a model", "(eventbus.model)");
      }
    }
  }

  void ReadSent(const std::string& name, System& system) {
    const std::string full_name = names_.Resolve(name);
    const std::size_t dot = full_name.rfind('.');
    const Message* owner = dot == std::string::npos ? nullptr : Find(full_name.substr(0, dot));
    if (const Message* sent = Find(full_name); sent != nullptr && sent->is_class()) {
      AddOnce(system.sends, EventRef{sent});
    } else if (owner != nullptr && owner->is_model) {
      AddOnce(system.sends, EventRef{owner, full_name.substr(dot + 1)});
    } else {
      Refuse(system, "sends", name, "an event", "(eventbus.event)");
    }
  }

  const Message* Find(const std::string& full_name) const {
    const pb::Descriptor* found = names_.FindMessage(full_name);
    return found != nullptr ? find_(*found) : nullptr;
  }

  void Refuse(const Declaration& subject, const char* verb, const std::string& name,
              const char* expected, const char* option) {
    const std::string start = absl::StrCat(verb, " ", StringLiteral(name), ", which ");
    const std::string full_name = names_.Resolve(name);
    if (names_.FindMessage(full_name) != nullptr) {
      errors_.Add(subject, absl::StrCat(start, "is not ", expected),
                  absl::StrCat("Give ", full_name, " an ", option, ", or name another"));
    } else if (names_.FindMessage("eventbus.BuiltIn." + name.substr(name.rfind('.') + 1))) {
      errors_.Add(subject, start + "names no message that this file can see",
                  "A built-in event is written as in \"eventbus.BuiltIn.BeforeDestroy\"");
    } else {
      errors_.Add(subject, start + "names no message that this file can see",
                  "Correct the name, or import the file that declares it");
    }
  }

  const pb::FileDescriptor& file_;
  TypeNames names_;
  OptionReader& options_;
  MessageFinder find_;
  Errors& errors_;
};

}  // namespace

void ReadSystems(const pb::FileDescriptor& descriptor, OptionReader& options, MessageFinder find,
                 File& file, Errors& errors) {
  SystemReader reader(descriptor, options, find, errors);
  for (int i = 0; i < descriptor.service_count(); ++i) {
    if (std::optional<System> system = reader.Read(*descriptor.service(i))) {
      system->file = &file;
      file.systems.push_back(*std::move(system));
    }
  }
}

}  // namespace eventbus::codegen
