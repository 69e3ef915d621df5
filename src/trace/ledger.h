// Tells what each listener did to a collector, by comparing its fields before and after.
#ifndef EVENTBUS_SRC_TRACE_LEDGER_H_
#define EVENTBUS_SRC_TRACE_LEDGER_H_

#include <string>
#include <vector>

#include "eventbus/event_type.h"
#include "eventbus/schema.h"

namespace eventbus::detail {

// Points into the event and its row, so it lasts no longer than the delivery.
class Ledger {
 public:
  Ledger() = default;
  Ledger(const EventType& type, void* event);

  // What has changed since the last call, as in `amount Multiply(2)`.
  std::vector<std::string> TakeChanges();
  // How each number with modifiers came about, and each mutable field that is not as it was sent.
  std::vector<std::string> Answers() const;

 private:
  struct Number {
    const FieldType* field;
    void* modifiers;
    double added = 0;
    double factor = 1;
    double post_added = 0;
  };

  struct Member {
    std::string Text() const;

    const FieldType* field;
    const void* stored;
    std::string first{};
    std::string last{};
  };

  std::vector<Number> numbers_;
  std::vector<Member> members_;
};

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_TRACE_LEDGER_H_
