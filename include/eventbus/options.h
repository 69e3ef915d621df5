// The options of a bus and of a subscription, made for designated initialisers.
#ifndef EVENTBUS_OPTIONS_H_
#define EVENTBUS_OPTIONS_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "eventbus/error.h"
#include "eventbus/target.h"

namespace eventbus {

struct BusOptions {
  // How deeply sends may nest before the bus calls it a runaway.
  std::uint32_t max_depth = 512;
  // The most that posted events may take up, with their strings, lists and maps. Each Poster has a
  // queue of its own with this limit.
  std::size_t max_queued_bytes = std::size_t{256} << 20;
  // How many events the listeners of changes and of held events may raise in one go.
  std::size_t max_cascade = 1'000'000;
  // Called on the bus's thread, and free to use the bus. Without one, and for an error that the
  // handler itself causes, the message goes to standard error.
  std::function<void(const Error&)> on_error{};
};

// Any int is a priority; higher runs first.
constexpr int kCritical = 200;
constexpr int kHigh = 150;
constexpr int kNormal = 100;
constexpr int kLow = 50;
constexpr int kTrivial = 0;

// The components that an entity must have. Made by With<...>().
struct Filter {
  std::span<const std::uint64_t> component_ids{};
};

struct SubscribeOptions {
  Where on{};  // A null or dead entity gives an inactive subscription.
  int priority = kNormal;
  Filter with{};                // Tested on Context::current(), just before each call.
  const void* owner = nullptr;  // For Bus::UnsubscribeOwner. A method's object by default.
  bool once = false;            // Ends just before its first call.
  bool immediate = false;       // Is not held back by a Hold.
  bool force = false;           // Makes a silent field of a model on this entity speak.
};

}  // namespace eventbus

#endif  // EVENTBUS_OPTIONS_H_
