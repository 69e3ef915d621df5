// The fixture of every test that needs a bus.
#ifndef EVENTBUS_TESTS_BUS_TEST_H_
#define EVENTBUS_TESTS_BUS_TEST_H_

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <utility>
#include <vector>

#include "eventbus/event.h"

namespace eventbus {

// Listeners write words into a log, and an error that no test looked at fails it.
class BusTest : public testing::Test {
 public:
  ~BusTest() override { EXPECT_THAT(errors_, testing::IsEmpty()); }

 protected:
  explicit BusTest(BusOptions options = {}) : bus(Collecting(std::move(options))) {}

  BusOptions Collecting(BusOptions options) {
    options.on_error = [this](const Error& error) { errors_.push_back(error.message()); };
    return options;
  }

  void Note(const std::string& word) { log_ += (log_.empty() ? "" : " ") + word; }
  void Note(int number) { Note(std::to_string(number)); }

  auto Says(std::string word) {
    return [this, word = std::move(word)] { Note(word); };
  }

  // Subscribes, for good, a listener that says `word`.
  template <class E>
  void Listen(std::string word, const SubscribeOptions& options = {}) {
    bus.Subscribe<E>(options, Says(std::move(word))).Detach();
  }

  template <class E, class F>
  void On(const SubscribeOptions& options, F listener) {
    bus.Subscribe<E>(options, std::move(listener)).Detach();
  }

  // Each gives what has come since it was last called.
  std::string Heard() { return std::exchange(log_, {}); }
  std::vector<std::string> Errors() { return std::exchange(errors_, {}); }

  void ExpectOneError(const std::string& part) {
    EXPECT_THAT(Errors(), testing::ElementsAre(testing::HasSubstr(part)));
  }

 private:
  std::string log_;
  std::vector<std::string> errors_;

 protected:
  Bus bus;  // Last, because captures may still write to the log when it ends.
};

}  // namespace eventbus

#endif  // EVENTBUS_TESTS_BUS_TEST_H_
