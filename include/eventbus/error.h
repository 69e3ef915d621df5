// What the bus tells `on_error` about misuse at run time.
#ifndef EVENTBUS_ERROR_H_
#define EVENTBUS_ERROR_H_

#include <cstdint>
#include <string>
#include <utility>

namespace eventbus {

class Error {
 public:
  enum class Code : std::uint8_t {
    kRunaway,       // Sends nested past max_depth, or changes cascaded past max_cascade.
    kQueueFull,     // A queue grew past max_queued_bytes.
    kTypeConflict,  // Two live layouts under one name, or two names with one id.
    kMisuse,        // A call that cannot be carried out as it was made.
    kNetwork,       // A relay dropped an event, a packet or a connection.
    kRecording,     // A recorder or a player lost an event, or its file.
  };

  Error(Code code, std::string message) : code_(code), message_(std::move(message)) {}

  Code code() const { return code_; }
  const std::string& message() const { return message_; }  // One line, with the cause.

 private:
  Code code_;
  std::string message_;
};

}  // namespace eventbus

#endif  // EVENTBUS_ERROR_H_
