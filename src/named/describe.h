// How error messages speak of a value.
#ifndef EVENTBUS_SRC_NAMED_DESCRIBE_H_
#define EVENTBUS_SRC_NAMED_DESCRIBE_H_

#include <string>

#include "eventbus/value.h"

namespace eventbus::detail {

// Its kind and, since that decides what it fits, a number's size: "string", "integer 300".
std::string Describe(const Value& value);

// In quotes, and escaped so that any bytes stay on one line.
std::string Quote(std::string_view text);

}  // namespace eventbus::detail

#endif  // EVENTBUS_SRC_NAMED_DESCRIBE_H_
