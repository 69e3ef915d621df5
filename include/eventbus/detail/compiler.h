// What differs between compilers and between static and shared builds.
#ifndef EVENTBUS_DETAIL_COMPILER_H_
#define EVENTBUS_DETAIL_COMPILER_H_

// EVENTBUS_API marks what libeventbus exports. The build defines EVENTBUS_SHARED for a shared
// library and its users, and EVENTBUS_BUILDING for the library's own sources.
#if !defined(EVENTBUS_SHARED)
#define EVENTBUS_API
#elif !defined(_WIN32)
#define EVENTBUS_API __attribute__((visibility("default")))
#elif defined(EVENTBUS_BUILDING)
#define EVENTBUS_API __declspec(dllexport)
#else
#define EVENTBUS_API __declspec(dllimport)
#endif

// EVENTBUS_LOCAL keeps a template's constant inside its module. Exported, it would become a
// process-wide unique symbol, which stops a plugin from ever unloading.
#if defined(_WIN32)
#define EVENTBUS_LOCAL
#else
#define EVENTBUS_LOCAL __attribute__((visibility("hidden")))
#endif

// EVENTBUS_HOT_LOOP starts a function on a cache line. A loop of a few cycles that straddles two
// takes a third longer.
#if defined(_MSC_VER) && !defined(__clang__)
#define EVENTBUS_HOT_LOOP
#define EVENTBUS_ALWAYS_INLINE __forceinline
#define EVENTBUS_NOINLINE __declspec(noinline)
#define EVENTBUS_COLD __declspec(noinline)
#define EVENTBUS_ASSUME(condition) __assume(condition)
#else
#define EVENTBUS_HOT_LOOP __attribute__((aligned(64)))
#define EVENTBUS_ALWAYS_INLINE inline __attribute__((always_inline))
#define EVENTBUS_NOINLINE __attribute__((noinline))
#define EVENTBUS_COLD __attribute__((cold, noinline))
#define EVENTBUS_ASSUME(condition) ((condition) ? void() : __builtin_unreachable())
#endif

// Without optimisation, each inlined call keeps stack of its own for as long as its caller runs, so
// much of a send is EVENTBUS_INLINE_IF_OPTIMISED. That keeps a runaway within a 1 MiB stack.
#if defined(__OPTIMIZE__) || (defined(_MSC_VER) && !defined(_DEBUG))
#define EVENTBUS_OPTIMISED 1
#define EVENTBUS_INLINE_IF_OPTIMISED EVENTBUS_ALWAYS_INLINE
#else
#define EVENTBUS_OPTIMISED 0
#define EVENTBUS_INLINE_IF_OPTIMISED inline
#endif

#endif  // EVENTBUS_DETAIL_COMPILER_H_
