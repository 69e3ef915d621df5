// Where a listener subscribed, which is how a tracer names it.
#ifndef EVENTBUS_CALL_SITE_H_
#define EVENTBUS_CALL_SITE_H_

#include <cstdint>
#include <source_location>

namespace eventbus {

// The last parameter of every Subscribe, and by default its caller. Code that subscribes on behalf
// of other code can pass that code's place. The text is not copied: it must outlive the listener.
struct CallSite {
  constexpr CallSite() = default;  // Unknown.
  // NOLINTNEXTLINE(google-explicit-constructor)
  constexpr CallSite(const std::source_location& location)
      : CallSite(location.file_name(), location.line(), location.function_name()) {}
  constexpr CallSite(const char* file_name, std::uint32_t line_number,
                     const char* function_name = "")
      : file(file_name), function(function_name), line(line_number) {}

  const char* file = "";
  const char* function = "";
  std::uint32_t line = 0;
};

}  // namespace eventbus

#endif  // EVENTBUS_CALL_SITE_H_
