// What the host can ask of a loaded module.
#ifndef EVENTBUS_TESTS_PLUGINS_MODULE_H_
#define EVENTBUS_TESTS_PLUGINS_MODULE_H_

#include <string>

#include "eventbus/event.h"

namespace plugins {

class Module {
 public:
  virtual ~Module() = default;

  virtual bool Register() = 0;       // Its own schema and the one that it shares with the host.
  virtual void Listen() = 0;         // To Say and Loot, with handles.
  virtual void ListenForGood() = 0;  // To Loot, detached.
  virtual void Send() = 0;           // One Say and one Loot.
  virtual void Post() = 0;           // The same in each way that there is, and a named event.
  virtual void Touch() = 0;          // Uses each feature that needs no registration, and tidies up.
};

// Each listener adds a word to `log`.
using MakeModule = Module*(eventbus::Bus& bus, std::string& log);

}  // namespace plugins

#endif  // EVENTBUS_TESTS_PLUGINS_MODULE_H_
