#include "codegen/identifiers.h"

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace eventbus::codegen {
namespace {

constexpr char kKeywords[] = R"(
  alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t
  char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr
  constinit continue contract_assert decltype default delete do double dynamic_cast else enum
  explicit export extern false float for friend goto if inline int long mutable namespace new
  noexcept not not_eq nullptr operator or or_eq private protected public register reinterpret_cast
  requires return short signed sizeof static static_assert static_cast struct switch template this
  thread_local throw true try typedef typeid typename typeof union unsigned using virtual void
  volatile wchar_t while xor xor_eq)";

// Defined in nearly every program, so that code could never use a name that kept their spelling.
constexpr char kStandardMacros[] = R"(
  BIG_ENDIAN BUFSIZ BYTE_ORDER EOF EXIT_FAILURE EXIT_SUCCESS INFINITY LITTLE_ENDIAN NAN NDEBUG NULL
  RAND_MAX SEEK_CUR SEEK_END SEEK_SET alloca assert errno i386 linux offsetof setjmp stderr stdin
  stdout unix va_arg va_copy va_end va_start)";

constexpr char kPlatformMacros[] = R"(
  ABSOLUTE ALTERNATE CALLBACK CONST DEBUG DELETE DIFFERENCE DOMAIN ERROR FAILED FALSE FAR IGNORE IN
  INFINITE MAX MIN NEAR NO NO_DATA NO_ERROR OPAQUE OPTIONAL OUT OVERFLOW PASCAL PI PURE RELATIVE
  STRICT SUCCEEDED SYNCHRONIZE TEXT THIS TRANSPARENT TRUE UNDERFLOW VOID WAIT_FAILED WAIT_TIMEOUT
  WINDING YES
  Above Always Below Bool ButtonPress ButtonRelease Complex Convex CopyFile CreateEvent CreateFile
  CreateWindow CurrentTime DeleteFile DestroyAll DispatchMessage DrawState DrawText Expose False
  FocusIn FocusOut GetClassName GetCommandLine GetCurrentTime GetJob GetMessage GetObject GetProp
  GetUserName KeyPress KeyRelease LoadImage LoadMenu LoadString MessageBox MoveFile Nil None
  PlaySound PostMessage ReportEvent SendMessage SetPort StartService Status Success True Yield
  cdecl check emit ensure far foreach forever hyper interface isalnum isalpha isascii isdigit
  isspace major makedev max min minor near nil pascal s_addr signals slots small st_atime st_ctime
  st_mtime verify)";

constexpr char kGlobalNames[] = R"(
  FILE abort abs accept access alarm bind clock close connect div dup exit exp floor fork free index
  int32_t int64_t kill link listen log main malloc nice open pause pipe poll pow printf raise rand
  random read remove rename round select send shutdown signal sin size_t sleep socket stat sync
  system tan time timeval times timezone tm uint uint32_t uint64_t wait write y0 y1)";

}  // namespace

std::string Escape(absl::string_view name, bool reserved) {
  const bool for_the_compiler = name.size() > 1 && name[0] == '_' && absl::ascii_isupper(name[1]);
  const bool taken = reserved || for_the_compiler || absl::StartsWith(name, "EVENTBUS_") ||
                     IsOneOf<kKeywords>(name) || IsOneOf<kStandardMacros>(name);
  return absl::StrCat(name, taken ? "_" : "");
}

bool IsGlobalName(absl::string_view name) { return IsOneOf<kGlobalNames>(name); }

bool IsPlatformMacro(absl::string_view name) { return IsOneOf<kPlatformMacros>(name); }

bool MayBeMacro(absl::string_view name) {
  const absl::string_view first_word = name.substr(0, name.find('_', 1));  // As in SYS_read.
  return IsPlatformMacro(name) ||
         absl::c_none_of(first_word, [](char c) { return absl::ascii_islower(c); });
}

std::string CamelCase(absl::string_view name) {
  std::string camel;
  bool starts_word = true;
  for (const char c : name) {
    if (absl::ascii_isalnum(c)) camel += starts_word ? absl::ascii_toupper(c) : c;
    starts_word = !absl::ascii_isalnum(c);
  }
  return camel;
}

}  // namespace eventbus::codegen
